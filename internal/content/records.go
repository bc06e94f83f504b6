package content

import (
	"slices"
	"strings"
	"unicode"
)

// mayBeAnotherRecord reports whether two similar entries may be two things. They have different names,
// and share only short fields such as "status: ok", which any two entries may.
func (m *matcher) mayBeAnotherRecord(parent Kind, old, unit *Unit) bool {
	const distinctive = 30
	isRecord := old.Kind == Section || old.Kind == Item || old.Kind == Paragraph || old.Kind == Row || old.Kind == Map && parent.IsArray()
	if !isRecord || len(old.Children) < 2 || len(unit.Children) < 2 {
		return false
	}
	name, newName := old.Children[0], unit.Children[0]
	if !name.Kind.IsLeaf() || name.Sum == newName.Sum || name.Value == "true" || name.Value == "false" || m.isRespelled(name, newName) {
		return false
	}
	// In a table, only a code such as "INV-102" says that much. Any other first cell may have been corrected.
	if old.Kind == Row && (!old.Unique || !strings.ContainsFunc(name.Value, unicode.IsLetter) || slices.Equal(numbersIn(name), numbersIn(newName))) {
		return false
	}
	shared := map[uint64]bool{}
	unit.Walk(func(part *Unit, _ int) bool {
		shared[part.Sum] = true
		return true
	})
	onlyFields := true
	old.Walk(func(part *Unit, _ int) bool {
		if part.Kind.IsLeaf() && part != name {
			onlyFields = onlyFields && (part.Key != "" || part.Kind == Scalar) && (!shared[part.Sum] || len(part.Value) < distinctive)
		}
		return onlyFields
	})
	return onlyFields && (old.Kind != Map || m.isSoleLeaf(name))
}

// isRespelled reports whether two names have the same numbers, and most of their words in common.
func (m *matcher) isRespelled(old, name *Unit) bool {
	return slices.Equal(numbersIn(old), numbersIn(name)) && m.similarity(old, name) >= similar
}

func numbersIn(unit *Unit) []string {
	return strings.FieldsFunc(unit.Value, func(r rune) bool { return !unicode.IsDigit(r) })
}

// isSoleLeaf reports whether no other leaf of the earlier version has a leaf's key and value.
func (m *matcher) isSoleLeaf(leaf *Unit) bool {
	if m.leafCounts == nil {
		m.leafCounts = map[uint64]int{}
		m.earlier.Walk(func(unit *Unit, _ int) bool {
			m.leafCounts[unit.Sum]++
			return true
		})
	}
	return m.leafCounts[leaf.Sum] == 1
}
