package merge

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"bothy.example/bothy/internal/content/format"
)

// Choices say, by the ids of places, whether to take mine there. Otherwise theirs stays.
type Choices map[string]bool

// IDs names the places of a conflict, and returns nil if choices cannot settle it. A name depends on the texts, so that a
// choice never applies to words which the chooser has not seen, and not on the line, which others' edits move.
func (r Result) IDs() []string {
	if !r.separate {
		return nil
	}
	twins, passed := map[Place]int{}, map[Place]int{}
	for _, place := range r.Places {
		if max(len(place.Mine), len(place.Theirs)) > MaxPlaceText {
			return nil
		}
		place.Line = 0
		twins[place]++
	}
	ids := make([]string, len(r.Places))
	for i, place := range r.Places {
		place.Line = 0
		// If one of several equal places comes or goes, the order no longer tells which is which.
		sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%d/%d", place.Within, place.Base, place.Mine, place.Theirs, passed[place], twins[place]))
		ids[i] = hex.EncodeToString(sum[:6])
		passed[place]++
	}
	return ids
}

// sidesAt reports false unless each place of a conflict has a choice.
func (c Choices) sidesAt(conflict Result) (takeMine []bool, ok bool) {
	if len(c) < len(conflict.Places) {
		return nil, false
	}
	for _, id := range conflict.IDs() {
		side, chosen := c[id]
		if !chosen {
			return nil, false
		}
		takeMine = append(takeMine, side)
	}
	return takeMine, len(takeMine) > 0
}

// span is a place's bytes in a Result's Theirs, and the lines that mine has instead.
type span struct {
	start, end int
	mine       [][]byte
}

// settleLines applies the choices to a conflict whose places are runs of lines.
func (c Choices) settleLines(conflict Result) (settled []byte, ok bool) {
	takeMine, ok := c.sidesAt(conflict)
	if !ok || conflict.spans == nil {
		return nil, false
	}
	at := 0
	for i, place := range conflict.spans {
		if takeMine[i] {
			settled, at = appendLines(append(settled, conflict.Theirs[at:place.start]...), place.mine), place.end
		}
	}
	return append(settled, conflict.Theirs[at:]...), true
}

// isBroken reports whether lines from two sound files make one that is not.
func isBroken(path string, all sides, merged []byte) bool {
	parses := func(text []byte) bool {
		_, err := format.Of(path).Parse(string(text), nil)
		return err == nil
	}
	return format.Of(path) != format.Lines && !parses(merged) && parses(all.theirs) && parses(all.mine) ||
		breaksJSON(all, merged) || mixesEncodings(all, merged) || hasKeys(path, all.base) && repeatsKey(merged, all.theirs, all.mine)
}
