package book

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"bothy.example/bothy/worker/internal/workbook/formula"
)

// Exact returns a cell's value. A number has the fewest digits that mean the same.
func (c *Cell) Exact() string {
	if c.Kind != Number {
		return c.Value
	}
	value := number(c.Value)
	if size := math.Abs(value); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Typed returns a cell's formula as people type it, or "".
func (c *Cell) Typed() string {
	text, fills, isArray := strings.Cut(c.Formula, RangeMark)
	if strings.Contains(text, "_xl") {
		f := formula.Parse(text)
		for i, token := range f {
			if token.Kind == formula.Function {
				f[i].Text = formula.BareFunction(token.Text)
			}
		}
		text = f.String()
	}
	if isArray {
		return "{=" + text + "} in " + fills
	} else if text != "" {
		return "=" + text
	}
	return ""
}

// Display returns a number as its format shows it, or "" if that is no different.
func (b *Book) Display(c *Cell) string {
	if c.Kind != Number || b.Styles.Look(c.Style)[NumberFormat] == "" {
		return ""
	}
	if shown := b.Styles.Shown(c); shown != c.Exact() {
		return shown
	}
	return ""
}

// DescribeValue gives a cell's value in one line. Text is in quotes, so that it never looks like a number or a formula.
func (b *Book) DescribeValue(c *Cell) string {
	if c.Kind == Text {
		return strconv.QuoteToGraphic(c.Value)
	} else if shown := b.Display(c); shown != "" {
		return OneLine(c.Exact() + " (shown as " + shown + ")")
	}
	return OneLine(c.Exact())
}

// Describe gives what was typed into a cell in one line, or "" for a cell that is empty or nil.
func (b *Book) Describe(c *Cell) string {
	if !c.HasContent() {
		return ""
	} else if c.Formula != "" {
		return OneLine(c.Typed())
	}
	return b.DescribeValue(c)
}

// Label names a feature for people.
func (f *Feature) Label() string {
	if f.Named {
		return OneLine(words(f.Kind, f.Name))
	} else if place := f.Place(); place != "" {
		return f.Kind + " at " + OneLine(place)
	}
	return f.Kind
}

// Describe says what a feature holds in one line, or "" if it is nil.
func (f *Feature) Describe() string {
	if f == nil {
		return ""
	}
	parts := []string{f.Text}
	if f.Kind == Comment {
		parts[0] = strconv.QuoteToGraphic(f.Text)
	}
	for i, ref := range f.Refs {
		if ref.Role == Expression {
			parts = append(parts, "="+ref.Text)
		} else if f.Named || i > 0 {
			parts = append(parts, "at "+ref.Text)
		}
	}
	return OneLine(words(parts...))
}

// OneLine turns line ends and other control characters into spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
