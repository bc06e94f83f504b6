package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
	"bothy.example/bothy/worker/internal/sheet"
)

func (r *reader) sheet(part ooxml.Part) {
	if !part.Archive.Require(part.Name) {
		return
	}
	grid := sheet.NewGrid(r.w)
	readAhead(part, grid)
	part.XML(func(root markup.Element) {
		for element := range root.Children() {
			switch element.Name {
			case "cols":
				hideColumns(grid, element)
			case "conditionalFormatting":
				r.checkRules(element)
			case "sheetData":
				r.rows(grid, element)
			case "headerFooter":
				for margin := range element.Children() {
					kind := "header"
					if strings.HasSuffix(margin.Name, "Footer") {
						kind = "footer"
					}
					r.w.Margin(kind, sheet.MarginText(unescape(margin.Text())))
				}
			}
		}
	})
	r.comments(part)
	part.Each("drawing", r.drawing)
	part.Embedded(r.embedded)
}

func hideColumns(grid *sheet.Grid, columns markup.Element) {
	for column := range columns.Children() {
		if isHidden(column, "width") {
			grid.HideColumns(column.Int("min", 0)-1, column.Int("max", 0)-1)
		}
	}
}

func isHidden(line markup.Element, size string) bool {
	return line.Bool("hidden", false) || line.Attr(size) == "0" && line.Bool("customHeight", size == "width")
}

func (r *reader) checkRules(rules markup.Element) {
	for rule := range rules.Children() {
		if id := rule.Int("dxfId", -1); 0 <= id && id < len(r.strikingRules) && r.strikingRules[id] {
			r.w.Doubt(sheet.StruckByRule)
		}
	}
}

func (r *reader) drawing(part ooxml.Part, root markup.Element) {
	for element := range root.Find("sp", "hlinkClick", "chart", "relIds") {
		shapes := ooxml.Drawing{Part: part, W: r.w}
		if element.Name == "hlinkClick" {
			r.w.Link(part.External(element.Relation("id")))
		} else if !shapes.Graphic(element) {
			r.w.Aside("text box", func() { shapes.Write(element) })
		}
	}
}

var aheadPattern = regexp.MustCompile(`<(?:\w+:)?(mergeCell|hyperlink)\s[^>]*>`)

// readAhead scans the sheet for merged ranges and links without parsing its XML. They are needed
// first, but are stored after the rows.
func readAhead(part ooxml.Part, grid *sheet.Grid) {
	part.Archive.Read(part.Name, func(content io.Reader) error {
		for tags := bufio.NewReaderSize(content, 64<<10); ; {
			tag, err := tags.ReadSlice('>')
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
			if !bytes.Contains(tag, []byte("mergeCell")) && !bytes.Contains(tag, []byte("hyperlink")) {
				continue
			}
			switch element := markup.StartTag(aheadPattern.Find(tag)); element.Name {
			case "mergeCell":
				grid.Merge(sheet.ParseRange(element.Attr("ref")))
			case "hyperlink":
				target := document.WithFragment(part.External(element.Attr("id")), element.Attr("location"))
				grid.Link(sheet.ParseRange(element.Attr("ref")).FirstRow, target)
			}
		}
	})
}

// rows writes a sheet's cells. A row or cell that gives no position follows the one before it.
func (r *reader) rows(grid *sheet.Grid, data markup.Element) {
	number := 0
	for row := range data.Children() {
		number = row.Int("r", number+1)
		if isHidden(row, "ht") {
			grid.HideRow()
		}
		column := -1
		for cell := range row.Children() {
			column++
			if place := cell.Attr("r"); place != "" {
				column, _ = sheet.ParseCell(place)
			}
			grid.Set(column, r.cell(cell))
		}
		grid.EndRow(number)
	}
}

func (r *reader) cell(cell markup.Element) string {
	var value, formula string
	style := cell.Int("s", 0)
	for element := range cell.Children() {
		switch element.Name {
		case "v":
			value = element.Text()
		case "is":
			return r.styles.Text(style, richText(element))
		case "f":
			formula = element.Text()
			r.w.Link(sheet.FormulaLink(formula))
		}
	}
	kind := cell.Attr("t")
	if value == "" {
		if formula != "" && kind != "str" {
			return r.styles.Value(style, "="+formula) // Programs other than Excel often leave formulas uncalculated.
		}
		return ""
	}
	switch kind {
	case "s":
		if index, err := strconv.Atoi(strings.TrimSpace(value)); err == nil && 0 <= index && index < len(r.strings) {
			return r.styles.Text(style, r.strings[index])
		}
		r.w.Omit("some cells refer to text that the file does not hold")
		return ""
	case "str", "inlineStr":
		return r.styles.Text(style, sheet.Text{Plain: unescape(value)})
	case "b":
		return r.styles.Value(style, sheet.Boolean(value == "1" || value == "true"))
	case "d":
		return r.styles.Date(style, value)
	}
	if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
		return r.styles.Number(style, number)
	}
	return r.styles.Value(style, value)
}
