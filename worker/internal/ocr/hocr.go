package ocr

import (
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// word is what tesseract read at one place.
type word struct {
	text string
	box  image.Rectangle
	// confidence is from 0 to 100.
	confidence int
	line       *line
}

// line is the row of text that tesseract found a word in.
type line struct {
	box image.Rectangle
	// The baseline starts offset pixels below the box's lower left corner.
	slope, offset float64
	// size is the height from descenders to ascenders.
	size float64
	// angle is 90 for a line that runs down the page, and -90 for one that runs up.
	angle float64
}

// baselineAt returns the height of the line's baseline at x.
func (l *line) baselineAt(x int) float64 {
	return float64(l.box.Max.Y) + l.offset + l.slope*float64(x-l.box.Min.X)
}

// letters counts the word's letters and digits.
func (w word) letters() (count int) {
	for _, r := range w.text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

// parseHOCR reads tesseract's output, which is HTML with the geometry in "title" attributes.
func parseHOCR(output io.Reader) (words []word, _ error) {
	root, err := html.Parse(output)
	if err != nil {
		return nil, fmt.Errorf("read tesseract's output: %w", err)
	}
	lines := map[*html.Node]*line{}
	for node := range root.Descendants() {
		if attribute(node, "class") != "ocrx_word" {
			continue
		}
		if lines[node.Parent] == nil {
			lines[node.Parent] = lineOf(node.Parent)
		}
		facts := propertiesOf(node)
		if text := strings.TrimSpace(textOf(node)); text != "" {
			words = append(words, word{text: text, box: facts.box(), confidence: int(facts.number("x_wconf", 0)), line: lines[node.Parent]})
		}
	}
	trimOverlaps(words)
	return words, nil
}

// trimOverlaps mends a box that tesseract drew over the words after it, which would then be read out of turn.
func trimOverlaps(words []word) {
	const spaceShare = 0.3
	for i := 1; i < len(words); i++ {
		w, next := &words[i-1], words[i]
		if w.line == next.line && w.line.angle == 0 && w.box.Min.X < next.box.Min.X && next.box.Min.X < w.box.Max.X {
			w.box.Max.X = max(next.box.Min.X-int(spaceShare*w.line.size), w.box.Min.X+1)
		}
	}
}

func lineOf(node *html.Node) *line {
	facts := propertiesOf(node)
	l := &line{box: facts.box(), slope: facts.number("baseline", 0), offset: facts.number("baseline", 1), size: facts.number("x_size", 0)}
	switch {
	case facts.number("textangle", 0) != 0:
		l.angle = -90
	case l.box.Dy() > l.box.Dx() && float64(l.box.Dy()) > 1.5*l.size:
		// Tesseract takes such a line for East Asian vertical text, and gives it no angle.
		l.angle = 90
	}
	return l
}

func attribute(node *html.Node, name string) string {
	for _, candidate := range node.Attr {
		if candidate.Key == name {
			return candidate.Val
		}
	}
	return ""
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}

// properties are those of a title such as "bbox 103 61 356 78; x_wconf 90".
type properties map[string][]string

func propertiesOf(node *html.Node) properties {
	found := properties{}
	for property := range strings.SplitSeq(attribute(node, "title"), ";") {
		if fields := strings.Fields(property); len(fields) > 0 {
			found[fields[0]] = fields[1:]
		}
	}
	return found
}

// number is 0 for a value that is absent.
func (p properties) number(name string, index int) float64 {
	if index >= len(p[name]) {
		return 0
	}
	value, _ := strconv.ParseFloat(p[name][index], 64)
	return value
}

func (p properties) box() image.Rectangle {
	return image.Rect(int(p.number("bbox", 0)), int(p.number("bbox", 1)), int(p.number("bbox", 2)), int(p.number("bbox", 3)))
}
