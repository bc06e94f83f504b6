package axis

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// Token is what one cell holds.
type Token struct {
	Hash uint64
	Kind TokenKind
}

// TokenKind says how well a token identifies its line.
type TokenKind uint8

// A formula's references change as lines move, so its token is only its shape.
const (
	Shape TokenKind = iota
	Number
	Text
)

// Line is the tokens of a row or a column, in any order but for the first, which often names the line.
type Line []Token

// Alignment says what became of each line of an earlier version.
type Alignment struct {
	*Map
	// Moved holds the lines that left their order.
	Moved map[int]bool
	// Doubtful holds the lines that could as well have gone to another place.
	Doubtful map[int]bool
	// Rewritten holds the lines that kept so little that they may have been replaced by others.
	Rewritten map[int]bool
}

// These count one insertion or deletion, and one moved column, as so many edited cells.
const structureCost, columnMoveCost = 1, 2

// clearGain is how many edits a shift must explain if no line with a name of its own shows it, since repeated values fit a shift by chance.
const clearGain = 5

// Direction says whether lines are rows, which are often records and often sorted, or columns.
type Direction bool

// The directions.
const (
	Rows    Direction = false
	Columns Direction = true
)

type pair struct{ before, after int }

type aligner struct {
	before, after []line
	to            []int
	// taken marks the later lines that are in to.
	taken []bool
	// suspected holds pairs for which there is some evidence. If one is not used, its line is doubtful.
	suspected []pair
	doubtful  map[int]bool
}

// Align pairs the lines of two versions. A cell's edit is the default: lines shift only where their content shows it.
func Align(before, after []Line, d Direction) Alignment {
	a := aligner{before: prepare(before), after: prepare(after), doubtful: map[int]bool{}}
	a.to, a.taken = slices.Repeat([]int{Gone}, len(before)), make([]bool, len(after))
	a.pairEqualLines()
	a.pairByVotes()
	inOrder, moved := a.separateMoves()
	offset := a.fillGaps(inOrder)
	cost := a.costOf(a.to, offset) + structureCost*len(moved)
	if d == Columns {
		cost += (columnMoveCost - structureCost) * len(moved)
	}
	if inPlace := a.costInPlace(); cost >= inPlace || inPlace-cost < clearGain && !a.movesANamedLine() {
		a.stayInPlace(cost <= inPlace)
		offset, moved = 0, nil
	}
	for _, p := range a.suspected {
		a.doubtful[p.before] = a.doubtful[p.before] || a.to[p.before] != p.after
	}
	maps.DeleteFunc(a.doubtful, func(_ int, is bool) bool { return !is })
	return Alignment{Map: NewMap(a.to, offset), Moved: moved, Doubtful: a.doubtful, Rewritten: a.rewritten(d)}
}

func (a *aligner) link(p pair) { a.to[p.before], a.taken[p.after] = p.after, true }

// occurrence is where a hash is in each version, or repeated.
type occurrence [2]int32

const repeated = -1

// note counts lines from 1, so that the zero value means nowhere.
func (o occurrence) note(version, line int) occurrence {
	if o[version] == 0 || o[version] == int32(line+1) {
		o[version] = int32(line + 1)
	} else {
		o[version] = repeated
	}
	return o
}

func (o occurrence) only() (pair, bool) {
	return pair{int(o[0] - 1), int(o[1] - 1)}, o[0] > 0 && o[1] > 0
}

func (a *aligner) pairEqualLines() {
	seen := map[uint64]occurrence{}
	for version, lines := range [][]line{a.before, a.after} {
		for i, l := range lines {
			if l.values > 0 {
				seen[l.sum] = seen[l.sum].note(version, i)
			}
		}
	}
	for _, l := range a.before {
		if p, unique := seen[l.sum].only(); unique && l.values > 0 {
			// A number or two may be equal by chance.
			if a.link(p); l.name.Kind == Text || l.values > 2 {
				a.suspected = append(a.suspected, p)
			}
		}
	}
}

// pairByVotes pairs edited lines by the values that no other unpaired line has.
func (a *aligner) pairByVotes() {
	seen := map[uint64]occurrence{}
	for version, lines := range [][]line{a.before, a.after} {
		for i, l := range lines {
			if version == 0 && a.to[i] != Gone || version == 1 && a.taken[i] {
				continue
			}
			for _, token := range l.tokens {
				if token.Kind != Shape {
					seen[token.Hash] = seen[token.Hash].note(version, i)
				}
			}
		}
	}
	votes := a.countVotes(seen)
	candidates := slices.SortedFunc(maps.Keys(votes), func(p, q pair) int {
		return cmp.Or(votes[q]-votes[p], distance(p)-distance(q), p.before-q.before, p.after-q.after)
	})
	for _, p := range candidates {
		from, to := a.before[p.before], a.after[p.after]
		if a.to[p.before] == Gone && !a.taken[p.after] && (a.shareName(p) || similarity(from, to) >= 0.5) {
			a.link(p)
		}
	}
}

func (a *aligner) countVotes(seen map[uint64]occurrence) map[pair]int {
	votes := map[pair]int{}
	for i, l := range a.before {
		if a.to[i] != Gone {
			continue
		}
		for _, token := range l.tokens {
			p, unique := seen[token.Hash].only()
			if !unique || token.Kind == Shape {
				continue
			}
			votes[p] += 2 * int(token.Kind)
			if token == l.name {
				votes[p]++
			}
			if token == l.name && a.shareName(p) {
				votes[p] += 2 * int(Text-token.Kind)
			}
			if token == l.name && (a.shareName(p) || p.before != p.after && l.values > 2 && a.after[p.after].name == token) {
				a.suspected = append(a.suspected, p)
			}
		}
	}
	return votes
}

// shareName reports whether two lines start with one text, or with one id. A number that stayed in its place may only count the lines.
func (a *aligner) shareName(p pair) bool {
	from, to := a.before[p.before], a.after[p.after]
	return from.name == to.name && (from.name.Kind == Text || from.hasText && p.before != p.after)
}

func distance(p pair) int { return max(p.before-p.after, p.after-p.before) }

// separateMoves finds the most pairs that keep their order. Of the others, it believes those that share several values.
func (a *aligner) separateMoves() (inOrder []pair, moved map[int]bool) {
	var pairs []pair
	for before, after := range a.to {
		if after != Gone {
			pairs = append(pairs, pair{before, after})
		}
	}
	inOrder = longestRising(pairs)
	moved = map[int]bool{}
	rest := inOrder
	for _, p := range pairs {
		from, to := a.before[p.before], a.after[p.after]
		switch {
		case len(rest) > 0 && rest[0] == p:
			rest = rest[1:]
		case shared(from, to) >= 2 && similarity(from, to) >= 0.5 && (from.name == to.name || from.name.Kind != Text):
			moved[p.before] = true
		default:
			a.to[p.before], a.taken[p.after] = Gone, false
			if from.hasText || shared(from, to) > 2 {
				a.suspected = append(a.suspected, p)
			}
		}
	}
	return inOrder, moved
}

func longestRising(pairs []pair) []pair {
	var tails []int
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(tails), func(k int) bool { return pairs[tails[k]].after > p.after })
		previous[i] = Gone
		if length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		} else {
			tails[length] = i
		}
	}
	rising := make([]pair, len(tails))
	for k := len(tails) - 1; k >= 0; k-- {
		rising[k] = pairs[tails[k]]
		if k > 0 {
			tails[k-1] = previous[tails[k]]
		}
	}
	return rising
}
