package pdf

import (
	"math"
	"strings"
	"unicode"

	"bothy.example/bothy/worker/internal/layout"
)

// endOfVertical returns where the vertical text at start ends, or start+1 if there is none. Such
// text has upright glyphs, each right under the one before. Lines of horizontal text are further apart.
func endOfVertical(glyphs []glyph, start int) int {
	end, letters := start+1, 0
	isWide := func(g glyph) bool { r := first(g.text); return layout.IsUnspaced(r) || unicode.Is(unicode.Hangul, r) }
	if len(glyphs[start].text) == 1 && (end == len(glyphs) || len(glyphs[end].text) == 1) {
		return end
	}
	for ; end < len(glyphs) && isBelow(glyphs[end-1], glyphs[end]); end++ {
		if isWide(glyphs[end]) && isWide(glyphs[end-1]) {
			letters++
		}
	}
	// The end of one horizontal line can be right above the start of the next.
	if letters == 0 || end < len(glyphs) && isBeside(glyphs[end-1], glyphs[end]) && end-start == 2 {
		return start + 1
	}
	return end
}

func isBelow(a, b glyph) bool {
	s := a.style
	aside, down := math.Abs(s.along(b.x-a.x, b.y-a.y))/s.size, -s.across(b.x-a.x, b.y-a.y)/s.size
	switch {
	case s.along(b.style.cos, b.style.sin) < 0.99 || math.Abs(b.style.size-s.size) > 0.2*s.size:
		return false
	case s == b.style || unicode.IsPunct(first(a.text)) || unicode.IsPunct(first(b.text)):
		return aside < 0.7 && down > 0.3 && down < 1.8
	}
	return aside < 0.35 && down > 0.7 && down < 1.13
}

func isBeside(a, b glyph) bool {
	gap, isLevel := gapBetween(a, b)
	return isLevel && math.Abs(gap) < maxKerning
}

// verticalWord returns a column of upright glyphs as a word that is turned a quarter clockwise.
// Latin words among them really are turned so, and then share its line.
func verticalWord(glyphs []glyph, display matrix) layout.Word {
	head, tail := glyphs[0], glyphs[len(glyphs)-1]
	s := head.style
	// The origin is at the left of the baseline, and the baseline is this far above the glyph's foot.
	const descent = 0.12
	along, up := descent*s.size, (1-descent)*s.size
	w := layout.Word{Size: s.size, Width: s.size - s.across(tail.x-head.x, tail.y-head.y), Joins: true}
	var text strings.Builder
	for i, g := range glyphs {
		if i > 0 && g.space == typedSpace {
			text.WriteByte(' ')
		}
		text.WriteString(g.text)
	}
	w.Text = text.String()
	w.X, w.Y = display.apply(head.x+along*s.cos-up*s.sin, head.y+along*s.sin+up*s.cos)
	w.Angle = angle(display.apply(s.sin, -s.cos))
	return w
}
