package book

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/sheet"
)

const (
	stylesOrder = "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst"
	fontOrder   = "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme"
	borderOrder = "start end left right top bottom diagonal vertical horizontal"
	// firstCustomFormat is the lowest id that a file may give a number format of its own.
	firstCustomFormat = 164
	plainStyles       = `<styleSheet><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill>` +
		`<patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>` +
		`<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellXfs></styleSheet>`
)

// format is a cell style with its parts looked up.
type format struct {
	xf, font, fill, border *etree.Element
	numberID               int
	code                   string
	display                *sheet.Format
	look                   Look
}

// Styles is a workbook's table of cell styles, to which cells refer by index.
type Styles struct {
	book    *Book
	part    string
	root    *etree.Element
	palette palette
	codes   map[int]string
	// lists holds the entries of each list in the part, and indexes finds one by its markup.
	lists   map[string][]*etree.Element
	indexes map[string]int
	formats map[int]*format
	blends  map[blend]int
}

type blend struct {
	own, other int
	from       *Styles
	aspects    Aspects
}

func readStyles(b *Book) *Styles {
	s := &Styles{
		book: b, part: b.pack.Related(b.part, "styles"), codes: map[int]string{},
		lists: map[string][]*etree.Element{}, indexes: map[string]int{}, formats: map[int]*format{}, blends: map[blend]int{},
	}
	if s.part == "" {
		plain := strings.Replace(plainStyles, ">", attribute("xmlns", b.Namespace())+">", 1)
		s.part = b.pack.Create("/xl/styles.xml", contentTypePrefix+"styles+xml", []byte(opc.Header+plain))
		b.pack.Relate(b.part, b.newRelation("styles", s.part))
	}
	s.root = b.pack.XML(s.part)
	s.palette = readPalette(b.pack.XML(b.pack.Related(b.part, "theme")), s.root)
	for _, list := range s.root.ChildElements() {
		s.lists[list.Tag] = list.ChildElements()
	}
	for _, defined := range s.lists["numFmts"] {
		s.codes[intAttr(defined, "numFmtId", -1)] = opc.Attr(defined, "formatCode")
	}
	return s
}

func (s *Styles) entry(list string, index int) *etree.Element {
	if index < 0 || index >= len(s.lists[list]) {
		return nil
	}
	found := s.lists[list][index]
	if found.Tag == "AlternateContent" {
		return cmp.Or(opc.Child(found, "Fallback", strings.TrimSuffix(list, "s")), opc.Child(found, "Fallback", "xf"))
	}
	return found
}

func (s *Styles) format(style int) *format {
	if s.formats[style] == nil {
		xf := s.entry("cellXfs", style)
		f := &format{
			xf: xf, numberID: intAttr(xf, "numFmtId", 0), font: s.entry("fonts", intAttr(xf, "fontId", 0)),
			fill: s.entry("fills", intAttr(xf, "fillId", 0)), border: s.entry("borders", intAttr(xf, "borderId", 0)),
		}
		f.code = cmp.Or(s.codes[f.numberID], sheet.BuiltIn(f.numberID), "General")
		f.display, f.look = sheet.ParseFormat(f.code), s.describe(f)
		s.formats[style] = f
	}
	return s.formats[style]
}

// Look describes a style.
func (s *Styles) Look(style int) *Look { return &s.format(style).look }

// IsDate reports whether a style shows numbers as dates or times.
func (s *Styles) IsDate(style int) bool { return s.format(style).display.IsDate() }

// Shown returns a number as its cell displays it.
func (s *Styles) Shown(c *Cell) string {
	return strings.TrimSpace(s.format(c.Style).display.Number(number(c.Value), s.book.From1904))
}

// add returns the index of an entry in a list, and appends it unless it has been added before.
func (s *Styles) add(list string, entry *etree.Element) int {
	key := list + string(opc.Markup(entry))
	if index, known := s.indexes[key]; known {
		return index
	}
	parent := opc.Ensure(s.root, list, strings.Fields(stylesOrder))
	parent.AddChild(entry)
	s.indexes[key], s.lists[list] = len(s.lists[list]), append(s.lists[list], entry)
	parent.CreateAttr("count", strconv.Itoa(len(s.lists[list])))
	s.book.pack.Touch(s.part)
	return s.indexes[key]
}

func (s *Styles) copyOf(entry *etree.Element, name string) *etree.Element {
	if entry == nil {
		entry = etree.NewElement(name)
		entry.Space = s.root.Space
	}
	return entry.Copy()
}

// adopt copies an element of another workbook for use under root. It spells out each colour that would look different here.
func (s *Styles) adopt(root *etree.Element, from *Styles, element *etree.Element) *etree.Element {
	adopted := opc.Adopt(root, element)
	s.keepColors(adopted, from)
	return adopted
}

func (s *Styles) keepColors(element *etree.Element, from *Styles) {
	for color := range opc.Walk(element) {
		if rgb := from.palette.rgb(color); rgb != s.palette.rgb(color) {
			color.Attr = nil
			color.CreateAttr("rgb", "FF"+cmp.Or(rgb, black))
		}
	}
}

// WithNumberFormat returns a style that differs from another only in its number format.
func (s *Styles) WithNumberFormat(style int, code string) int {
	xf := s.copyOf(s.format(style).xf, "xf")
	s.setNumberFormat(xf, code)
	return s.add("cellXfs", xf)
}

