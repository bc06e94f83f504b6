// Package combine merges two versions of a workbook that have one base.
//
// It first decides which sheets, rows and columns the result has, and so where every reference must point. It then
// takes one side's file, the host, moves that side's own content to those places, and carries the guest's changes in.
package combine

import (
	"cmp"
	"fmt"
	"slices"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// Side is Theirs or Mine.
type Side int

// The sides.
const (
	Theirs Side = iota
	Mine
)

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

func both() [2]Side { return [2]Side{Theirs, Mine} }

type merger struct {
	base        *book.Book
	sides       [2]*book.Book
	deltas      [2]*delta.Delta
	host, guest Side
	choices     office.Choices
	result      office.Result

	sheets []*sheet
	// These lead from each version to the result.
	fromBase formula.Mapping
	fromSide [2]formula.Mapping
	// shifts means that some reference of some version changes.
	shifts bool

	// changed lists the host's cells that got other content, and recalculates means that any result may be stale.
	changed      []book.Position
	recalculates bool
	// needed has the names that each side's own formulas use.
	needed  [2][]string
	vacated [2]map[book.Position]bool
}

// Host returns the side whose changes are the hardest to see, and so the safest to start from. All that a program
// writes can be compared with a base that it saved too, and openpyxl keeps little but what its user did.
func Host(base *book.Book, sides [2]*book.Book) Side {
	rank := func(b *book.Book) int {
		if b.IsOpenpyxl() {
			return 0
		} else if b.Program == base.Program {
			return 1
		}
		return 2
	}
	if rank(sides[Mine]) > rank(sides[Theirs]) {
		return Mine
	}
	return Theirs
}

// Merge changes both sides' workbooks, which are of no use afterwards.
func Merge(base *book.Book, sides [2]*book.Book, host Side, choices office.Choices) (office.Result, error) {
	m := &merger{base: base, sides: sides, host: host, guest: host.Other(), choices: choices}
	if m.checkFiles(); m.result.Why != "" {
		return m.refusal(), nil
	}
	var faults []string
	var vocabularies [2]map[string]bool
	for _, side := range both() {
		m.deltas[side], vocabularies[side] = delta.Between(base, sides[side]), sides[side].Vocabulary()
		faults, m.vacated[side] = append(faults, faultsOf(sides[side])...), vacatedIn(m.deltas[side])
	}
	m.mergeSheetList()
	m.mapReferences()
	m.prepareHost()
	for _, s := range m.sheets {
		m.mergeCells(s)
	}
	m.mergeFeatures()
	m.applySheetList()
	if m.result.Why == "" && len(m.result.Places) == 0 {
		m.checkResult(faults, vocabularies)
	}
	if m.result.Why != "" || len(m.result.Places) > 0 {
		return m.refusal(), nil
	}
	merged := m.sides[host]
	merged.DropStale(m.changed, m.recalculates)
	var err error
	m.result.Content, err = merged.Write()
	return m.result, err
}

func (m *merger) refusal() office.Result {
	if m.result.Why != "" {
		return office.Result{Conflict: office.Binary, Why: m.result.Why}
	}
	return office.Result{Conflict: m.result.Conflict, Places: m.result.Places, Carried: m.result.Carried}
}

// refuse records a reason for which no choice can give a result.
func (m *merger) refuse(format string, args ...any) {
	m.result.Why = cmp.Or(m.result.Why, fmt.Sprintf(format, args...))
}

// ask returns the side that was chosen at a place. Without a choice it records a conflict, and the merge goes on only to find the others.
func (m *merger) ask(reason string, place office.Place) Side {
	switch m.choices.For(place) {
	case office.Mine:
		return Mine
	case office.Theirs:
		return Theirs
	}
	if m.result.Conflict != office.BothEdited {
		m.result.Conflict = reason
	}
	m.result.Places = append(m.result.Places, place)
	return Theirs
}

// place makes a Place from each side's text.
func place(within, base string, texts [2]string) office.Place {
	return office.Place{Within: book.OneLine(within), Base: base, Theirs: texts[Theirs], Mine: texts[Mine]}
}

// bySide puts one side's text and the other's in order.
func bySide(side Side, own, others string) (texts [2]string) {
	texts[side], texts[side.Other()] = own, others
	return texts
}

// carried notes a change that the result takes from a side.
func (m *merger) carried(side Side, format string, args ...any) {
	if side == Mine && m.choices.IsUndo {
		m.result.Carried = append(m.result.Carried, fmt.Sprintf(format, args...))
	}
}

func (m *merger) checkFiles() {
	theirs, mine := m.sides[Theirs], m.sides[Mine]
	switch {
	case theirs.IsSigned() || mine.IsSigned():
		m.refuse("it has a digital signature, which a merge would break")
	case theirs.From1904 != m.base.From1904 || mine.From1904 != m.base.From1904:
		m.refuse("one side changed the year from which dates count")
	case theirs.Namespace() != mine.Namespace():
		m.refuse("only one side is saved as Strict Open XML")
	}
}

func faultsOf(b *book.Book) (faults []string) {
	tables := map[string]bool{}
	for _, f := range b.Features {
		tables[formula.SheetKey(f.Name)] = tables[formula.SheetKey(f.Name)] || f.Kind == book.DefinedName
	}
	for _, sheet := range b.Sheets {
		faults = append(faults, sheet.Faults()...)
		for _, f := range sheet.Features {
			if f.Kind != book.Table || f.Passive {
				continue
			} else if tables[formula.SheetKey(f.Name)] {
				faults = append(faults, fmt.Sprintf("two tables or ranges would be named %q", f.Name))
			}
			tables[formula.SheetKey(f.Name)] = true
		}
	}
	if !slices.ContainsFunc(b.Sheets, (*book.Sheet).IsVisible) {
		faults = append(faults, "no sheet would be visible")
	}
	return faults
}

// checkResult refuses changes that are each sound, but not together.
func (m *merger) checkResult(knownFaults []string, vocabularies [2]map[string]bool) {
	merged := m.sides[m.host]
	merged.Reread()
	slices.Sort(knownFaults)
	for _, fault := range faultsOf(merged) {
		if _, known := slices.BinarySearch(knownFaults, fault); !known {
			m.refuse("with both sides' changes, %s", fault)
		}
	}
	vocabulary := merged.Vocabulary()
	for _, side := range both() {
		for _, name := range m.needed[side] {
			if vocabularies[side][name] && !vocabulary[name] {
				m.refuse("one side's formula uses %s, which the other side renamed or removed", name)
			}
		}
	}
}
