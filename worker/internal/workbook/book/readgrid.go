package book

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/workbook/formula"
)

// sharedFormula is the first of a block of cells that store their formula once.
type sharedFormula struct {
	formula     formula.Formula
	row, column int
}

// gridReader reads the rows of a sheet.
type gridReader struct {
	tags
	sheet  *Sheet
	row    int
	cells  []Cell
	shared map[string]sharedFormula
}

func (g *gridReader) readRows() {
	s := g.sheet
	for g.row = 0; g.child(); g.row++ {
		row := &Row{Line: g.readRowAttributes()}
		if g.row < 0 || g.row >= formula.MaxRows || g.name != "row" {
			g.damaged = true
			return
		}
		g.cells = g.cells[:0]
		for column, isOpen := 0, !g.isEmpty; isOpen && g.child(); {
			if g.name != "c" {
				g.content()
				continue
			}
			g.cells = append(g.cells, g.readCell(column))
			column = g.cells[len(g.cells)-1].Column + 1
		}
		if s.book.cells += len(g.cells); s.book.cells > MaxCells {
			s.book.pack.Fail("it has more than %d cells", MaxCells)
			return
		}
		g.addRow(row)
	}
	for _, area := range s.arrays {
		for _, c := range s.Within(area) {
			c.Derived = c.Formula == ""
		}
	}
}

func (g *gridReader) addRow(row *Row) {
	s := g.sheet
	if earlier := s.Row(g.row); earlier != nil {
		row.Cells = earlier.Cells
	}
	row.Cells = append(row.Cells, g.cells...)
	slices.SortStableFunc(row.Cells, func(a, b Cell) int { return a.Column - b.Column })
	for i := 1; i < len(row.Cells); i++ {
		g.damaged = g.damaged || row.Cells[i].Column == row.Cells[i-1].Column
	}
	s.Rows = append(s.Rows, make([]*Row, max(g.row+1-len(s.Rows), 0))...)
	s.Rows[g.row] = row
}

func (g *gridReader) readRowAttributes() (line Line) {
	for name, value := range attributesIn(g.attributes) {
		switch name {
		case "r":
			g.row = integer(value) - 1
		case "ht":
			line.Size = number(value)
		case "customHeight":
			line.Custom = isTrue(value)
		case "hidden":
			line.Hidden = isTrue(value)
		case "outlineLevel":
			line.Level = integer(value)
		case "collapsed":
			line.Collapsed = isTrue(value)
		case "s":
			line.Style = integer(value)
		case "customFormat":
			line.Styled = isTrue(value)
		case "thickTop", "thickBot", "ph":
			line.others += attribute(name, value)
		}
	}
	return line
}

func integer(text string) int {
	parsed, _ := strconv.Atoi(strings.TrimSpace(text)) // A bad index is 0, as in other programs.
	return parsed
}

func (g *gridReader) readCell(column int) Cell {
	c := Cell{Column: column}
	var kind, value string
	for name, written := range attributesIn(g.attributes) {
		switch name {
		case "r":
			area, ok := formula.ParseArea(written)
			c.Column, g.damaged = area.Columns.First, g.damaged || !ok || area.Rows.First != g.row
		case "s":
			c.Style = integer(written)
		case "t":
			kind = written
		case "cm", "vm":
			c.metadata += attribute(name, written)
		}
	}
	for isOpen := !g.isEmpty; isOpen && g.child(); {
		name, attributes := g.name, g.attributes
		switch content := g.content(); name {
		case "f":
			g.readFormula(&c, attributes, decodeMarkup(content))
		case "v":
			value = decodeMarkup(content)
		case "is":
			text := readText(content)
			c.Kind, c.Value, c.rich = Text, text.plain, text.rich
		}
	}
	if value != "" && c.Kind == Empty {
		g.setValue(&c, kind, value)
	}
	// LibreOffice writes these constants as formulas.
	switch c.Formula {
	case "TRUE()", "FALSE()":
		c.Set(Boolean, strings.TrimSuffix(c.Formula, "()"))
	case "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!":
		c.Set(Error, c.Formula)
	}
	return c
}

func (g *gridReader) setValue(c *Cell, kind, value string) {
	texts := g.sheet.book.texts
	switch kind {
	case "s":
		if index := integer(value); index < 0 || index >= len(texts) {
			g.damaged = true
		} else {
			c.Kind, c.Value, c.rich, c.shared = Text, texts[index].plain, texts[index].rich, index+1
		}
	case "str", "inlineStr":
		c.Kind, c.Value = Text, decodeText(value)
	case "b":
		c.Kind, c.Value = Boolean, strings.ToUpper(strconv.FormatBool(isTrue(value)))
	case "e":
		c.Kind, c.Value = Error, value
	case "d":
		days, ok := g.sheet.book.Serial(strings.TrimSuffix(value, "Z"))
		c.Kind, c.Value, g.damaged = Number, strconv.FormatFloat(days, 'f', -1, 64), g.damaged || !ok
	default:
		c.Kind, c.Value = Number, strings.TrimSpace(value)
		if _, err := strconv.ParseFloat(c.Value, 64); err != nil {
			c.Kind, c.Value = Text, value
		}
	}
}

func (g *gridReader) readFormula(c *Cell, attributes, text string) {
	var kind, group, fills, inputs string
	for name, value := range attributesIn(attributes) {
		switch name {
		case "t":
			kind = value
		case "si":
			group = value
		case "ref":
			fills = value
		case "r1", "r2":
			inputs += "," + value
		case "dt2D", "dtr", "del1", "del2":
			c.whatIf += attribute(name, value)
		}
	}
	c.Formula = strings.TrimPrefix(text, "=")
	switch {
	case kind == "shared" && text != "":
		g.shared[group] = sharedFormula{formula.Parse(c.Formula), g.row, c.Column}
	case kind == "shared":
		first, found := g.shared[group]
		c.Formula, g.damaged = first.formula.Fill(g.row-first.row, c.Column-first.column).String(), g.damaged || !found
	case kind == "dataTable":
		c.Formula, c.whatIf = "TABLE("+strings.TrimPrefix(inputs, ",")+")", attribute("t", kind)+c.whatIf
	}
	if (kind == "array" || kind == "dataTable") && c.Formula != "" {
		c.Formula += RangeMark + cmp.Or(fills, formula.CellAt(g.row, c.Column).String())
		if area, ok := c.Fills(); ok {
			g.sheet.arrays = append(g.sheet.arrays, area)
		}
	}
}
