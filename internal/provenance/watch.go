package provenance

import (
	"slices"

	"bothy.example/bothy/internal/content"
)

// maxLookalikes bounds the removed rows that one row is compared with.
const maxLookalikes = 64

// watch notices when others remove what the undone steps wrote. Text that was cut in one version
// and pasted in a later one has new labels, and an undo would otherwise pass over it in silence.
type watch struct {
	present []*content.Unit
	gone    []removal
	last    *content.Unit
	// cells holds, for each watched row, the Sums of the cells that were written, apart from its key.
	cells map[content.ID][]uint64
	// fields holds the cells and settings that were changed.
	fields []field
	// disturbed means that others have removed or rewritten some of it.
	disturbed bool
}

type removal struct {
	unit        *content.Unit
	first, last int64
}

// add starts to watch what a change wrote.
func (w *watch) add(before, after *content.Unit) {
	if after == nil {
		return
	}
	old := unitsByID(before)
	isWritten := func(unit *content.Unit) bool {
		was := old[unit.ID]
		return unit.Sum != 0 && (was == nil || was.Origin != unit.Origin)
	}
	after.Walk(func(unit *content.Unit, _ int) bool {
		w.addFields(old[unit.ID], unit)
		switch {
		case old[unit.ID] == unit, unit.Header:
			return false
		case unit.Kind == content.Row && unit.Sum != sumOf(old[unit.ID]):
			// A cell says too little to be recognised.
			w.present = append(w.present, unit)
			for _, cell := range unit.Children {
				if isWritten(cell) && cell.Value != unit.Key && unit.Unique {
					w.cells[unit.ID] = append(w.cells[unit.ID], cell.Sum)
				}
			}
			return false
		case isWritten(unit) && isEntry(unit):
			w.present = append(w.present, unit)
		case isWritten(unit) && unit.Kind.IsLeaf() && unit.Kind != content.Heading:
			w.present = append(w.present, unit)
		}
		return unit.Kind != content.Row
	})
}

func isEntry(unit *content.Unit) bool {
	return unit.Kind == content.Section || unit.Kind == content.Item || unit.Kind == content.Map
}

func sumOf(unit *content.Unit) uint64 {
	if unit == nil {
		return 0
	}
	return unit.Sum
}

func unitsByID(root *content.Unit) map[content.ID]*content.Unit {
	units := map[content.ID]*content.Unit{}
	if root != nil {
		root.Walk(func(unit *content.Unit, _ int) bool {
			units[unit.ID] = unit
			return true
		})
	}
	return units
}

// look compares the watched units with the file as the versions from first to last have left it.
func (w *watch) look(root *content.Unit, first, last int64) {
	if root == w.last || len(w.present)+len(w.gone) == 0 {
		w.last = root
		return
	}
	seen := make(map[content.ID]*content.Unit, len(w.present)+len(w.gone))
	for _, unit := range w.present {
		seen[unit.ID] = nil
	}
	for _, removed := range w.gone {
		seen[removed.unit.ID] = nil
	}
	find(root, seen)
	all := w.gone
	for _, unit := range w.present {
		all = append(all, removal{unit, first, last})
	}
	w.present, w.gone, w.last = nil, nil, root
	for _, each := range all {
		now := seen[each.unit.ID]
		w.disturbed = w.disturbed || sumOf(now) != each.unit.Sum && (now == nil || now.Kind != content.Section)
		if now != nil {
			w.present = append(w.present, each.unit)
		} else {
			w.gone = append(w.gone, each)
		}
	}
}

// find fills in the units whose IDs are in a map.
func find(root *content.Unit, wanted map[content.ID]*content.Unit) {
	if root == nil {
		return
	}
	root.Walk(func(unit *content.Unit, _ int) bool {
		if _, found := wanted[unit.ID]; found {
			wanted[unit.ID] = unit
		}
		return unit.Kind != content.Row
	})
}

