package book

import (
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// readNames reads the defined names. One that is local to a sheet is that sheet's feature.
func (b *Book) readNames() {
	for _, element := range opc.Children(opc.Child(b.root, "definedNames"), "definedName") {
		name := opc.Attr(element, "name")
		f := &Feature{
			Kind: DefinedName, Name: name, Named: true, Refs: textRefs([]*etree.Element{element}, func() {}),
			// Programs add and drop these for their own use.
			Passive: isOn(element, "hidden") || strings.HasPrefix(name, "_xlfn.") || strings.HasPrefix(name, "_xlnm._"),
			Fragile: strings.Contains(element.Text(), "#REF!") || strings.Contains(element.Text(), "#N/A"),
			Remove:  func() { opc.Detach(element) },
			CopyTo: func(to *Book, sheet *Sheet) {
				copied := opc.Adopt(to.root, element)
				to.ensure("definedNames").AddChild(copied)
				if sheet != nil {
					to.scopes[copied] = sheet
				}
			},
		}
		if index := intAttr(element, "localSheetId", -1); b.scopes[element] == nil && index >= 0 && index < len(b.listed) {
			b.scopes[element] = b.listed[index]
		}
		if sheet := b.scopes[element]; sheet != nil {
			sheet.Features = append(sheet.Features, f)
		} else {
			b.Features = append(b.Features, f)
		}
	}
}

// Vocabulary returns, in capitals, the names that formulas can use: defined names, tables, and "TABLE[COLUMN]".
func (b *Book) Vocabulary() map[string]bool {
	known := map[string]bool{}
	for _, name := range opc.Children(opc.Child(b.root, "definedNames"), "definedName") {
		known[strings.ToUpper(opc.Attr(name, "name"))] = true
	}
	for _, sheet := range b.Sheets {
		for _, table := range sheet.tables() {
			name := strings.ToUpper(opc.Attr(table, "displayName"))
			known[name] = true
			for _, column := range columnNames(table) {
				known[name+"["+strings.ToUpper(column)+"]"] = true
			}
		}
	}
	return known
}

// NamesIn returns the names that a formula uses, as Vocabulary spells them.
func NamesIn(f formula.Formula) (names []string) {
	for _, token := range f {
		if token.Kind != formula.Name {
			continue
		}
		name, columns, _ := strings.Cut(strings.ToUpper(token.Text), "[")
		names = append(names, name)
		for column := range strings.FieldsFuncSeq(columns, func(r rune) bool { return r == '[' || r == ']' }) {
			if strings.Trim(column, ",: ") != "" && column[0] != '#' {
				names = append(names, name+"["+strings.ReplaceAll(column, "'", "")+"]")
			}
		}
	}
	return names
}
