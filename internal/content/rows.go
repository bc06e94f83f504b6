package content

import (
	"slices"
	"strings"
	"unicode"
)

// IsIDColumn reports whether a column's name says that its values identify rows for good.
func IsIDColumn(name string) bool {
	return slices.Contains([]string{"id", "uuid", "guid", "key", "sku"}, strings.ToLower(strings.Trim(name, "*_` ")))
}

// hasID reports whether a row's key is from an id column, and not just its first cell.
func (u *Unit) hasID() bool {
	return slices.ContainsFunc(u.Children, func(cell *Unit) bool { return cell.Value == u.Key && IsIDColumn(cell.Key) })
}

// isRelabelled reports whether two rows differ only in the first cell, and have enough other cells to tell by.
func isRelabelled(old, unit *Unit) bool {
	if old.Kind != Row || old.hasID() || old.sumWithoutName() != unit.sumWithoutName() {
		return false
	}
	filled := 0
	for _, cell := range old.Children {
		if cell.Sum != 0 {
			filled++
		}
	}
	return filled > 2
}

// description is the Sum of a row's longest cell, if that is text that would tell the row from any other.
func (u *Unit) description() uint64 {
	const long = 40
	if u.Kind != Row || len(u.Children) < 2 || u.Header || u.hasID() {
		return 0
	}
	longest := slices.MaxFunc(u.Children, func(a, b *Unit) int { return len(a.Value) - len(b.Value) })
	if len(longest.Value) < long || !strings.Contains(longest.Value, " ") {
		return 0
	}
	return longest.Sum
}

// findDescribed finds the rows that are known by their descriptions, because their numbers have changed.
func (s *siblings) findDescribed() {
	type rows struct{ old, later []*Unit }
	byDescription := map[uint64]*rows{}
	for _, old := range s.old[s.start:s.oldEnd] {
		if old.description() != 0 {
			byDescription[old.description()] = &rows{}
		}
	}
	if len(byDescription) == 0 {
		return
	}
	for _, old := range s.old {
		if found := byDescription[old.description()]; found != nil {
			found.old = append(found.old, old)
		}
	}
	for _, at := range s.new {
		if found := byDescription[(*at).description()]; found != nil {
			found.later = append(found.later, *at)
		}
	}
	s.described = map[*Unit]uint64{}
	for description, found := range byDescription {
		if len(found.old) == 1 && len(found.later) == 1 && found.old[0].Key != found.later[0].Key {
			s.described[found.old[0]], s.described[found.later[0]] = description, description
		}
	}
}

// reranked finds the rows whose number has gone to a row with another's name, as when a ranking is sorted again with new figures.
func (s *siblings) reranked() map[int]bool {
	var renamed []int
	oldNames := map[uint64]bool{}
	for j := s.start; j < s.newEnd; j++ {
		if i := s.oldOf[j]; i != unmatched && s.old[i].nameAfterNumber() != (*s.new[j]).nameAfterNumber() {
			renamed = append(renamed, j)
		}
	}
	if len(renamed) == 0 {
		return nil
	}
	for _, old := range s.old {
		if name := old.nameAfterNumber(); name != 0 {
			_, seen := oldNames[name]
			oldNames[name] = !seen
		}
	}
	newNames := map[uint64]int{}
	for _, at := range s.new {
		newNames[(*at).nameAfterNumber()]++
	}
	isSole := func(row *Unit) bool { return oldNames[row.nameAfterNumber()] && newNames[row.nameAfterNumber()] == 1 }
	found := map[int]bool{}
	for _, j := range renamed {
		found[j] = isSole(s.old[s.oldOf[j]]) || isSole(*s.new[j])
	}
	return found
}

// nameAfterNumber is the Sum of a row's second cell, if that has letters and the first is the row's number.
func (u *Unit) nameAfterNumber() uint64 {
	if u.Kind != Row || len(u.Children) < 2 || u.Key == "" || u.Children[0].Value != u.Key ||
		strings.Trim(u.Key, "0123456789.") != "" || !strings.ContainsFunc(u.Children[1].Value, unicode.IsLetter) {
		return 0
	}
	return u.Children[1].Sum
}
