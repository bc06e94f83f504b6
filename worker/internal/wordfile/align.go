package wordfile

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/linediff"
)

// glyphs is a text cut into single characters and objects.
type glyphs struct {
	visible []piece
	// hidden has the marks and glue before each visible piece, and at the end.
	hidden [][]piece
}

func glyphsOf(pieces []piece) glyphs {
	size := 0
	for _, each := range pieces {
		size += len(each.text)
	}
	g := glyphs{make([]piece, 0, size), make([][]piece, 1, size+1)}
	for _, each := range pieces {
		if !each.isVisible() {
			g.hidden[len(g.visible)] = append(g.hidden[len(g.visible)], each)
			continue
		}
		for rest := each.text; rest != ""; rest = rest[len(each.text):] {
			if each.kind == letters {
				_, length := utf8.DecodeRuneInString(rest)
				each.text = rest[:length]
			}
			g.visible, g.hidden = append(g.visible, each), append(g.hidden, nil)
		}
	}
	return g
}

// alignment links the characters of one text with those of another, word by word.
type alignment struct {
	// same has each character's index in the other text, or -1 if its word is not there.
	same []int
	// hunks are the stretches that differ, in characters.
	hunks []linediff.Hunk
}

// wordsOf returns the words of a text and where each starts, and then where the last ends.
func wordsOf(text []piece) (words [][]byte, starts []int) {
	inWord := false
	for i, each := range text {
		r, _ := utf8.DecodeRuneInString(each.text)
		joins := each.kind == letters && (unicode.IsLetter(r) || unicode.IsNumber(r)) && !content.IsUnspaced(r)
		isAccent := unicode.IsMark(r) && i > 0
		if !isAccent && (!joins || !inWord) {
			words, starts = append(words, nil), append(starts, i)
		}
		inWord = joins || isAccent && inWord
		words[len(words)-1] = append(words[len(words)-1], each.text...)
	}
	return words, append(starts, len(text))
}

func align(a, b []piece) alignment {
	first, firstStarts := wordsOf(a)
	second, secondStarts := wordsOf(b)
	found := alignment{same: slices.Repeat([]int{-1}, len(a))}
	for _, hunk := range linediff.Diff(first, second) {
		found.hunks = append(found.hunks, linediff.Hunk{AStart: firstStarts[hunk.AStart], AEnd: firstStarts[hunk.AEnd], BStart: secondStarts[hunk.BStart], BEnd: secondStarts[hunk.BEnd]})
	}
	i, j := 0, 0
	for _, hunk := range append(slices.Clip(found.hunks), linediff.Hunk{AStart: len(a)}) {
		for ; i < hunk.AStart && j < len(b); i, j = i+1, j+1 {
			found.same[i] = j
		}
		i, j = hunk.AEnd, hunk.BEnd
	}
	return found
}

// standIns is like same, but gives a new character the one whose format it would have if it had been typed there.
func (a alignment) standIns(other []piece) []int {
	found := slices.Clone(a.same)
	for _, hunk := range a.hunks {
		first, last := hunk.BStart, hunk.BEnd-1
		if last < first {
			first, last = max(last, 0), min(first, len(other)-1)
		}
		if last < first || other[first].format.print() != other[last].format.print() {
			continue
		}
		for i := hunk.AStart; i < hunk.AEnd; i++ {
			found[i] = first
		}
	}
	return found
}

// gapsIn returns, for each place between two characters, the same place in the other text. What
// starts in a stretch that differs goes to the start of that stretch, and what ends in it to its end.
func (a alignment) gapsIn(length int) (starts, ends []int) {
	starts, ends = make([]int, len(a.same)+1), make([]int, len(a.same)+1)
	starts[len(a.same)] = length
	for i, j := range a.same {
		starts[i], ends[i+1] = j, j+1
	}
	for _, hunk := range a.hunks {
		for i := hunk.AStart; i < hunk.AEnd; i++ {
			starts[i], ends[i+1] = hunk.BStart, hunk.BEnd
		}
	}
	return starts, ends
}
