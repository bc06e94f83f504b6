package combine

import (
	"slices"

	"bothy.example/bothy/worker/internal/workbook/axis"
)

// line is a row, a column or a sheet of the result, by its index in each version. That is axis.Gone where a version lacks it.
type line struct {
	base  int
	sides [2]int
}

func newLine() line { return line{axis.Gone, [2]int{axis.Gone, axis.Gone}} }

// weaving describes what both sides did to a list.
type weaving struct {
	// bases has, for each line of a side, its index in the base.
	bases [2][]int
	// moved has the lines of the base that a side moved.
	moved [2]map[int]bool
	// lead is the side whose order the result has.
	lead Side
	// keeps decides about a line of the base that only one side still has.
	keeps func(keeper Side, base int) bool
	// isSame reports whether two lines that the sides inserted at one place are one.
	isSame func(theirs, mine int) bool
}

// weave returns the lines of the result, and whether both sides inserted different ones at one place.
func (w weaving) weave() (lines []line, keptBoth bool) {
	other := w.lead.Other()
	inLead, inOther := indexOf(w.bases[w.lead]), indexOf(w.bases[other])
	before, after := w.extras(inLead)
	var inserted []line
	flush := func(extras []line) {
		joined, both := w.join(inserted, extras)
		lines, inserted, keptBoth = append(lines, joined...), nil, keptBoth || both
	}
	for i, base := range w.bases[w.lead] {
		l := newLine()
		if l.base, l.sides[w.lead] = base, i; base == axis.Gone {
			inserted = append(inserted, l)
			continue
		}
		flush(before[base])
		if j, found := inOther[base]; found {
			l.sides[other] = j
			lines = append(append(lines, l), after[base]...)
		} else if w.keeps(w.lead, base) {
			lines = append(lines, l)
		}
	}
	flush(before[axis.Gone])
	return lines, keptBoth
}

func indexOf(bases []int) map[int]int {
	index := make(map[int]int, len(bases))
	for i, base := range bases {
		if base != axis.Gone {
			index[base] = i
		}
	}
	return index
}

// extras returns the lines that only the other side has, by the line of the base that each run of them goes before or after.
// They stay with the line that follows them, unless that one has moved away.
func (w weaving) extras(inLead map[int]int) (before, after map[int][]line) {
	before, after = map[int][]line{}, map[int][]line{}
	other, previous := w.lead.Other(), axis.Gone
	var run []line
	for i, base := range w.bases[other] {
		if _, isShared := inLead[base]; !isShared {
			l := newLine()
			if l.base, l.sides[other] = base, i; base == axis.Gone || w.keeps(other, base) {
				run = append(run, l)
			}
			continue
		}
		if len(run) > 0 && w.moved[w.lead][base] && previous != axis.Gone {
			after[previous] = run
		} else if len(run) > 0 {
			before[base] = run
		}
		run, previous = nil, base
	}
	before[axis.Gone] = run
	return before, after
}

// join puts what the sides inserted at one place in order, theirs first, and makes one line of any that both have.
func (w weaving) join(ofLead, ofOther []line) (joined []line, keptBoth bool) {
	if len(ofLead) == 0 || len(ofOther) == 0 {
		return append(ofLead, ofOther...), false
	}
	theirs, mine := ofLead, ofOther
	if w.lead == Mine {
		theirs, mine = mine, theirs
	}
	joined = slices.Clone(theirs)
	next := 0
	for _, l := range mine {
		if next < len(theirs) && len(joined) == len(theirs) && l.base == axis.Gone && theirs[next].base == axis.Gone && w.isSame(theirs[next].sides[Theirs], l.sides[Mine]) {
			joined[next].sides[Mine] = l.sides[Mine]
			next++
		} else {
			joined = append(joined, l)
		}
	}
	return joined, next < len(theirs) && len(joined) > len(theirs)
}

// orders returns the lines of the base that both sides still have, in each side's order.
func (w weaving) orders() (orders [2][]int) {
	for _, side := range both() {
		inOther := indexOf(w.bases[side.Other()])
		orders[side] = slices.DeleteFunc(slices.Clone(w.bases[side]), func(base int) bool {
			_, isShared := inOther[base]
			return !isShared
		})
	}
	return orders
}

// chooseLead takes the order of the side that changed it, and asks if both did.
func (m *merger) chooseLead(w weaving, within string) Side {
	orders := w.orders()
	switch {
	case slices.IsSorted(orders[Mine]) || slices.Equal(orders[Theirs], orders[Mine]):
		return Theirs
	case slices.IsSorted(orders[Theirs]):
		m.carried(Mine, "%s", within)
		return Mine
	}
	return m.ask(bothEdited, place(within, "", [2]string{"changed", "changed in another way"}))
}
