package ocr

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"bothy.example/bothy/worker/internal/layout"
)

const (
	// A number that tesseract is less sure of than this is marked, so that nobody quotes it unchecked.
	doubtfulNumber = 50
	doubtMark      = "[?]"
)

// linesOf puts words in reading order by where they stand, as for a PDF. Tesseract's
// own order runs down a table's columns, which parts each value from its label.
func (s *Scans) linesOf(words []word) []string {
	sin, cos := math.Sincos(math.Atan(skewOf(words)))
	var page layout.Page
	for _, w := range words {
		if isRule(w) {
			continue
		}
		placed := layout.Word{Text: w.text, Width: float64(w.box.Dx()), Size: w.line.size, Joins: isUnspaced(w.text)}
		x, y := float64(w.box.Min.X), w.line.baselineAt(w.box.Min.X)
		if w.line.angle != 0 {
			placed.Angle, placed.Width = w.line.angle, float64(w.box.Dy())
			x, y = float64(w.line.box.Max.X), float64(w.box.Max.Y)
		}
		if w.line.angle > 0 {
			x, y = float64(w.line.box.Min.X), float64(w.box.Min.Y)
		}
		placed.X, placed.Y = x*cos+y*sin, y*cos-x*sin
		if w.confidence < doubtfulNumber && strings.ContainsFunc(w.text, unicode.IsDigit) {
			placed.Text += doubtMark
		}
		page.Words = append(page.Words, placed)
	}
	return s.layout.Lines(page)
}

// skewOf returns the usual slope of the lines, which says how crookedly the paper lay in the scanner.
func skewOf(words []word) float64 {
	var slopes []float64
	for _, w := range words {
		if w.line.angle == 0 {
			slopes = append(slopes, w.line.slope)
		}
	}
	if len(slopes) == 0 {
		return 0
	}
	slices.Sort(slopes)
	return slopes[len(slopes)/2]
}

// isRule reports whether a word is a table's border, which tesseract reads as a bar.
func isRule(w word) bool { return strings.Trim(w.text, "|_") == "" }

// isUnspaced reports whether text ends in a script without spaces, which tesseract cuts into words anyway.
func isUnspaced(text string) bool {
	letters := []rune(text)
	return unicode.In(letters[len(letters)-1], unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
