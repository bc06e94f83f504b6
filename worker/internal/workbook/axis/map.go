// Package axis works out which rows, or which columns, two versions of a sheet share. It calls either a line, and counts from 0.
package axis

import (
	"math"
	"slices"
)

// Gone is the place of a line that a version lacks.
const Gone = -1

// Map says where each line of one version is in another. A nil Map leaves every line in its place.
type Map struct {
	to []int
	// offset moves the lines past the end of to.
	offset int
	// images lists the places of the surviving lines, in rising order.
	images []int
	// survivors counts the surviving lines before each line.
	survivors []int
	// lowest and highest are segment trees over to, for a Map that changes the order of lines.
	lowest, highest []int
}

// NewMap returns the Map that sends line i to to[i], and later lines to their own number plus offset.
func NewMap(to []int, offset int) *Map {
	m := &Map{to: to, offset: offset, survivors: make([]int, len(to)+1)}
	isIdentity := offset == 0
	for i, image := range to {
		isIdentity = isIdentity && image == i
		if image != Gone {
			m.images = append(m.images, image)
		}
		m.survivors[i+1] = len(m.images)
	}
	if isIdentity {
		return nil
	}
	if !slices.IsSorted(m.images) {
		slices.Sort(m.images)
		m.plantTrees()
	}
	return m
}

func (m *Map) plantTrees() {
	n := len(m.to)
	m.lowest, m.highest = make([]int, 2*n), make([]int, 2*n)
	for i, image := range m.to {
		m.lowest[n+i], m.highest[n+i] = image, image
		if image == Gone {
			m.lowest[n+i] = math.MaxInt
		}
	}
	for i := n - 1; i > 0; i-- {
		m.lowest[i], m.highest[i] = min(m.lowest[2*i], m.lowest[2*i+1]), max(m.highest[2*i], m.highest[2*i+1])
	}
}

// At returns a line's place, or Gone.
func (m *Map) At(line int) int {
	switch {
	case m == nil:
		return line
	case line < len(m.to):
		return m.to[line]
	}
	return line + m.offset
}

// Near returns the place of something that floats over a line, such as a chart. It follows insertions and deletions, but not a sort.
func (m *Map) Near(line int) int {
	if m == nil {
		return line
	} else if line < len(m.to) && m.survivors[line] < len(m.images) {
		return m.images[m.survivors[line]]
	}
	return max(line, len(m.to)) + m.offset
}

// Span returns the place of a run of lines, which is Gone if all of them are. It grows by lines that were inserted
// within it. It is not whole if lines have moved into it or out of it, and then stays where it was.
func (m *Map) Span(first, last int) (newFirst, newLast int, whole bool) {
	if m == nil {
		return first, last, true
	} else if first >= len(m.to) {
		return first + m.offset, last + m.offset, true
	}
	end := min(last+1, len(m.to))
	from, to := m.survivors[first], m.survivors[end]
	switch {
	case from == to && last < len(m.to):
		return Gone, Gone, true
	case from == to:
		return len(m.to) + m.offset, last + m.offset, true
	}
	newFirst, newLast, whole = m.images[from], m.images[to-1], true
	if m.lowest != nil {
		lowest, highest := m.bounds(first, end)
		at, _ := slices.BinarySearch(m.images, lowest)
		if whole = m.images[at+to-from-1] == highest && (last < len(m.to) || at == from); whole {
			newFirst, newLast = lowest, highest
		}
	}
	if last >= len(m.to) {
		newLast = last + m.offset
	}
	return newFirst, newLast, whole
}

func (m *Map) bounds(first, end int) (lowest, highest int) {
	lowest = math.MaxInt
	for left, right := first+len(m.to), end+len(m.to); left < right; left, right = (left+1)/2, right/2 {
		if left%2 == 1 {
			lowest, highest = min(lowest, m.lowest[left]), max(highest, m.highest[left])
		}
		if right%2 == 1 {
			lowest, highest = min(lowest, m.lowest[right-1]), max(highest, m.highest[right-1])
		}
	}
	return lowest, highest
}

// Reorders reports whether any lines change their order.
func (m *Map) Reorders() bool { return m != nil && m.lowest != nil }

// Len is the number of lines after which the Map only adds an offset.
func (m *Map) Len() int {
	if m == nil {
		return 0
	}
	return len(m.to)
}

// Inverse returns the Map that leads back.
func (m *Map) Inverse() *Map {
	if m == nil {
		return nil
	}
	from := slices.Repeat([]int{Gone}, len(m.to)+m.offset)
	for line, image := range m.to {
		if image != Gone {
			from[image] = line
		}
	}
	return NewMap(from, -m.offset)
}
