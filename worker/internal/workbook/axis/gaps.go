package axis

import "slices"

// maxGapWork bounds the tokens that are compared to align one gap. A larger gap is paired in order, and is doubtful.
const maxGapWork = 20_000_000

// gap is the unpaired lines between two pairs. In the last gap, both versions go on with blank lines for ever.
type gap struct {
	before, after []int
	isLast        bool
}

// fillGaps pairs the lines that have no unique content, and returns the offset of the lines past the end.
func (a *aligner) fillGaps(inOrder []pair) (offset int) {
	previous := pair{-1, -1}
	for _, next := range append(slices.Clip(inOrder), pair{len(a.before), len(a.after)}) {
		g := gap{isLast: next.before == len(a.before)}
		for i := previous.before + 1; i < next.before; i++ {
			if a.to[i] == Gone {
				g.before = append(g.before, i)
			}
		}
		for i := previous.after + 1; i < next.after; i++ {
			if !a.taken[i] {
				g.after = append(g.after, i)
			}
		}
		a.fill(g)
		previous = next
	}
	end := 0
	for _, image := range a.to {
		end = max(end, image+1)
	}
	return end - len(a.to)
}

func (a *aligner) fill(g gap) {
	if len(g.before) == 0 {
		return
	}
	forward, backward := a.read(g, false), a.read(g, true)
	for k, i := range g.before {
		a.to[i] = forward[k]
		if forward[k] != backward[k] && len(a.before[i].tokens) > 0 {
			a.doubtful[i] = true
		}
	}
}

// read returns the place of each of a gap's earlier lines. Where several alignments fit equally well,
// the two directions choose opposite ones.
func (a *aligner) read(g gap, backward bool) []int {
	before, after := slices.Clone(g.before), slices.Clone(g.after)
	if g.isLast {
		if places, fits := a.withAppended(g); fits {
			return places
		}
	}
	if backward {
		slices.Reverse(before)
		slices.Reverse(after)
	}
	places := slices.Repeat([]int{Gone}, len(before))
	start, end := 0, 0
	shorter := min(len(before), len(after))
	for ; start < shorter && a.before[before[start]].sum == a.after[after[start]].sum; start++ {
		places[start] = after[start]
	}
	for ; start+end < shorter && a.before[before[len(before)-1-end]].sum == a.after[after[len(after)-1-end]].sum; end++ {
		places[len(before)-1-end] = after[len(after)-1-end]
	}
	a.alignRest(before[start:len(before)-end], after[start:len(after)-end], places[start:])
	if backward {
		slices.Reverse(places)
	}
	return places
}

// withAppended leaves the last gap's lines in place, if they were only edited a little, or cleared at the very end.
// New lines after them then fill blank ones, and shift nothing.
func (a *aligner) withAppended(g gap) (places []int, fits bool) {
	next := len(a.after)
	for k, i := range g.before {
		if k >= len(g.after) {
			places, next = append(places, next), next+1
			continue
		}
		from, to := a.before[i], a.after[g.after[k]]
		if from.sum != to.sum && len(g.before) != len(g.after) && (from.name != to.name || a.fitsBetter(from, to, g, k)) {
			return nil, false
		}
		places = append(places, g.after[k])
	}
	isTwin := func(k int) bool { return a.before[g.before[k]].sum == a.before[g.before[k-1]].sum }
	// With one of several equal lines gone, nothing shows that it was the last.
	return places, len(g.before) != len(g.after) && (len(g.after) == 0 || len(g.before) < len(g.after) || !isTwin(len(g.after)))
}

// fitsBetter reports whether a line equals the one that it would be if the gap were lined up at its end.
func (a *aligner) fitsBetter(from, to line, g gap, k int) bool {
	shift := len(g.after) - len(g.before)
	return k+shift >= 0 && a.after[g.after[k+shift]].sum == from.sum || k-shift >= 0 && k-shift < len(g.before) && a.before[g.before[k-shift]].sum == to.sum
}

// alignRest finds the cheapest edits, insertions and deletions that turn some lines into others.
func (a *aligner) alignRest(before, after, places []int) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	tokens := len(before)
	for _, i := range before {
		tokens += len(a.before[i].tokens)
	}
	if tokens*len(after) > maxGapWork {
		a.pairInOrder(before, after, places)
		return
	}
	// An edit of a whole line costs less than deleting it and inserting another.
	const wholeEdit, insertion = 100, 70
	width := len(after) + 1
	costs := make([]int32, (len(before)+1)*width)
	edit := func(i, j int) int32 {
		from, to := a.before[before[i]], a.after[after[j]]
		return costs[(i+1)*width+j+1] + int32(wholeEdit*differences(from, to)/max(len(from.tokens), len(to.tokens), 1))
	}
	for i := len(before); i >= 0; i-- {
		for j := len(after); j >= 0; j-- {
			if i == len(before) || j == len(after) {
				costs[i*width+j] = insertion * int32(len(before)-i+len(after)-j)
			} else {
				costs[i*width+j] = min(edit(i, j), insertion+costs[(i+1)*width+j], insertion+costs[i*width+j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(before) && j < len(after); {
		switch costs[i*width+j] {
		case edit(i, j):
			places[i], i, j = after[j], i+1, j+1
		case insertion + costs[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
}

// pairInOrder is for a gap that is too large to search. Its lines are doubtful unless nearly all of them fit.
func (a *aligner) pairInOrder(before, after, places []int) {
	fitting := 0
	for k := range min(len(before), len(after)) {
		places[k] = after[k]
		if from, to := a.before[before[k]], a.after[after[k]]; from.name == to.name && similarity(from, to) >= 0.5 {
			fitting++
		}
	}
	for _, i := range before {
		a.doubtful[i] = a.doubtful[i] || len(before) != len(after) || 100*fitting < 99*len(before)
	}
}
