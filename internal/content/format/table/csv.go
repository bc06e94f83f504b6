// Package table is the adapter for CSV and TSV. It also builds the tables that Markdown has.
package table

import (
	"errors"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/lines"
)

// sampleRows is how many rows are read to find a file's separator.
const sampleRows = 30

var errOpenQuote = errors.New("a quoted cell has no closing quote")

// Parse returns the tree of a file of separated values.
func Parse(text string, tabs bool, earlier *content.Unit) (*content.Unit, error) {
	ending := lines.Ending(text)
	s := scanner{text: text, lineEnd: ending[len(ending)-1], separator: '\t'}
	if !tabs || !strings.Contains(text, "\t") {
		s.separator = s.findSeparator()
	}
	rows, err := s.rows(content.MaxUnits + 1)
	if err != nil {
		return nil, err
	}
	if len(rows) > content.MaxUnits {
		return nil, content.ErrTooComplex
	}
	var children []content.Span
	if len(rows) > 0 {
		children = append(children, Build(text, rows, Layout{Key: "table", Separator: string(s.separator), RowGap: ending}, earlier.Child("table")))
	}
	return content.Container(content.Unit{Kind: content.Document}, text, 0, len(text), children).Unit, nil
}

// Quoted returns a cell's text as it must stand in a file with a separator.
func Quoted(cell *content.Unit, separator string) string {
	if strings.HasPrefix(strings.TrimLeft(cell.Text, " "), `"`) || !strings.Contains(cell.Text, separator) {
		return cell.Text
	}
	return `"` + strings.ReplaceAll(cell.Text, `"`, `""`) + `"`
}

type scanner struct {
	text               string
	separator, lineEnd byte
}

// findSeparator picks the one that gives the most rows of one width. The comma comes last,
// because a file that uses another may have a comma in every number.
func (s scanner) findSeparator() byte {
	if rest, declared := strings.CutPrefix(s.text, "sep="); declared && rest != "" {
		return rest[0]
	}
	best, bestCount := byte(','), 0
	for _, separator := range []byte("\t;|,") {
		s.separator = separator
		// A sample may end in an open quote under the wrong separator, and the rows before it still count.
		rows, _ := s.rows(sampleRows)
		if width, count := usualWidth(rows); width > 1 && count > bestCount {
			best, bestCount = separator, count
		}
	}
	return best
}

func (s scanner) rows(limit int) (rows []Row, err error) {
	for at, width := 0, 1; at < len(s.text) && len(rows) < limit; at++ {
		row := Row{Start: at, Cells: make([]Cell, 0, width)}
		for {
			var cell Cell
			if cell, at, err = s.cell(at); err != nil {
				return rows, err
			}
			row.Cells, row.End = append(row.Cells, cell), cell.End
			if len(row.Cells) > maxColumns {
				return rows, content.ErrTooComplex
			}
			if at == len(s.text) || s.text[at] != s.separator {
				break
			}
			at++
		}
		if row.End > row.Start {
			rows, width = append(rows, row), len(row.Cells)
		}
	}
	return rows, nil
}

// cell reads the cell at an offset, and returns the offset of the separator or line end after it.
func (s scanner) cell(start int) (cell Cell, next int, err error) {
	next = start
	for next < len(s.text) && s.text[next] == ' ' {
		next++
	}
	quoted := ""
	if next < len(s.text) && s.text[next] == '"' {
		closing := closingQuote(s.text, next+1)
		if closing < 0 {
			return cell, 0, errOpenQuote
		}
		quoted = strings.ReplaceAll(strings.ReplaceAll(s.text[next+1:closing], `""`, `"`), "\r\n", "\n")
		next = closing + 1
	}
	rest := next
	for next < len(s.text) && s.text[next] != s.separator && s.text[next] != s.lineEnd {
		next++
	}
	end := next
	if end > rest && s.text[end-1] == '\r' && (next == len(s.text) || s.text[next] == s.lineEnd) {
		end--
	}
	return Cell{start, end, quoted + strings.TrimRight(s.text[rest:end], " ")}, next, nil
}

func closingQuote(text string, at int) int {
	for {
		found := strings.IndexByte(text[at:], '"')
		if found < 0 {
			return -1
		}
		at += found + 1
		if at == len(text) || text[at] != '"' {
			return at - 1
		}
		at++
	}
}
