package merge

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
)

// endStyle is the set of line ends that a text has.
type endStyle int

const (
	lf endStyle = 1 << iota
	crlf
	mixed = lf | crlf
)

func styleOf(text string) (style endStyle) {
	returns := strings.Count(text, "\r\n")
	if returns > 0 {
		style = crlf
	}
	if strings.Count(text, "\n") > returns {
		style |= lf
	}
	return style
}

// mergedStyle takes the side that changed the style.
func mergedStyle(base, theirs, mine endStyle) endStyle {
	if theirs == base || theirs == 0 {
		return max(mine, lf)
	}
	return theirs
}

func (style endStyle) apply(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if style == crlf {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// withLineEnds is for a merge with a side that changed every line end, while the other added lines in the old way.
func (s sides) withLineEnds(merged string) string {
	if styleOf(merged) != mixed {
		return merged
	}
	theirs, mine := styleOf(string(s.theirs)), styleOf(string(s.mine))
	if theirs == mixed || mine == mixed {
		return merged
	}
	return mergedStyle(styleOf(string(s.base)), theirs, mine).apply(merged)
}

// withRowEnds does the same for the ends of a table's rows alone, since a spreadsheet ends the lines inside a cell in another way.
func (s sides) withRowEnds(f format.Format, merged, theirs, mine *content.Unit) string {
	if f != format.CSV && f != format.TSV || rowStyleOf(merged) != mixed || rowStyleOf(theirs) == mixed || rowStyleOf(mine) == mixed {
		return merged.Text
	}
	base, err := f.Parse(string(s.base), nil)
	if err != nil || len(merged.Children) == 0 {
		return merged.Text
	}
	style, table := mergedStyle(rowStyleOf(base), rowStyleOf(theirs), rowStyleOf(mine)), *merged.Children[0]
	table.Gaps = slices.Clone(table.Gaps)
	for i, gap := range table.Gaps {
		table.Gaps[i] = style.apply(gap)
	}
	return style.apply(merged.Open) + content.Joined(table).Text + style.apply(merged.Close)
}

func rowStyleOf(root *content.Unit) endStyle {
	style := styleOf(root.Open) | styleOf(root.Close)
	for _, table := range root.Children {
		for _, gap := range table.Gaps {
			style |= styleOf(gap)
		}
	}
	return style
}
