// Package numbering computes list and heading numbers, which word processors
// show but do not store, and which people cite: "see clause 4.2".
package numbering

import (
	"cmp"
	"strconv"
	"strings"
)

// Levels is how deep a list goes.
const Levels = 9

// Level describes one level of a list.
type Level struct {
	Style Style
	Start int
	// Template holds %1 to %9 for the counters of the levels, as in "%1.%2.".
	Template string
	// Legal writes the counters of all levels in Arabic numerals.
	Legal bool
	// RestartedBy, if set, is how many levels from the top restart this one. Otherwise all above it do.
	RestartedBy *int
}

// List counts its items.
type List struct {
	Levels [Levels]Level
	// latest holds each level's latest number, and next its next one. Both are nil until the level
	// has an item, and again once a higher level restarts it.
	latest, next [Levels]*int
}

// Next counts an item and returns its marker. Levels count from 0.
func (l *List) Next(level int) string { return l.count(&l.Levels, level) }

// Restart makes number the number of the next item at a level.
func (l *List) Restart(level, number int) {
	if 0 <= level && level < Levels {
		l.latest[level], l.next[level] = nil, &number
	}
}

func (l *List) count(levels *[Levels]Level, level int) string {
	level = min(max(level, 0), Levels-1)
	for i := range level + 1 {
		if i == level || l.latest[i] == nil { // A level that was skipped counts as having one item.
			l.latest[i] = cmp.Or(l.next[i], new(levels[i].Start))
			l.next[i] = new(*l.latest[i] + 1)
		}
	}
	for below := level + 1; below < Levels; below++ {
		if limit := levels[below].RestartedBy; limit == nil || level < *limit {
			l.latest[below], l.next[below] = nil, nil
		}
	}
	if levels[level].Style == Bullet {
		return "-"
	}
	marker := levels[level].Template
	marker = strings.ToValidUTF8(marker[:min(len(marker), 100)], "")
	for i, counted := range levels[:level+1] {
		style := counted.Style
		if levels[level].Legal && style != PaddedDecimal && style != None {
			style = Decimal
		}
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), style.format(*l.latest[i]))
	}
	return marker
}

// Override is one of the ways in which a Word document uses a list. All of them share the list's counters.
type Override struct {
	List *List
	// Levels replace the list's levels, and Starts the numbers that they start at.
	Levels map[int]Level
	Starts map[int]int
	used   [Levels]bool
}

// Level returns a level as it is after the override.
func (o *Override) Level(index int) Level {
	index = min(max(index, 0), Levels-1)
	level, ok := o.Levels[index]
	if !ok {
		level = o.List.Levels[index]
	}
	if start, ok := o.Starts[index]; ok {
		level.Start = start
	}
	return level
}

// Next counts an item and returns its marker. A level with a start of its own restarts when the
// override is first used at it.
func (o *Override) Next(level int) string {
	var levels [Levels]Level
	for i := range levels {
		levels[i] = o.Level(i)
		if start, ok := o.Starts[i]; ok && !o.used[i] && (i == level || i < level && o.List.latest[i] == nil) {
			o.List.Restart(i, start)
			o.used[i] = true
		}
	}
	return o.List.count(&levels, level)
}

// Reset forgets the items so far, since a document's body, notes and headers are numbered apart.
func (o *Override) Reset() {
	o.used = [Levels]bool{}
	*o.List = List{Levels: o.List.Levels}
}
