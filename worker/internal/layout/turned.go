package layout

import (
	"cmp"
	"math"
	"slices"
)

// standHeadersUp moves column headings that are turned on their side into the frame of their table,
// so that they head their columns.
func standHeadersUp(frames []frame) []frame {
	const maxHeaderWords = 300
	for i := len(frames) - 1; i > 0; i-- {
		upright, turned := &frames[0], frames[i]
		if len(turned.words) > maxHeaderWords {
			continue
		}
		var headers []word
		for _, p := range phrasesOf(slices.Clone(turned.words), rules{}) {
			headers = append(headers, turned.stoodUp(p, *upright))
		}
		if foot, ok := footOfHeaders(headers, upright.words); ok {
			for _, header := range withLinesJoined(headers, turned.sin*upright.cos > turned.cos*upright.sin) {
				header.base = foot
				upright.words = append(upright.words, header)
			}
			frames = slices.Delete(frames, i, i+1)
		}
	}
	return frames
}

// stoodUp returns a phrase as a narrow word in another frame, at the place of its lower end.
func (f *frame) stoodUp(p *phrase, other frame) word {
	middle := p.base - 0.3*p.size
	x, y := other.turn(f.onPage(p.left, middle))
	if x2, y2 := other.turn(f.onPage(p.right, middle)); y2 > y {
		x, y = x2, y2
	}
	return word{box: box{left: x - 0.3*p.size, right: x + 0.3*p.size, base: y, size: p.size}, text: p.text, isCell: true}
}

// footOfHeaders returns the baseline for headers, if they stand side by side right above rows of cells.
func footOfHeaders(headers, words []word) (foot float64, ok bool) {
	lowest := slices.MaxFunc(headers, func(a, b word) int { return cmp.Compare(a.base, b.base) })
	foot, size := lowest.base, lowest.size
	if len(headers) < 2 || slices.ContainsFunc(headers, func(h word) bool { return h.base < foot-8*size }) {
		return 0, false
	}
	left := slices.MinFunc(headers, func(a, b word) int { return cmp.Compare(a.left, b.left) }).left
	right := slices.MaxFunc(headers, func(a, b word) int { return cmp.Compare(a.right, b.right) }).right
	below, nearest := 0, math.Inf(1)
	for _, w := range words {
		isAmong := w.right > left-size && w.left < right+size
		switch down := w.base - foot; {
		case isAmong && down > 0 && down < 5*size:
			if w.width() > 2*(right-left)/float64(len(headers)-1) || count(headers, func(h word) bool { return h.overlaps(w.box) }) > 2 {
				return 0, false
			}
			below++
			nearest = min(nearest, down)
		case isAmong && near(down, -0.5*size, 0.5*size):
			return 0, false
		}
	}
	return foot, below >= 2 && nearest < 3*size && below <= 5*len(headers)
}

// withLinesJoined makes one header of the lines of each.
func withLinesJoined(headers []word, runsDown bool) (joined []word) {
	slices.SortStableFunc(headers, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	gaps := make([]float64, len(headers))
	for i := 1; i < len(headers); i++ {
		gaps[i] = gapBefore(headers, i)
	}
	for i, h := range headers {
		if i == 0 || gaps[i] > min(0.7, 0.7*slices.Max(gaps)) {
			joined = append(joined, h)
			continue
		}
		last := &joined[len(joined)-1]
		last.right = h.right
		if runsDown {
			last.text = h.text + " " + last.text
		} else {
			last.text += " " + h.text
		}
	}
	return joined
}
