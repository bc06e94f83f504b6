// Package tree merges three labelled trees of one file. It serves both merge and undo: an undo
// is a merge whose base is the file after a change, and whose mine is the file before it.
//
// A merge has three steps. It finds the units that both sides added alike (twins.go), decides
// which units stay and under which parent (fate.go), and builds the result from the inputs' bytes (build.go).
package tree

import "bothy.example/bothy/internal/content"

// Rules say what may merge.
type Rules struct {
	// KeepBoth lets two insertions at one place both stay, theirs first.
	KeepBoth bool
	// Prose means that the file may have quotes and HTML comments.
	Prose bool
	// MayOverlap means that theirs may already hold the very records that mine adds.
	MayOverlap bool
	// Undo means that mine takes a change back. It may then remove a unit that has since moved,
	// and leave a heading or a key in place for what others have put under it.
	Undo bool
	// BaseVersion is the version that an undo takes back. Units with a later Origin were written since.
	BaseVersion int64
	// BaseText is the whole base, of which the trees may be a part.
	BaseText string
}

// Outcome is a merged tree. Theirs and Mine differ only in the side that they take at each of
// the Places, and are one tree if there are none.
type Outcome struct {
	Theirs, Mine *content.Unit
	Places       []Place
	// Tangled means that the shape of a table or the order of the whole is in conflict, which no choice at a place settles.
	Tangled bool
	// KeptBoth means that both sides inserted at one place, and that both insertions stay.
	KeptBoth bool
	// LeftInPlace lists the headings, headers and keys that an undo would have removed, and kept.
	LeftInPlace []string
}

type merger struct {
	Rules
	base, theirs, mine *version
	// ids lists the units that any side changed or that stand beside one, each after its parent.
	ids       []content.ID
	baseLines map[string]bool

	fates map[content.ID]*fate
	// replacedAround holds the units in those that theirs replaced.
	replacedAround map[content.ID]bool
	// before and after hold the new units that have followed a neighbour to another parent.
	before, after map[content.ID][]content.ID

	// preferred is the side that the tree being built takes at each conflict.
	preferred *version
	// chosen overrides preferred for the units of the conflicts that Settle has decided.
	chosen map[content.ID]*version
	// myLines does the same for conflicts in blocks of code.
	myLines map[lineRegion]bool
	built   map[content.ID]bool

	clashes     []clash
	clashed     map[content.ID]bool
	tangled     bool
	keptBoth    bool
	leftInPlace []string
}

// Merge applies the changes from base to mine to theirs. It changes none of the trees.
func Merge(base, theirs, mine *content.Unit, rules Rules) Outcome {
	return newMerger(base, theirs, mine, rules).merge()
}

func newMerger(base, theirs, mine *content.Unit, rules Rules) *merger {
	return &merger{
		Rules: rules, base: newVersion(base), theirs: newVersion(theirs), mine: newVersion(mine),
		fates: map[content.ID]*fate{}, replacedAround: map[content.ID]bool{}, clashed: map[content.ID]bool{},
		before: map[content.ID][]content.ID{}, after: map[content.ID][]content.ID{},
	}
}

func (m *merger) merge() Outcome {
	base, theirs, mine := m.base.root, m.theirs.root, m.mine.root
	m.index(base, theirs, mine)
	m.findTwins(base.ID)
	m.decideFates()
	outcome := Outcome{Theirs: m.buildTree(m.theirs)}
	if m.Prose && len(m.clashes) == 0 && m.contestEnclosed(outcome.Theirs) {
		outcome.Theirs = m.buildTree(m.theirs)
	}
	outcome.Mine = outcome.Theirs
	if len(m.clashes) == 0 && (m.lostAny() || m.scrambled(outcome.Theirs)) {
		// The sides' moves do not fit together.
		m.tangle(base.ID)
		outcome.Theirs, outcome.Mine = theirs, mine
	} else if len(m.clashes) > 0 {
		outcome.Mine = m.buildTree(m.mine)
	}
	outcome.Places, outcome.KeptBoth, outcome.LeftInPlace = m.places(), m.keptBoth, m.leftInPlace
	outcome.Tangled = m.tangled
	return outcome
}

// versions is one unit as each version has it. Any may be nil.
type versions struct{ base, theirs, mine *content.Unit }

func (m *merger) versionsOf(id content.ID) versions {
	return versions{m.base.unit(id), m.theirs.unit(id), m.mine.unit(id)}
}

// any returns the unit from a side that has it.
func (v versions) any() *content.Unit {
	switch {
	case v.theirs != nil:
		return v.theirs
	case v.mine != nil:
		return v.mine
	}
	return v.base
}

// changedIn picks the side that changed some aspect of a unit, and theirs if both or neither did.
func changedIn[T comparable](v versions, aspect func(*content.Unit) T) *content.Unit {
	if v.theirs != nil && v.mine != nil && v.base != nil && aspect(v.theirs) == aspect(v.base) && aspect(v.mine) != aspect(v.base) {
		return v.mine
	}
	return v.any()
}

func (m *merger) other(side *version) *version {
	if side == m.mine {
		return m.theirs
	}
	return m.mine
}

func (m *merger) sides() []*version { return []*version{m.theirs, m.mine} }
