package book

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// The kinds of feature that other packages treat specially.
const (
	MergedCells = "merged cells"
	Comment     = "comment"
	Link        = "link"
	Table       = "table"
	Chart       = "chart"
	Picture     = "picture"
	Shape       = "shape"
	DefinedName = "name"
	Calculation = "calculation settings"
	Macros      = "macros"
)

// Role says how a reference follows its cells.
type Role uint8

// The roles.
const (
	// Expression is a formula.
	Expression Role = iota
	// Areas is the cells that a feature covers. The feature goes when all of them do.
	Areas
	// Anchor is the cell that something floats over.
	Anchor
)

// Ref is a place where a feature refers to cells.
type Ref struct {
	Role Role
	Text string
	set  func(string)
	// covers is set for a rule's formula, which is written for the first of these cells and holds for each.
	covers *formula.Area
}

// Set changes the reference in the file.
func (r *Ref) Set(text string) {
	if text != r.Text {
		r.Text = text
		r.set(text)
	}
}

// Feature is anything in a workbook other than a cell: a chart, a comment, a name, a setting.
type Feature struct {
	// Kind says what it is, for people.
	Kind string
	// Name identifies it among its kind, if Named is set. A sheet's only feature of some kind has an empty name.
	Name  string
	Named bool
	// Text is what every program would agree that it says, apart from its Refs.
	Text string
	// Detail is all of it, apart from its Refs. It can be compared only between files that one program saved.
	Detail string
	// Refs start with where the feature is, if it has a place.
	Refs []*Ref

	// Exclusive means that one place cannot have two of its kind.
	Exclusive bool
	// Fragile means that many programs drop it, so that its absence from their files is nobody's change.
	Fragile bool
	// Quiet means that programs add and drop it as they please, which is not worth telling.
	Quiet bool
	// Rigid means that it lists its columns, so that it cannot grow wider or narrower by itself.
	Rigid bool
	// Pinned means that it refers to cells in ways that Refs lack, so that its sheet's rows and columns cannot shift.
	Pinned bool
	// Passive means that it only follows its cells, and is never compared.
	Passive bool

	// Remove and CopyTo are nil if that cannot be done for certain. The sheet is nil for a feature of the whole workbook.
	Remove func()
	CopyTo func(*Book, *Sheet)
	// dropResults removes what the feature has cached of its cells' values.
	dropResults func()
}

// Place returns where the feature is, or "".
func (f *Feature) Place() string {
	if len(f.Refs) == 0 || f.Refs[0].Role == Expression {
		return ""
	}
	return f.Refs[0].Text
}

// Area returns the first block of cells that the feature covers.
func (f *Feature) Area() (formula.Area, bool) {
	first, _, _ := strings.Cut(f.Place(), " ")
	return formula.ParseArea(first)
}

// Shift returns a reference of the sheet own as it is in another version. Areas that are gone are left out.
func (r *Ref) Shift(own string, m formula.Mapping) (formula.Formula, formula.Damage) {
	parsed := formula.Parse(r.Text)
	switch to := m[formula.SheetKey(own)]; r.Role {
	case Anchor:
		area, _ := formula.ParseArea(r.Text)
		return formula.Parse(formula.CellAt(to.Rows.Near(area.Rows.First), to.Columns.Near(area.Columns.First)).String()), formula.Intact
	case Areas:
		shifted, damage := parsed.Shift(own, m)
		var kept []string
		for _, token := range shifted.References() {
			kept = append(kept, token.Text)
		}
		if damage == formula.Deleted && len(kept) > 0 {
			damage = formula.Intact
		}
		return formula.Parse(strings.Join(kept, " ")), damage
	}
	if r.covers != nil {
		return parsed.ShiftRule(own, m, *r.covers)
	}
	return parsed.Shift(own, m)
}

// ruleRefs is textRefs for the formulas of a rule that covers some areas.
func ruleRefs(elements []*etree.Element, areas string, touch func()) []*Ref {
	refs := textRefs(elements, touch)
	first, _, _ := strings.Cut(areas, " ")
	if area, ok := formula.ParseArea(first); ok {
		for _, ref := range refs {
			ref.covers = &area
		}
	}
	return refs
}