// confusesTwins reports whether the next version changes some of several equal neighbours, of
// which only some are watched. Nothing in the text says which of them it changed.
func (w *watch) confusesTwins(next *content.Unit) bool {
	if w.last == nil || next == nil || next == w.last || len(w.present) == 0 {
		return false
	}
	watched, now := map[content.ID]bool{}, map[content.ID]*content.Unit{}
	for _, unit := range w.present {
		watched[unit.ID] = true
	}
	var holdsWatched func(*content.Unit) bool
	holdsWatched = func(unit *content.Unit) bool {
		return watched[unit.ID] || slices.ContainsFunc(unit.Children, holdsWatched)
	}
	var groups [][]*content.Unit
	w.last.Walk(func(parent *content.Unit, _ int) bool {
		for rest := parent.Children; len(rest) > 0; {
			size := 1
			for size < len(rest) && rest[size].Sum == rest[0].Sum {
				size++
			}
			if twins := rest[:size]; size > 1 && isMixed(twins, holdsWatched) && content.HasWords(twins[0].Text) {
				groups = append(groups, twins)
				for _, unit := range twins {
					now[unit.ID] = nil
				}
			}
			rest = rest[size:]
		}
		return parent.Kind != content.Table
	})
	find(next, now)
	return slices.ContainsFunc(groups, func(twins []*content.Unit) bool {
		return isMixed(twins, func(unit *content.Unit) bool { return sumOf(now[unit.ID]) == unit.Sum })
	})
}

func isMixed(units []*content.Unit, holds func(*content.Unit) bool) bool {
	return slices.ContainsFunc(units[1:], func(unit *content.Unit) bool { return holds(unit) != holds(units[0]) })
}

// recognisable returns the removed units that are worth looking for. A short part of a
// removed entry is not, since other entries have such parts too.
func (w *watch) recognisable() []removal {
	const long = 40
	inner := map[content.ID]bool{}
	for _, removed := range w.gone {
		for _, child := range removed.unit.Children {
			child.Walk(func(part *content.Unit, _ int) bool {
				inner[part.ID] = true
				return true
			})
		}
	}
	return slices.DeleteFunc(slices.Clone(w.gone), func(removed removal) bool {
		return inner[removed.unit.ID] && len(removed.unit.Text) < long || !content.HasWords(removed.unit.Text)
	})
}

func (w *watch) lost() (lost []Lost) {
	for _, removed := range w.recognisable() {
		lost = append(lost, Lost{keyOf(removed.unit), removed.first, removed.last})
	}
	return lost
}

// writtenAgain returns a unit that says what a removed one said, and was written no earlier than the removal.
func (w *watch) writtenAgain(root *content.Unit) (found *content.Unit) {
	removedIn := map[uint64]int64{}
	for _, removed := range slices.Backward(w.recognisable()) {
		removedIn[removed.unit.Sum] = removed.first
	}
	if root == nil || len(removedIn) == 0 {
		return nil
	}
	root.Walk(func(unit *content.Unit, _ int) bool {
		if version, wanted := removedIn[unit.Sum]; wanted && found == nil && unit.Origin >= version {
			found = unit
		}
		return found == nil
	})
	return found
}

// relabelled returns a row that has what was written in a removed one, and that took shape as that one went. It may be the same row under another key.
func (w *watch) relabelled(root *content.Unit) (found *content.Unit) {
	byFirstCell := map[uint64][]removal{}
	for _, removed := range w.gone {
		if cells := w.cells[removed.unit.ID]; len(cells) > 0 {
			byFirstCell[cells[0]] = append(byFirstCell[cells[0]], removed)
		}
	}
	if root == nil || len(byFirstCell) == 0 {
		return nil
	}
	root.Walk(func(row *content.Unit, _ int) bool {
		if row.Kind != content.Row {
			return found == nil
		}
		has := map[uint64]bool{}
		for _, cell := range row.Children {
			has[cell.Sum] = true
		}
		for _, cell := range row.Children {
			candidates := byFirstCell[cell.Sum]
			for _, removed := range candidates[:min(len(candidates), maxLookalikes)] {
				if row.Origin >= removed.first && row.Origin <= removed.last && !slices.ContainsFunc(w.cells[removed.unit.ID], func(sum uint64) bool { return !has[sum] }) {
					found = row
				}
			}
		}
		return false
	})
	return found
}