func (s *Styles) setNumberFormat(xf *etree.Element, code string) {
	id, next := -1, firstCustomFormat
	for known, defined := range s.codes {
		if next = max(next, known+1); defined == code {
			id = max(id, known)
		}
	}
	if id < 0 {
		id, s.codes[next] = next, code
		defined := s.copyOf(nil, "numFmt")
		defined.CreateAttr("numFmtId", strconv.Itoa(id))
		defined.CreateAttr("formatCode", code)
		s.add("numFmts", defined)
	}
	point(xf, "numFmtId", id, "applyNumberFormat")
}

func point(xf *etree.Element, name string, index int, apply string) {
	xf.CreateAttr(name, strconv.Itoa(index))
	xf.CreateAttr(apply, "1")
}

// Blend returns a style that is this workbook's own, but with some aspects of another workbook's.
func (s *Styles) Blend(own int, from *Styles, other int, chosen Aspects) int {
	if chosen &= s.Look(own).Differences(from.Look(other)); chosen == 0 {
		return own
	}
	key := blend{own, other, from, chosen}
	if known, found := s.blends[key]; found {
		return known
	}
	mine, theirs := s.format(own), from.format(other)
	xf, font, border := s.copyOf(mine.xf, "xf"), s.copyOf(mine.font, "font"), s.copyOf(mine.border, "border")
	for a := range aspects {
		switch {
		case !chosen.Has(a):
		case a == NumberFormat && from.codes[theirs.numberID] == "" && s.codes[theirs.numberID] == "":
			point(xf, "numFmtId", theirs.numberID, "applyNumberFormat")
		case a == NumberFormat:
			s.setNumberFormat(xf, theirs.code)
		case a <= fontColor:
			s.replacePart(font, from, theirs.font, a, fontOrder)
		case a == fill && theirs.fill != nil:
			point(xf, "fillId", s.add("fills", s.adopt(s.root, from, theirs.fill)), "applyFill")
		case a == fill:
			point(xf, "fillId", 0, "applyFill")
		case a <= diagonalBorder:
			s.replacePart(border, from, theirs.border, a, borderOrder)
		default:
			replaceSetting(xf, theirs.xf, a)
		}
	}
	if chosen&(1<<fill-1<<fontName) != 0 {
		point(xf, "fontId", s.add("fonts", font), "applyFont")
	}
	if chosen&(1<<horizontal-1<<leftBorder) != 0 {
		point(xf, "borderId", s.add("borders", border), "applyBorder")
	}
	s.blends[key] = s.add("cellXfs", xf)
	return s.blends[key]
}

// replacePart gives a font or a border one aspect of another's.
func (s *Styles) replacePart(into *etree.Element, from *Styles, model *etree.Element, a Aspect, order string) {
	names := []string{a.stored()}
	if a == fontName {
		// A font's scheme overrides its name.
		names = append(names, "family", "charset", "scheme")
	}
	for _, name := range names {
		opc.Detach(opc.Child(into, name))
		if part := opc.Child(model, name); part != nil && name != "scheme" {
			opc.Insert(into, s.adopt(s.root, from, part), strings.Fields(order))
		}
	}
	if a == diagonalBorder {
		copyAttrs(into, model, "diagonalUp", "diagonalDown")
	}
}

func replaceSetting(xf, model *etree.Element, a Aspect) {
	group, apply := "alignment", "applyAlignment"
	if a >= locked {
		group, apply = "protection", "applyProtection"
	}
	copyAttrs(opc.Ensure(xf, group, []string{"alignment", "protection", "extLst"}), opc.Child(model, group), a.stored())
	xf.CreateAttr(apply, "1")
}

// copyAttrs makes some attributes what they are in a model, which may be nil.
func copyAttrs(into, model *etree.Element, names ...string) {
	for _, name := range names {
		if value := opc.Attr(model, name); value == "" {
			into.RemoveAttr(name)
		} else {
			into.CreateAttr(name, value)
		}
	}
}

// describeHighlight describes the look that a conditional format gives.
func (s *Styles) describeHighlight(index int) string {
	highlight := s.entry("dxfs", index)
	var look Look
	s.describeFont(&look, opc.Child(highlight, "font"))
	look[fontName], look[fontSize], look[NumberFormat] = "", "", formatMeaning(opc.Attr(opc.Child(highlight, "numFmt"), "formatCode"))
	if rgb := s.palette.rgb(opc.Child(highlight, "fill", "patternFill", "bgColor")); rgb != "" {
		look[fill] = "#" + rgb
	}
	for a := leftBorder; a <= bottomBorder; a++ {
		look[a] = s.describeBorder(opc.Child(highlight, "border"), a)
	}
	return look.Describe(look.Differences(&Look{}))
}

// importHighlights copies the looks that an element of another workbook refers to, and points the element at the copies.
func (s *Styles) importHighlights(element *etree.Element, from *Styles) {
	for each := range opc.Walk(element) {
		for i, attr := range each.Attr {
			if highlight := from.entry("dxfs", integer(attr.Value)); strings.HasSuffix(strings.ToLower(attr.Key), "dxfid") && highlight != nil {
				each.Attr[i].Value = strconv.Itoa(s.add("dxfs", s.adopt(s.root, from, highlight)))
			}
		}
	}
}
