package search

import (
	"math"
	"regexp/syntax"
	"unicode/utf8"
)

// byteRun describes a number of consecutive bytes from one set, such as the six digits
// in every match of \d{6}. The zero value matches everywhere.
type byteRun struct {
	set    [256]bool
	length int
}

// runIn returns the rarest byteRun that every match of an expression must contain.
func runIn(tree *syntax.Regexp) (run byteRun) {
	switch tree.Op {
	case syntax.OpCharClass:
		run.length = 1
		for i := 0; i < len(tree.Rune); i += 2 {
			for r := tree.Rune[i]; r <= min(tree.Rune[i+1], utf8.RuneSelf-1); r++ {
				run.set[r] = true
			}
			for b := utf8.RuneSelf; tree.Rune[i+1] >= utf8.RuneSelf && b < len(run.set); b++ {
				run.set[b] = true
			}
		}
	case syntax.OpCapture, syntax.OpPlus:
		run = runIn(tree.Sub[0])
	case syntax.OpRepeat:
		run = runIn(tree.Sub[0])
		if tree.Min == 0 || tree.Sub[0].Op == syntax.OpCharClass {
			run.length = tree.Min
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if own := runIn(part); own.rarity() > run.rarity() {
				run = own
			}
		}
	}
	return run
}

func (r *byteRun) rarity() float64 {
	size := 1.0
	for _, in := range r.set[:utf8.RuneSelf] {
		if in {
			size++
		}
	}
	return float64(r.length) * math.Log(utf8.RuneSelf/size)
}

// next returns where the first run at or after an offset starts, or the length of text if there is none.
func (r *byteRun) next(text []byte, from int) int {
	for i := from + r.length - 1; i < len(text); i-- {
		if i < from {
			return from
		}
		if !r.set[text[i]] {
			from = i + 1
			i = i + 1 + r.length
		}
	}
	return len(text)
}
