package tree

import (
	"slices"
	"strings"
	"unicode"

	"bothy.example/bothy/internal/content"
)

// rewrapped returns an edited sentence with the line breaks that the other side gave its unchanged start and end.
func rewrapped(base, edited, wrapped *content.Unit) *content.Unit {
	if edited.Kind != content.Sentence || wrapped.Text == base.Text || wrapped.Sum != base.Sum || edited.OwnLine {
		return edited
	}
	old, pieces, wanted := wordsAndGaps(base.Text), wordsAndGaps(edited.Text), wordsAndGaps(wrapped.Text)
	if !slices.Equal(strings.Fields(base.Text), strings.Fields(wrapped.Text)) || len(old) != len(wanted) {
		return edited
	}
	// A gap is taken only between two unchanged words, since a new word at the start of a line could read as markup.
	shortest, start, end := min(len(old), len(pieces)), 0, 0
	for start < shortest && old[start] == pieces[start] {
		start++
	}
	for start+end < shortest && old[len(old)-1-end] == pieces[len(pieces)-1-end] {
		end++
	}
	copy(pieces, wanted[:max(start-1, 0)])
	copy(pieces[len(pieces)-end:], wanted[len(wanted)-end:])
	result := *edited
	result.Text = strings.Join(pieces, "")
	return &result
}

// wordsAndGaps splits text where it changes between white space and other characters.
func wordsAndGaps(text string) (pieces []string) {
	start, inGap := 0, false
	for i, r := range text {
		if unicode.IsSpace(r) != inGap {
			pieces, start, inGap = append(pieces, text[start:i]), i, !inGap
		}
	}
	return append(pieces, text[start:])
}
