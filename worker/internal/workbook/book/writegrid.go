package book

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

func (s *Sheet) write() {
	if !s.changed {
		return
	}
	tidyLists(s.root, "mergeCells", "dataValidations", "hyperlinks", "tableParts", "extLst", "protectedRanges", "ignoredErrors")
	grid := opc.Child(s.root, "sheetData")
	if grid == nil {
		s.book.pack.Replace(s.part, append([]byte(opc.Header), opc.Markup(s.root)...))
		return
	}
	s.writeColumns()
	w := gridWriter{used: formula.CellAt(0, 0)}
	if grid.Space != "" {
		// The rows are written without a prefix.
		grid.CreateAttr("xmlns", grid.NamespaceURI())
	}
	for index, row := range s.Rows {
		if row != nil && (len(row.Cells) > 0 || row.Line != Line{}) {
			w.writeRow(index, row)
		}
	}
	// Some readers stop at this range, so it must be right.
	s.ensure("dimension").CreateAttr("ref", w.used.String())
	grid.Child = nil
	grid.CreateComment("")
	before, after, _ := bytes.Cut(opc.Markup(s.root), []byte("<!---->"))
	s.book.pack.Replace(s.part, bytes.Join([][]byte{[]byte(opc.Header), before, w.out, after}, nil))
}

func (l Line) appendAttributes(out []byte, size, custom, style string) []byte {
	if l.Size != 0 {
		out = append(out, attribute(size, strconv.FormatFloat(l.Size, 'f', -1, 64))...)
	}
	if l.Styled {
		out = append(out, attribute(style, strconv.Itoa(l.Style))...)
	}
	if l.Level != 0 {
		out = append(out, attribute("outlineLevel", strconv.Itoa(l.Level))...)
	}
	for _, flag := range []struct {
		name string
		isOn bool
	}{{custom, l.Custom}, {"hidden", l.Hidden}, {"collapsed", l.Collapsed}} {
		if flag.isOn {
			out = append(out, attribute(flag.name, "1")...)
		}
	}
	return append(out, l.others...)
}

type gridWriter struct {
	out  []byte
	used formula.Area
}

func (w *gridWriter) add(texts ...string) {
	for _, text := range texts {
		w.out = append(w.out, text...)
	}
}

func (w *gridWriter) element(start, text, end string) {
	w.out = append(appendEscaped(append(w.out, start...), text), end...)
}

func (w *gridWriter) writeRow(index int, row *Row) {
	w.add(`<row r="`, strconv.Itoa(index+1), `"`)
	w.out = row.appendAttributes(w.out, "ht", "customHeight", "s")
	if row.Styled {
		w.add(` customFormat="1"`)
	}
	w.add(">")
	for i := range row.Cells {
		c := &row.Cells[i]
		w.used.Rows.Last, w.used.Columns.Last = index, max(w.used.Columns.Last, c.Column)
		w.out = formula.AppendCell(append(w.out, `<c r="`...), index, c.Column)
		w.add(`"`, c.metadata)
		if c.Style != 0 {
			w.add(` s="`, strconv.Itoa(c.Style), `"`)
		}
		w.writeContent(c)
	}
	w.add("</row>")
}

func (w *gridWriter) writeContent(c *Cell) {
	kind, value := "", c.Value
	switch {
	case c.Kind == Text && c.shared != 0:
		kind, value = "s", strconv.Itoa(c.shared-1)
	case c.Kind == Text && (c.Formula != "" || c.Derived):
		kind, value = "str", encodeText(value)
	case c.Kind == Text && c.rich != "":
		w.add(` t="inlineStr"><is>`, prefixes.ReplaceAllString(c.rich, "<$1"), "</is></c>")
		return
	case c.Kind == Text:
		w.element(` t="inlineStr"><is><t xml:space="preserve">`, encodeText(value), "</t></is></c>")
		return
	case c.Kind == Boolean && value == "TRUE":
		kind, value = "b", "1"
	case c.Kind == Boolean:
		kind, value = "b", "0"
	case c.Kind == Error:
		kind = "e"
	}
	if kind != "" {
		w.add(` t="`, kind, `"`)
	}
	w.add(">")
	if c.Formula != "" {
		w.writeFormula(c)
	}
	if c.Kind != Empty {
		w.element("<v>", value, "</v>")
	}
	w.add("</c>")
}

// writeFormula gives every cell its own formula, since a change to the first cell of a shared one would change them all.
func (w *gridWriter) writeFormula(c *Cell) {
	text, fills, isArray := strings.Cut(c.Formula, RangeMark)
	switch {
	case c.whatIf != "" && isArray:
		w.add("<f", c.whatIf, attribute("ref", fills))
		for i, input := range formula.Parse(text).References() {
			w.add(attribute(fmt.Sprint("r", i+1), input.Text))
		}
		w.add("/>")
	case isArray:
		w.element(`<f t="array"`+attribute("ref", fills)+">", text, "</f>")
	default:
		w.element("<f>", text, "</f>")
	}
}
