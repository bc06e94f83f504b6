package book

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// attrSetting is a feature that consists of some attributes of one element, which may be nil. It exists only if one is not at its default.
func attrSetting(kind string, element *etree.Element, defaults string, touch func(), ensure func(*Book, *Sheet) *etree.Element) []*Feature {
	text := settings(element, defaults)
	if text == "" {
		return nil
	}
	var names []string
	for entry := range strings.FieldsSeq(defaults) {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	remove := func() {
		copyAttrs(element, nil, names...)
		touch()
	}
	return []*Feature{{Kind: kind, Named: true, Text: text, Remove: remove, CopyTo: func(to *Book, sheet *Sheet) { copyAttrs(ensure(to, sheet), element, names...) }}}
}

// readSettings reads how a sheet is shown, protected and printed.
func (s *Sheet) readSettings() {
	add := func(kind, defaults string, names ...string) {
		s.Features = append(s.Features, attrSetting(kind, opc.Child(s.root, names...), defaults, s.Touch, func(_ *Book, to *Sheet) *etree.Element {
			return to.ensurePath(names)
		})...)
	}
	s.Features = append(s.Features, attrSetting("visibility", s.entry, "state=visible", s.Touch, func(_ *Book, to *Sheet) *etree.Element { return to.entry })...)
	add("view settings", "showGridLines=1 showRowColHeaders=1 showZeros=1 showFormulas rightToLeft", "sheetViews", "sheetView")
	add("print options", "headings gridLines horizontalCentered verticalCentered", "printOptions")
	add("fit to page", "fitToPage", "sheetPr", "pageSetUpPr")
	add("print scale", "scale=100 fitToWidth=1 fitToHeight=1", "pageSetup")
	// LibreOffice writes its own locale's paper where a file has none.
	if paper := intAttr(opc.Child(s.root, "pageSetup"), "paperSize", 1); paper != 1 && paper != 9 {
		add("paper size", "paperSize", "pageSetup")
	}
	if opc.Attr(opc.Child(s.root, "pageSetup"), "orientation") == "landscape" {
		add("page orientation", "orientation", "pageSetup")
	}
	s.addNested("tab colour", "#"+s.book.Styles.palette.rgb(opc.Child(s.root, "sheetPr", "tabColor")), "sheetPr", "tabColor")
	if pane := opc.Child(s.root, "sheetViews", "sheetView", "pane"); strings.HasPrefix(opc.Attr(pane, "state"), "frozen") {
		s.addNested("frozen panes", settings(pane, "xSplit ySplit"), "sheetViews", "sheetView", "pane")
	}
	if protection := opc.Child(s.root, "sheetProtection"); isOn(protection, "sheet") {
		s.addElement(protection, &Feature{Kind: "protection", Named: true, Text: words("on", settings(protection,
			"formatCells=1 formatColumns=1 formatRows=1 insertColumns=1 insertRows=1 deleteColumns=1 deleteRows=1 selectLockedCells selectUnlockedCells"))})
	}
	s.readPrinting()
}

// ensurePath returns a nested element of the sheet, and adds what is missing.
func (s *Sheet) ensurePath(names []string) *etree.Element {
	s.Touch()
	element := s.ensure(names[0])
	for _, name := range names[1:] {
		element = opc.Ensure(element, name, strings.Fields("sheetView tabColor outlinePr pageSetUpPr pane selection pivotSelection extLst"))
		if name == "sheetView" && element.SelectAttr("workbookViewId") == nil {
			element.CreateAttr("workbookViewId", "0")
		}
	}
	return element
}

// addNested adds a feature that is an element without children, if the sheet has that element.
func (s *Sheet) addNested(kind, text string, names ...string) {
	element := opc.Child(s.root, names...)
	if element == nil || text == "#" {
		return
	}
	// A selection belongs to a pane.
	dropSelections := func(view *etree.Element) {
		for _, selection := range opc.Children(view, "selection") {
			opc.Detach(selection)
		}
	}
	s.Features = append(s.Features, &Feature{Kind: kind, Named: true, Text: text, Remove: func() {
		dropSelections(element.Parent())
		opc.Detach(element)
		s.Touch()
	}, CopyTo: func(to *Book, sheet *Sheet) {
		copied := sheet.ensurePath(names)
		copied.Attr = element.Copy().Attr
		to.Styles.keepColors(copied, s.book.Styles)
		dropSelections(copied.Parent())
	}})
}

// marginCodes are the codes for fonts, sizes and colours in a header, and the one for the centre, which is the default.
var marginCodes = regexp.MustCompile(`&"[^"]*"|&K[0-9A-Fa-f+-]{6}|&\d+|&[BIUC]`)

func (s *Sheet) readPrinting() {
	var text string
	margins := opc.Child(s.root, "headerFooter")
	for _, part := range opc.Find(margins, "oddHeader", "oddFooter", "firstHeader", "firstFooter", "evenHeader", "evenFooter") {
		plain := strings.Join(strings.Fields(marginCodes.ReplaceAllString(decodeText(part.Text()), "")), "")
		if plain = strings.TrimSuffix(strings.TrimSuffix(plain, "&R"), "&L"); plain != "" {
			text = words(text, part.Tag+":", plain)
		}
	}
	if text != "" {
		s.addSole(margins, &Feature{Kind: "header and footer", Text: text})
	}
	if page := opc.Child(s.root, "pageMargins"); page != nil {
		// Programs convert these between units, and put in their own where a file has none.
		s.addSole(page, &Feature{Kind: "margins", Fragile: true, Quiet: true})
	}
	for _, name := range []string{"rowBreaks", "colBreaks"} {
		f := &Feature{Kind: strings.NewReplacer("rowBreaks", "page breaks", "colBreaks", "column page breaks").Replace(name)}
		for _, line := range opc.Children(opc.Child(s.root, name), "brk") {
			f.Refs = append(f.Refs, s.breakRef(line, name == "rowBreaks"))
		}
		if len(f.Refs) > 0 {
			s.addSole(opc.Child(s.root, name), f)
		}
	}
}

// addSole adds a feature of which a sheet has one element at most, although an empty one is no feature.
func (s *Sheet) addSole(element *etree.Element, f *Feature) {
	f.Named = true
	s.addElement(element, f)
	copyTo := f.CopyTo
	f.CopyTo = func(to *Book, sheet *Sheet) {
		opc.Detach(opc.Child(sheet.root, element.Tag))
		copyTo(to, sheet)
	}
}

func (s *Sheet) breakRef(line *etree.Element, isRow bool) *Ref {
	at := formula.CellAt(0, min(max(intAttr(line, "id", 0), 0), formula.MaxColumns-1))
	if isRow {
		at = formula.CellAt(min(max(intAttr(line, "id", 0), 0), formula.MaxRows-1), 0)
	}
	return &Ref{Role: Anchor, Text: at.String(), set: func(text string) {
		area, _ := formula.ParseArea(text)
		if isRow {
			area.Columns = area.Rows
		}
		line.CreateAttr("id", strconv.Itoa(area.Columns.First))
		s.Touch()
	}}
}

// readSettings reads how a workbook is calculated and protected, and what it says about itself.
func (b *Book) readSettings() {
	add := func(kind, name, defaults string) {
		b.Features = append(b.Features, attrSetting(kind, opc.Child(b.root, name), defaults, func() {}, func(to *Book, _ *Sheet) *etree.Element {
			return to.ensure(name)
		})...)
	}
	add(Calculation, "calcPr", "iterate calcMode=auto fullPrecision=1")
	if protection := opc.Child(b.root, "workbookProtection"); isOn(protection, "lockStructure") {
		add("protection", "workbookProtection", "lockStructure workbookPassword workbookAlgorithmName workbookHashValue workbookSaltValue workbookSpinCount")
		f := b.Features[len(b.Features)-1]
		f.Text, f.Detail = "on", f.Text
	}
	if links := b.links(); links != "" {
		b.Features = append(b.Features, &Feature{Kind: "links to other workbooks", Named: true, Fragile: true, Text: links})
	}
	part := b.pack.Related(opc.Root, "core-properties")
	for _, property := range opc.Find(b.pack.XML(part), "title", "subject", "description", "keywords", "category") {
		if text := strings.TrimSpace(property.Text()); text != "" {
			b.Features = append(b.Features, &Feature{Kind: "property", Name: property.Tag, Named: true, Text: text, Remove: func() {
				opc.Detach(property)
				b.pack.Touch(part)
			}, CopyTo: func(to *Book, _ *Sheet) { to.takeProperty(b, property) }})
		}
	}
}

func (b *Book) takeProperty(from *Book, property *etree.Element) {
	part := b.pack.Related(opc.Root, "core-properties")
	if part == "" {
		for _, relation := range from.pack.Relations(opc.Root) {
			if relation.Kind() == "core-properties" {
				b.pack.ImportRelation(opc.Root, from.pack, relation)
			}
		}
		return
	}
	root := b.pack.XML(part)
	opc.Detach(opc.Child(root, property.Tag))
	root.AddChild(opc.Adopt(root, property))
	b.pack.Touch(part)
}

func (b *Book) ensure(name string) *etree.Element {
	return opc.Ensure(b.root, name, strings.Fields(workbookOrder))
}

// links names the other workbooks that formulas refer to, by number.
func (b *Book) links() string {
	var names []string
	for _, link := range opc.Children(opc.Child(b.root, "externalReferences"), "externalReference") {
		part := b.pack.Relation(b.part, opc.RelationID(link)).Target
		target := b.pack.Relation(part, opc.RelationID(opc.Child(b.pack.XML(part), "externalBook"))).Target
		names = append(names, cmp.Or(strings.ReplaceAll(target[strings.LastIndexAny(target, `/\`)+1:], "%20", " "), "?"))
	}
	return strings.Join(names, ", ")
}
