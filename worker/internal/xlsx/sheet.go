package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
	"bothy.example/bothy/worker/internal/sheet"
)

func (r *reader) sheet(part ooxml.Part) {
	if !part.Archive.Require(part.Name) {
		return
	}
	grid := sheet.NewGrid(r.w, readMerges(part))
	part.XML(func(root markup.Element) {
		for element := range root.Children() {
			switch element.Name {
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
	part.Each("drawing", func(drawing ooxml.Part, root markup.Element) {
		shapes := ooxml.Drawing{Part: drawing, W: r.w}
		for element := range root.Find("txBody", "chart", "relIds") {
			if !shapes.Graphic(element) {
				r.w.Aside("text box", func() { shapes.Write(element) })
			}
		}
	})
}

var mergePattern = regexp.MustCompile(`mergeCell\s+ref=["'](\w+):(\w+)`)

// readMerges scans the sheet for merged ranges without parsing its XML. They are needed first, but
// are stored after the rows.
func readMerges(part ooxml.Part) (merges []sheet.Merge) {
	part.Archive.Read(part.Name, func(content io.Reader) error {
		for tags := bufio.NewReaderSize(content, 64<<10); ; {
			tag, err := tags.ReadSlice('>')
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
			if !bytes.Contains(tag, []byte("mergeCell")) {
				continue
			}
			if match := mergePattern.FindSubmatch(tag); match != nil {
				column, first := sheet.ParseCell(string(match[1]))
				_, last := sheet.ParseCell(string(match[2]))
				merges = append(merges, sheet.Merge{Column: column, FirstRow: first, LastRow: last})
			}
		}
	})
	return merges
}

// rows writes a sheet's cells. A row or cell that gives no position follows the one before it.
func (r *reader) rows(grid *sheet.Grid, data markup.Element) {
	number := 0
	for row := range data.Children() {
		number = row.Int("r", number+1)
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
	for element := range cell.Children() {
		switch element.Name {
		case "v":
			value = element.Text()
		case "is":
			value = richText(element)
		case "f":
			formula = element.Text()
		}
	}
	kind := cell.Attr("t")
	style := cell.Int("s", 0)
	if value == "" {
		if formula != "" && kind != "str" {
			return "=" + formula // Programs other than Excel often leave formulas uncalculated.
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
	case "str":
		return r.styles.Text(style, unescape(value))
	case "inlineStr":
		return r.styles.Text(style, value)
	case "b":
		return sheet.Boolean(value == "1" || value == "true")
	case "d":
		return r.styles.Date(style, value)
	}
	if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
		return r.styles.Number(style, number)
	}
	return value
}
