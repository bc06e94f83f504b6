// Package book holds one workbook in memory, by its meaning: cells, their looks, and features such as charts and names.
// It changes the file's own parts in place, so that whatever it does not know stays as it is.
package book

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// MaxCells bounds a workbook's cells, empty but formatted ones too, and with that the memory of a merge.
const MaxCells = 1_000_000

const (
	workbookOrder = "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups externalReferences definedNames " +
		"calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst"
	contentTypePrefix = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// Book is a workbook.
type Book struct {
	Sheets []*Sheet
	Styles *Styles
	// Features are those that belong to no sheet.
	Features []*Feature
	// Program names what saved the file.
	Program string
	// From1904 is set in workbooks that count days as early Macintoshes did.
	From1904 bool

	pack  *opc.Package
	part  string
	root  *etree.Element
	texts []sharedText
	cells int
	// listed is the sheets as the file has them, to which it refers by index.
	listed []*Sheet
	// scopes has the sheet of each name that is local to one.
	scopes map[*etree.Element]*Sheet
}

// Open reads a workbook. Its errors are of type office.UnreadableError.
func Open(content []byte) (*Book, error) {
	pack, err := opc.Open(content)
	if err != nil {
		return nil, err
	}
	b := &Book{pack: pack, part: pack.Main(), scopes: map[*etree.Element]*Sheet{}}
	if b.root = pack.XML(b.part); b.root.Tag != "workbook" {
		pack.Fail("it is not a workbook")
		return nil, pack.Err()
	}
	about := pack.XML(pack.Related(opc.Root, "extended-properties"))
	b.Program = textOf(opc.Child(about, "Application")) + " " + textOf(opc.Child(about, "AppVersion"))
	b.From1904 = isOn(opc.Child(b.root, "workbookPr"), "date1904")
	b.Styles = readStyles(b)
	b.texts = readSharedTexts(b)
	for _, entry := range opc.Children(opc.Child(b.root, "sheets"), "sheet") {
		b.Sheets = append(b.Sheets, readSheet(b, entry))
	}
	b.listed = slices.Clone(b.Sheets)
	b.readFeatures()
	return b, pack.Err()
}

// IsOpenpyxl reports whether that library saved the file. It calls itself Excel, of a version that never wrote such files.
func (b *Book) IsOpenpyxl() bool {
	version := b.Program[strings.LastIndexByte(b.Program, ' ')+1:]
	return strings.HasPrefix(b.Program, "Microsoft Excel") && (strings.HasPrefix(version, "2.") || strings.HasPrefix(version, "3."))
}

// IsSigned reports whether the workbook has a digital signature.
func (b *Book) IsSigned() bool { return b.pack.IsSigned() }

// Namespace tells a strict file from a transitional one.
func (b *Book) Namespace() string { return b.root.NamespaceURI() }

// Sheet returns a sheet by its name in any letter case, or nil.
func (b *Book) Sheet(name string) *Sheet {
	for _, sheet := range b.Sheets {
		if formula.SheetKey(sheet.Name) == formula.SheetKey(name) {
			return sheet
		}
	}
	return nil
}

// AddSheetLike adds a sheet with the settings of another workbook's, and none of its cells or features.
func (b *Book) AddSheetLike(model *Sheet) *Sheet {
	root := etree.NewElement(model.root.FullTag())
	for _, attr := range model.root.Attr {
		if attr.Key != "uid" {
			root.CreateAttr(attr.FullKey(), attr.Value)
		}
	}
	for _, child := range model.root.ChildElements() {
		if slices.Contains(strings.Fields("sheetPr sheetViews sheetFormatPr sheetData pageMargins"), child.Tag) {
			root.AddChild(child.Copy())
		}
	}
	if properties := opc.Child(root, "sheetPr"); properties != nil {
		properties.RemoveAttr("codeName")
	}
	for _, view := range opc.Find(root, "sheetView") {
		view.RemoveAttr("tabSelected")
		view.CreateAttr("workbookViewId", "0")
	}
	from := model.book.pack
	relation := from.Relation(model.book.part, opc.RelationID(model.entry))
	relation.ID, relation.Target = "", b.pack.Create(model.part, from.ContentType(model.part), nil)
	id := 0
	for _, sheet := range slices.Concat(b.listed, b.Sheets) {
		id = max(id, intAttr(sheet.entry, "sheetId", 0))
	}
	entry := opc.Add(opc.Child(b.root, "sheets"), "sheet", "name", model.Name, "sheetId", strconv.Itoa(id+1))
	b.setRelation(entry, b.pack.Relate(b.part, relation))
	sheet := &Sheet{Name: model.Name, book: b, part: relation.Target, root: root, entry: entry, defaultWidth: model.defaultWidth, changed: true}
	b.Sheets = append(b.Sheets, sheet)
	return sheet
}

func (b *Book) relationSpace() string {
	if strings.HasPrefix(b.Namespace(), "http://purl.oclc.org/") {
		return "http://purl.oclc.org/ooxml/officeDocument/relationships"
	}
	return opc.RelationSpace
}

func (b *Book) setRelation(element *etree.Element, id string) {
	element.CreateAttr("xmlns:r", b.relationSpace())
	element.CreateAttr("r:id", id)
}

// newRelation returns a relation of a kind that the format itself defines.
func (b *Book) newRelation(kind, target string) opc.Relation {
	return opc.Relation{Type: b.relationSpace() + "/" + kind, Target: target}
}

// Write returns the file, with the sheets that are now in Sheets, in that order.
func (b *Book) Write() ([]byte, error) {
	b.writeSheetList()
	for _, sheet := range b.Sheets {
		sheet.write()
	}
	// This index of formulas must be right or absent, and Excel makes it anew.
	for _, relation := range b.pack.Relations(b.part) {
		if relation.Kind() == "calcChain" {
			b.pack.Unrelate(b.part, relation.ID)
		}
	}
	tidyLists(b.root, "definedNames")
	b.pack.Touch(b.part)
	return b.pack.Write()
}

func (b *Book) writeSheetList() {
	list := opc.Child(b.root, "sheets")
	for _, sheet := range b.listed {
		if !slices.Contains(b.Sheets, sheet) {
			b.pack.Unrelate(b.part, opc.RelationID(sheet.entry))
			opc.Detach(sheet.entry)
		}
	}
	for _, sheet := range b.Sheets {
		sheet.entry.CreateAttr("name", sheet.Name)
		list.AddChild(sheet.entry)
	}
	for name, sheet := range b.scopes {
		if index := slices.Index(b.Sheets, sheet); index < 0 {
			opc.Detach(name)
		} else {
			name.CreateAttr("localSheetId", strconv.Itoa(index))
		}
	}
	for _, view := range opc.Find(b.root, "workbookView") {
		active := slices.IndexFunc(b.Sheets, func(s *Sheet) bool {
			return s.IsVisible() && slices.Index(b.listed, s) == intAttr(view, "activeTab", 0)
		})
		if !slices.Equal(b.Sheets, b.listed) || active < 0 {
			view.CreateAttr("activeTab", strconv.Itoa(max(active, slices.IndexFunc(b.Sheets, (*Sheet).IsVisible), 0)))
			view.RemoveAttr("firstSheet")
		}
	}
}

// tidyLists counts the entries of some lists again, and removes those that are empty, which the format forbids.
func tidyLists(parent *etree.Element, names ...string) {
	for _, list := range parent.ChildElements() {
		if count := len(list.ChildElements()); !slices.Contains(names, list.Tag) {
			continue
		} else if count == 0 {
			opc.Detach(list)
		} else if list.SelectAttr("count") != nil {
			list.CreateAttr("count", strconv.Itoa(count))
		}
	}
}

func textOf(element *etree.Element) string {
	if element == nil {
		return ""
	}
	return element.Text()
}

func isTrue(value string) bool { return value == "1" || value == "true" }

func isOn(element *etree.Element, name string) bool { return isTrue(opc.Attr(element, name)) }

func intAttr(element *etree.Element, name string, fallback int) int {
	if number, err := strconv.Atoi(opc.Attr(element, name)); err == nil {
		return number
	}
	return fallback
}

// settings lists the attributes that differ from their defaults. Each is given as "name=default", or as "name" if that is off or empty.
func settings(element *etree.Element, defaults string) string {
	var found []string
	for entry := range strings.FieldsSeq(defaults) {
		name, fallback, _ := strings.Cut(entry, "=")
		value := cmp.Or(opc.Attr(element, name), fallback)
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			value = strconv.FormatFloat(number, 'g', 6, 64)
		} else if value == "true" {
			value = "1"
		} else if value == "false" {
			value = "0"
		}
		if value != fallback && (fallback != "" || value != "0") {
			found = append(found, fmt.Sprintf("%s=%s", name, value))
		}
	}
	return strings.Join(found, " ")
}

// words joins the texts that are not empty.
func words(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}
