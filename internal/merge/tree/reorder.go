package tree

import (
	"slices"
	"sort"
)

// undoneOrder is for an order that a run changed and that others have changed again. A few moves
// are made again in the old order. A sort has given everything its place, so its order stands.
func undoneOrder[T comparable](base, theirs, mine []T) []T {
	const fewestSorted = 3
	unmoved := inOrderOf(base, theirs)
	if moved := len(theirs) - len(unmoved); moved >= fewestSorted && 3*moved >= len(theirs) {
		return theirs
	}
	followers := map[T][]T{}
	var order []T
	var anchor *T
	for i, thing := range theirs {
		switch {
		case unmoved[thing]:
			anchor = &theirs[i]
		case anchor == nil:
			order = append(order, thing)
		default:
			followers[*anchor] = append(followers[*anchor], thing)
		}
	}
	for _, thing := range mine {
		if unmoved[thing] {
			order = append(append(order, thing), followers[thing]...)
		}
	}
	return order
}

// inOrderOf returns a largest set of things that stand in the same order in two arrangements.
func inOrderOf[T comparable](first, second []T) map[T]bool {
	position := make(map[T]int, len(first))
	for i, thing := range first {
		position[thing] = i
	}
	// ends[n] is the index in second at which the best run of n+1 things ends.
	var ends []int
	previous := slices.Repeat([]int{-1}, len(second))
	for i, thing := range second {
		length := sort.Search(len(ends), func(n int) bool { return position[second[ends[n]]] > position[thing] })
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	found := make(map[T]bool, len(ends))
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		found[second[i]] = true
	}
	return found
}