// Meaning is equal for references that programs only spell differently.
func (r *Ref) Meaning(f formula.Formula) string {
	if r.Role != Areas {
		return f.Meaning()
	}
	areas := strings.Fields(strings.ReplaceAll(f.Meaning(), "$", ""))
	slices.Sort(areas)
	return strings.Join(areas, " ")
}

var measures = regexp.MustCompile(`-?\d+\.\d+|-?\d{3,}`)

// SameDetail compares two features that one program saved. Their sizes and positions drift a little each time.
func (f *Feature) SameDetail(other *Feature) bool {
	if f.Detail == other.Detail || f.Kind != Chart && f.Kind != Picture && f.Kind != Shape {
		return f.Detail == other.Detail
	}
	const driftInEMU, driftAsShare = 1500, 0.002
	return measures.ReplaceAllString(f.Detail, "") == measures.ReplaceAllString(other.Detail, "") &&
		slices.EqualFunc(measures.FindAllString(f.Detail, -1), measures.FindAllString(other.Detail, -1), func(a, b string) bool {
			x, y := number(a), number(b)
			// Font sizes are whole hundreds, and lengths drift in steps of 360.
			return math.Abs(x-y) < driftAsShare || math.Abs(x-y) < driftInEMU && math.Mod(x-y, 360) == 0
		})
}

func attrRef(element *etree.Element, name string, touch func()) *Ref {
	return &Ref{Role: Areas, Text: opc.Attr(element, name), set: func(text string) {
		element.CreateAttr(name, text)
		touch()
	}}
}

// textRefs returns the formulas and areas in some elements.
func textRefs(elements []*etree.Element, touch func()) (refs []*Ref) {
	for _, element := range elements {
		ref := &Ref{Text: element.Text(), set: func(text string) {
			element.SetText(text)
			touch()
		}}
		if element.Tag == "sqref" {
			ref.Role = Areas
		}
		refs = append(refs, ref)
	}
	return refs
}

func hasExternal(text string) bool {
	return slices.ContainsFunc(formula.Parse(text), func(t formula.Token) bool { return t.Kind == formula.External })
}

// CanCopy reports whether a feature of another workbook can be copied into this one.
func (b *Book) CanCopy(from *Book, f *Feature) bool {
	return f.CopyTo != nil && (b.links() == from.links() || !slices.ContainsFunc(f.Refs, func(r *Ref) bool { return hasExternal(r.Text) }))
}

// Reread lists the features again, after some have been added or removed.
func (b *Book) Reread() { b.readFeatures() }

func (b *Book) readFeatures() {
	b.Features = nil
	for _, s := range b.Sheets {
		s.Features = nil
		s.readRanges()
		s.readSettings()
		s.readComments()
		s.readDrawing()
		s.readTables()
		s.readOthers()
	}
	b.readNames()
	b.readSettings()
	b.readAttachments()
}

// addElement adds a feature that is one element of the sheet, and perhaps what its relations lead to.
func (s *Sheet) addElement(element *etree.Element, f *Feature) {
	pack, list := s.book.pack, element.Parent()
	f.Detail = words(f.Detail, pack.Canonical(s.part, element, "ref", "sqref", "formula", "formula1", "formula2", "f", "uid", "id", "dxfId", "priority", "display"))
	f.Remove = func() {
		for each := range opc.Walk(element) {
			if id := opc.RelationID(each); id != "" && each.Tag != "hyperlink" {
				pack.Unrelate(s.part, id)
			}
		}
		opc.Detach(element)
		s.Touch()
	}
	f.CopyTo = func(to *Book, sheet *Sheet) {
		copied := to.pack.Carry(sheet.part, sheet.root, pack, s.part, element)
		to.Styles.importHighlights(copied, s.book.Styles)
		to.Styles.keepColors(copied, s.book.Styles)
		if list == s.root {
			opc.Insert(sheet.root, copied, strings.Fields(sheetOrder))
		} else {
			sheet.ensure(list.Tag).AddChild(copied)
		}
		sheet.separatePriorities(copied)
		sheet.Touch()
	}
	s.Features = append(s.Features, f)
}
