package linediff

import (
	"slices"
	"sort"
)

const (
	// maxDistance is how many edits one search follows from each end before it settles for a guess.
	maxDistance = 512
	// The work limit, in comparisons. What is left when it runs out counts as changed.
	baseWork    = 50_000_000
	workPerLine = 16
)

// box is the part of the problem that compares x[x0:x1] with y[y0:y1].
type box struct{ x0, x1, y0, y1 int }

// search is Myers's algorithm in linear space.
type search struct {
	x, y  []int32
	match func(i, j int)
	work  int
	// The furthest x reached on each diagonal, from the start and from the end of a box.
	forward, backward [2*maxDistance + 3]int
}

// commonSubsequence calls match for each pair of a common subsequence of x and y, whose values are below symbols.
func commonSubsequence(x, y []int32, symbols int, match func(i, j int)) {
	s := &search{x: x, y: y, match: match, work: baseWork + workPerLine*(len(x)+len(y))}
	rest := box{0, len(x), 0, len(y)}
	// Files too far apart for an exact search are cut at lines that each has once.
	if len(x)+len(y) > 2*maxDistance {
		if _, _, exact := s.middle(rest); !exact {
			for _, at := range anchors(x, y, symbols) {
				s.compare(box{rest.x0, at.x, rest.y0, at.y})
				match(at.x, at.y)
				rest.x0, rest.y0 = at.x+1, at.y+1
			}
		}
	}
	s.compare(rest)
}

func (s *search) compare(b box) {
	for {
		for b.x0 < b.x1 && b.y0 < b.y1 && s.x[b.x0] == s.y[b.y0] {
			s.match(b.x0, b.y0)
			b.x0, b.y0 = b.x0+1, b.y0+1
		}
		for b.x0 < b.x1 && b.y0 < b.y1 && s.x[b.x1-1] == s.y[b.y1-1] {
			b.x1, b.y1 = b.x1-1, b.y1-1
			s.match(b.x1, b.y1)
		}
		if b.x0 == b.x1 || b.y0 == b.y1 || s.work <= 0 {
			return
		}
		x, y, _ := s.middle(b)
		s.compare(box{b.x0, x, b.y0, y})
		b.x0, b.y0 = x, y
	}
}

// middle finds a point halfway along a shortest edit path, by searching from both ends until
// the searches meet. If that costs too much, it returns the furthest point reached from the start.
// Diagonal k holds the points with x-y = k, counted from the corner that a search starts in.
func (s *search) middle(b box) (midX, midY int, exact bool) {
	const zero = maxDistance + 1
	x, y := s.x[b.x0:b.x1], s.y[b.y0:b.y1]
	n, m := len(x), len(y)
	delta := n - m
	bestX, bestY := 0, 0
	for d := 0; d <= maxDistance && (d < 2 || s.work > 0); d++ {
		low, high := diagonals(d, n, m)
		for k := high; k >= low; k -= 2 {
			start := step(s.forward[:], zero, k, d, n, m)
			i := start
			for i < n && i-k < m && x[i] == y[i-k] {
				i++
			}
			s.forward[zero+k] = i
			s.work -= 1 + i - start
			if other := delta - k; delta%2 != 0 && -d < other && other < d && i+s.backward[zero+other] >= n {
				return b.x0 + i, b.y0 + i - k, true
			}
			if 2*i-k > bestX+bestY {
				bestX, bestY = i, i-k
			}
		}
		for k := low; k <= high; k += 2 {
			start := step(s.backward[:], zero, k, d, n, m)
			i := start
			for i < n && i-k < m && x[n-1-i] == y[m-1-i+k] {
				i++
			}
			s.backward[zero+k] = i
			s.work -= 1 + i - start
			if other := delta - k; delta%2 == 0 && -d <= other && other <= d && i+s.forward[zero+other] >= n {
				return b.x1 - i, b.y1 - i + k, true
			}
		}
	}
	return b.x0 + bestX, b.y0 + bestY, false
}

// diagonals returns the outermost diagonals that d edits reach in a box of n by m.
func diagonals(d, n, m int) (low, high int) {
	low, high = max(-d, -m), min(d, n)
	return low + (low+d)&1, high - (high+d)&1
}

// step returns the furthest x on diagonal k that one more edit reaches.
func step(furthest []int, zero, k, d, n, m int) int {
	x := 0
	if k > -d && k > -m {
		x = furthest[zero+k-1] + 1
	}
	if k < d && k < n {
		x = max(x, furthest[zero+k+1])
	}
	return min(x, n, m+k)
}

type point struct{ x, y int }

// anchors returns the longest run, in order on both sides, of the values that each side has exactly once.
func anchors(x, y []int32, symbols int) []point {
	inX, inY := onlyPlaces(x, symbols), onlyPlaces(y, symbols)
	var ends []int32 // ends[n] is where in x the best run of n+1 anchors ends
	previous := make([]int32, len(x))
	for i, value := range x {
		if inX[value] <= 0 || inY[value] <= 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return inY[x[ends[n]]] > inY[value] })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = int32(i)
	}
	if len(ends) == 0 {
		return nil
	}
	run := make([]point, 0, len(ends))
	for i := ends[len(ends)-1]; len(run) < len(ends); i = previous[i] {
		run = append(run, point{int(i), int(inY[x[i]]) - 1})
	}
	slices.Reverse(run)
	return run
}

// onlyPlaces gives each value's place, counted from 1; it is 0 for an absent value and -1 for a repeated one.
func onlyPlaces(values []int32, symbols int) []int32 {
	places := make([]int32, symbols)
	for i, value := range values {
		if places[value] == 0 {
			places[value] = int32(i + 1)
		} else {
			places[value] = -1
		}
	}
	return places
}
