package tree

import (
	"slices"

	"bothy.example/bothy/internal/content"
)

// isPutBackByHand reports whether a unit that an undo would bring back is the equal one that someone has put in its place.
// That is not certain among entries that repeat, as a log's records may.
func (m *merger) isPutBackByHand(parent content.ID, there, unit *content.Unit) bool {
	if there.Origin <= m.BaseVersion {
		return false
	}
	if unit.Kind == content.Line || !content.HasWords(unit.Text) {
		return true
	}
	return unit.Kind != content.Record && !hasRepeats(m.mine.children(parent))
}

func hasRepeats(siblings []*content.Unit) bool {
	seen := map[uint64]bool{}
	return slices.ContainsFunc(siblings, func(sibling *content.Unit) bool {
		repeats := seen[sibling.Sum]
		seen[sibling.Sum] = true
		return repeats
	})
}

// isWriting reports whether a unit has a sentence that two people would not write alike by chance.
func isWriting(unit *content.Unit) bool {
	return unit.Kind == content.Sentence && isProse(unit) || slices.ContainsFunc(unit.Children, isWriting)
}

// contestReturns is for an entry that an undo would bring back, when someone has written an equal one
// since. That may be the same entry put back by hand, or a second one.
func (m *merger) contestReturns() {
	for _, parent := range m.ids {
		if v := m.versionsOf(parent); v.theirs == nil || v.mine == nil || v.theirs == v.mine || v.theirs.Kind.Unordered() {
			continue
		}
		if mine := m.newUnits(m.mine, parent); len(mine) > 0 {
			written := slices.DeleteFunc(m.newUnits(m.theirs, parent), func(unit *content.Unit) bool { return unit.Origin <= m.BaseVersion })
			m.contestMarked(written, mine, func(unit *content.Unit) []uint64 {
				if !content.HasWords(unit.Text) || (unit.Kind == content.Line || unit.OwnLine) && m.isInBase(unit) {
					return nil
				}
				return []uint64{unit.Sum}
			}, 1)
		}
	}
}

// movesLinesBlindly reports whether an undo would reorder lines among which others have changed some, and some repeat.
// Lines such as braces belong to the lines around them, and nothing says which went with which.
func (m *merger) movesLinesBlindly(parent content.ID, base, mine []content.ID) bool {
	v := m.versionsOf(parent)
	if v.base == nil || v.theirs == nil || slices.Equal(among(base, mine), among(mine, base)) {
		return false
	}
	return v.theirs.Sum != v.base.Sum && hasRepeats(slices.DeleteFunc(slices.Clone(v.base.Children), func(unit *content.Unit) bool { return unit.Kind != content.Line }))
}
