// Package numbering computes list and heading numbers, which word processors
// show but do not store, and which people cite: "see clause 4.2".
package numbering

import (
	"strconv"
	"strings"
)

// Levels is how deep a list goes.
const Levels = 9

// Style is how a level's counter is written.
type Style int

// Styles not named here are written as Decimal.
const (
	Decimal Style = iota
	PaddedDecimal
	LowerLetter
	UpperLetter
	LowerRoman
	UpperRoman
	Bullet
	None
)

// Level describes one level of a list.
type Level struct {
	Style Style
	Start int
	// Template holds %1 to %9 for the counters of the levels, as in "%1.%2.".
	Template string
}

// List counts its items.
type List struct {
	Levels [Levels]Level
	// counts holds how many items each level has had since the last item at a higher level.
	counts [Levels]int
}

// Next counts an item and returns its marker. Levels count from 0.
func (l *List) Next(level int) string {
	level = min(max(level, 0), Levels-1)
	for above := range level {
		l.counts[above] = max(l.counts[above], 1)
	}
	l.counts[level]++
	clear(l.counts[level+1:])
	if l.Levels[level].Style == Bullet {
		return "-"
	}
	marker := l.Levels[level].Template
	marker = marker[:min(len(marker), 100)]
	for i, counted := range l.Levels[:level+1] {
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), counted.Style.format(counted.Start+l.counts[i]-1))
	}
	return marker
}

// Restart makes number the number of the next item at a level.
func (l *List) Restart(level, number int) {
	if 0 <= level && level < Levels {
		l.counts[level] = number - l.Levels[level].Start
	}
}

func (s Style) format(n int) string {
	switch {
	case s == Bullet, s == None:
		return ""
	case s == Decimal, n < 1, n > 3999:
		return strconv.Itoa(n)
	case s == PaddedDecimal:
		return strconv.Itoa(n/10) + strconv.Itoa(n%10)
	case s == LowerLetter:
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case s == UpperLetter:
		return strings.ToUpper(LowerLetter.format(n))
	case s == LowerRoman:
		return strings.ToLower(UpperRoman.format(n))
	}
	var roman strings.Builder
	numerals := []string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"}
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		roman.WriteString(strings.Repeat(numerals[i], n/value))
		n %= value
	}
	return roman.String()
}

// Symbol reads the "1", "a", "A", "i" or "I" by which HTML and OpenDocument name a style.
func Symbol(symbol string) Style {
	switch symbol {
	case "a":
		return LowerLetter
	case "A":
		return UpperLetter
	case "i":
		return LowerRoman
	case "I":
		return UpperRoman
	}
	return Decimal
}
