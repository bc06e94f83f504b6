package ooxml

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/sheet"
)

// maxSeries is Excel's limit.
const maxSeries = 255

// chart writes a chart's titles, then its data with a row for each category.
type chart struct{ w *document.Writer }

// points are a series' names or values, by index.
type points map[int]string

func (c chart) write(root markup.Element) {
	var names []string
	var columns []points
	categories := points{}
	for element := range root.Find("p", "ser", "strDim", "numDim", "v") {
		switch element.Name {
		case "p":
			c.w.Line(paragraphText(element))
		case "v":
			c.w.Line(element.Text())
		case "strDim":
			maps.Copy(categories, readPoints(element))
		case "numDim":
			names, columns = append(names, ""), append(columns, readPoints(element))
		case "ser":
			name, values := readSeries(element, categories)
			names, columns = append(names, name), append(columns, values)
		}
	}
	columns = columns[:min(len(columns), maxSeries)]

	table := c.w.Table()
	for i, values := range columns {
		table.Set(i+1, names[i])
		for index := range values {
			categories[index] = cmp.Or(categories[index], strconv.Itoa(index+1))
		}
	}
	table.EndRow()
	for _, index := range slices.Sorted(maps.Keys(categories)) {
		table.Set(0, categories[index])
		for i, values := range columns {
			table.Set(i+1, values[index])
		}
		table.EndRow()
	}
}

func readSeries(series markup.Element, categories points) (name string, values points) {
	for element := range series.Children() {
		switch element.Name {
		case "tx":
			for value := range element.Find("v") {
				name += " " + value.Text()
			}
		case "cat", "xVal":
			maps.Copy(categories, readPoints(element))
		case "val", "yVal":
			values = readPoints(element)
		}
	}
	return name, values
}

func readPoints(data markup.Element) points {
	found := points{}
	var format *sheet.Format
	for element := range data.Find("formatCode", "pt") {
		if element.Name == "formatCode" {
			format = sheet.ParseFormat(element.Text())
			continue
		}
		index, text := element.Int("idx", len(found)), strings.TrimSpace(element.Text())
		if number, err := strconv.ParseFloat(text, 64); err == nil && format != nil {
			text = format.Number(number, false)
		}
		if len(found[index]) < 1<<10 { // A category may have several levels.
			found[index] = strings.TrimSpace(text + " " + found[index])
		}
	}
	return found
}
