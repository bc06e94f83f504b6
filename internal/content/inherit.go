package content

import "slices"

// Reading chooses between matchings that fit equally well, which repeated units allow.
// A result that is the same under both readings does not depend on a guess.
type Reading bool

// Forward matches a repeated unit with the first that fits, and Backward with the last. If a unit
// may have been edited in its place or moved out of it, Forward takes the edit and Backward the move.
const (
	Forward  Reading = false
	Backward Reading = true
)

// maxComparedWords bounds the work of looking for edited units in one pair of versions.
const maxComparedWords = 4_000_000

// Inherit labels later, a tree that has just been parsed, as the version that follows earlier.
// A unit that was there before keeps its ID, and its Origin unless it was edited. Earlier is nil
// for a file's first version. Inherit reports whether the other reading may give other labels.
func Inherit(earlier, later *Unit, version int64, reading Reading) (labelled *Unit, ambiguous bool) {
	return inherit(earlier, later, version, reading, false)
}

// InheritApart is Inherit with readings that also disagree about which of some equal neighbours was removed, wherever they stand.
func InheritApart(earlier, later *Unit, version int64, reading Reading) (labelled *Unit, ambiguous bool) {
	return inherit(earlier, later, version, reading, true)
}

func inherit(earlier, later *Unit, version int64, reading Reading, slides bool) (labelled *Unit, ambiguous bool) {
	m := &matcher{earlier: earlier, later: later, version: version, reading: reading, slides: slides, taken: map[*Unit]bool{}, words: map[*Unit][]uint32{}}
	if earlier == nil {
		later.ID, later.Origin = 1, version
	} else {
		m.pair(earlier, &later)
		m.pairMovedSections()
		m.pairMovedGroups()
		if reading == Forward {
			m.pairByPosition()
		}
		m.pairMoved()
		m.pairMovedAndEdited()
		m.pairByPosition()
		m.noteReplacements()
	}
	m.labelNew(later)
	return later, m.ambiguous
}

// matcher works from the most certain evidence to the least: keys, equal content, similar content, and position.
type matcher struct {
	earlier, later *Unit
	version        int64
	reading        Reading
	slides         bool
	ambiguous      bool

	// hunks holds the units that are still unmatched.
	hunks []*hunk
	// taken holds the earlier units that were matched after they had been put in a hunk.
	taken map[*Unit]bool

	words      map[*Unit][]uint32
	compared   int
	counts     map[uint64][2]int
	leafCounts map[uint64]int
	created    uint64
}

// slot is where a later unit hangs in its tree, so that an equal earlier unit can take its place.
type slot = **Unit

// hunk is a run of earlier siblings, and the later ones that stand where they stood.
type hunk struct {
	parent Kind
	old    []*Unit
	new    []slot
	// edited holds the neighbours that have changed, each as it was and as it is.
	edited [][2]*Unit
}

// pair records that two units are the same one, and goes on to their children.
func (m *matcher) pair(old *Unit, at slot) {
	unit := *at
	if old.Sum == unit.Sum && old.Key == unit.Key && old.Text == unit.Text && old.Unique == unit.Unique && old.OwnLine == unit.OwnLine {
		*at = old
		return
	}
	unit.ID, unit.Origin, unit.Replaces = old.ID, old.Origin, old.Replaces
	if old.Sum != unit.Sum && isRewrite(old, unit) {
		unit.Origin = m.version
	}
	if !unit.Kind.IsLeaf() {
		m.matchChildren(old, unit)
	}
}

// isRewrite reports whether a change to a unit is a change to all of it.
func isRewrite(old, unit *Unit) bool {
	if old.Kind.IsArray() && unit.Kind.IsArray() {
		return old.Kind == Tuple && unit.Kind == Tuple && len(old.Children) == len(unit.Children)
	}
	return unit.Kind.IsLeaf() || unit.Kind != old.Kind
}

// pairAsRewritten pairs two units that may not be the same thing, so that any other change to the unit will conflict.
func (m *matcher) pairAsRewritten(old *Unit, at slot) {
	m.pair(old, at)
	if *at != old {
		(*at).Origin = m.version
	}
}

// pairByPosition pairs what is left in a hunk, if as many units have come as have gone.
func (m *matcher) pairByPosition() {
	// Pairing containers adds hunks, which this loop must reach too.
	for i := 0; i < len(m.hunks); i++ {
		h := m.hunks[i]
		m.dropMatched(h)
		if !slices.EqualFunc(h.old, h.new, func(old *Unit, at slot) bool { return mayBeSame(old, *at) }) {
			continue
		}
		for j, old := range h.old {
			m.taken[old] = true
			m.ambiguous = m.ambiguous || m.isElsewhere(old) || m.isElsewhere(*h.new[j])
			if keepsIdentity(h.parent, old, *h.new[j]) && !m.mayBeAnotherRecord(h.parent, old, *h.new[j]) {
				m.pair(old, h.new[j])
			} else {
				m.pairAsRewritten(old, h.new[j])
			}
		}
		h.old, h.new = nil, nil
	}
}

func (m *matcher) dropMatched(h *hunk) {
	h.old = slices.DeleteFunc(h.old, func(old *Unit) bool { return m.taken[old] })
	h.new = slices.DeleteFunc(h.new, func(at slot) bool { return (*at).ID != 0 })
}

// mayBeSame is false for units of different kinds, and for those that the file itself tells apart.
func mayBeSame(old, unit *Unit) bool {
	sameKind := old.Kind == unit.Kind || old.Kind.IsArray() && unit.Kind.IsArray()
	return sameKind && (!old.Unique || !unit.Unique || old.Key == unit.Key || isRelabelled(old, unit))
}

// keepsIdentity reports whether a container is still the same one although little in it is.
func keepsIdentity(parent Kind, old, unit *Unit) bool {
	switch old.Kind {
	case List, Table, Code:
		return true
	case Map, Array, Tuple:
		return parent == Document || len(old.Children) == 0
	case Paragraph, Quote:
		return len(old.Children) == 1 || sharesChild(old, unit)
	case Row:
		return isRelabelled(old, unit)
	case Item:
		return sharesChild(old, unit)
	default:
		return false
	}
}

func sharesChild(old, unit *Unit) bool {
	sums := map[uint64]bool{}
	for _, child := range old.Children {
		sums[child.Sum] = true
	}
	return slices.ContainsFunc(unit.Children, func(child *Unit) bool { return sums[child.Sum] })
}

// labelNew gives every unit that is still unmatched an ID of its own.
func (m *matcher) labelNew(root *Unit) {
	label := func(unit *Unit, _ int) bool {
		if unit.ID != 0 {
			return false
		}
		m.created++
		unit.ID, unit.Origin = ID(mix(uint64(m.version), m.created)), m.version
		return true
	}
	if m.earlier == nil {
		for _, child := range root.Children {
			child.Walk(label)
		}
	}
	for _, h := range m.hunks {
		for _, at := range h.new {
			(*at).Walk(label)
		}
	}
}
