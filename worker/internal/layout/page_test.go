package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// sheet sets 10-point text in an imaginary proportional font.
type sheet struct{ Page }

func widthOf(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;()-iljtfr", r):
			width += 2.8
		case IsUnspaced(r):
			width += 10
		case r == 'm' || r == 'w' || 'A' <= r && r <= 'Z':
			width += 7
		default:
			width += 5.5
		}
	}
	return width
}

func (s *sheet) spaced(x, y, space float64, text string) {
	for word := range strings.FieldsSeq(text) {
		s.Words = append(s.Words, Word{Text: word, X: x, Y: y, Width: widthOf(word), Size: 10, Joins: true})
		x += widthOf(word) + space
	}
}

// left sets lines that start at x, and right lines that end there. An empty one is left blank.
func (s *sheet) left(x, y float64, lines ...string) {
	for i, text := range lines {
		s.spaced(x, y+12*float64(i), 2.8, text)
	}
}

func (s *sheet) right(x, y float64, lines ...string) {
	for i, text := range lines {
		s.left(x-widthOf(text), y+12*float64(i), text)
	}
}

// small sets a superscript or subscript.
func (s *sheet) small(x, y float64, text string) {
	s.Words = append(s.Words, Word{Text: text, X: x, Y: y, Width: 0.6 * widthOf(text), Size: 6, Joins: true})
}

func wrapped(width float64, text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && widthOf(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// paragraph wraps text, and returns its lines.
func (s *sheet) paragraph(x, y, width float64, isJustified bool, text string) []string {
	lines := wrapped(width, text)
	for i, line := range lines {
		space := 2.8
		if isJustified && i < len(lines)-1 {
			space += (width - widthOf(line)) / float64(strings.Count(line, " "))
		}
		s.spaced(x, y+12*float64(i), space, line)
	}
	return lines
}

func (s *sheet) turned(degrees, x, y float64) (page Page) {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	turn := func(a, b float64) (float64, float64) { return x + a*cos - b*sin, y + a*sin + b*cos }
	for _, w := range s.Words {
		w.X, w.Y = turn(w.X, w.Y)
		w.Angle += degrees
		page.Words = append(page.Words, w)
	}
	for _, r := range s.Rules {
		r.X1, r.Y1 = turn(r.X1, r.Y1)
		r.X2, r.Y2 = turn(r.X2, r.Y2)
		page.Rules = append(page.Rules, r)
	}
	return page
}

// reads asserts the sheet's lines, at any rotation and with its words in any order.
func (s *sheet) reads(t *testing.T, want ...string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for _, degrees := range []float64{0, 90, 180, -90, 37} {
		page := s.turned(degrees, 0, 0)
		random.Shuffle(len(page.Words), func(i, j int) { page.Words[i], page.Words[j] = page.Words[j], page.Words[i] })
		if !assert.Equal(t, strings.Join(want, "\n"), strings.Join(new(Document).Lines(page), "\n"), "turned by %g degrees", degrees) {
			return
		}
	}
}

func (s *sheet) readsUpright(t *testing.T, want ...[]string) {
	t.Helper()
	assert.Equal(t, slices.Concat(want...), new(Document).Lines(s.Page))
}
