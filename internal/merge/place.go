package merge

import (
	"slices"
	"strings"
)

const (
	// MaxPlacesShown is how many of a file's conflicts a reply describes.
	MaxPlacesShown = 20
	// MaxPlaceText is how many bytes of each side it shows.
	MaxPlaceText = 4 << 10
)

// Place is a sentence, cell, value or run of lines that is in conflict.
type Place struct {
	// Line is the place's line in theirs.
	Line int
	// Within names the headings, keys, row and column that lead to it.
	Within             string
	Base, Mine, Theirs string
}

// IsAmong reports whether earlier has a place, which is one of all. Someone may have renamed
// its heading since, so its surroundings count only where they tell equal texts apart.
func (place Place) IsAmong(earlier, all []Place) bool {
	hasTwin := slices.ContainsFunc(all, func(other Place) bool { return other != place && sameTexts(other, place) })
	return slices.ContainsFunc(earlier, func(other Place) bool {
		return sameTexts(other, place) && (!hasTwin || other.Within == place.Within)
	})
}

// sameTexts ignores spacing, since whoever re-wraps a paragraph has not written its sentences.
func sameTexts(a, b Place) bool {
	return a.Mine == b.Mine && slices.Equal(strings.Fields(a.Theirs), strings.Fields(b.Theirs))
}
