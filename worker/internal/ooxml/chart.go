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
type chart struct {
	w          *document.Writer
	categories points
	series     []series
}

// points are a series' categories or values, by index.
type points map[int]string

type series struct {
	name               string
	categories, values points
}

func (c *chart) write(root markup.Element) {
	var categories points // Newer kinds of chart list the categories before the values.
	for element := range root.Find("p", "ser", "strDim", "numDim", "v") {
		switch element.Name {
		case "p":
			(&Drawing{W: c.w, inGraphic: true}).paragraph(element)
		case "v":
			c.w.Line(element.Text())
		case "strDim":
			categories = readPoints(element)
		case "numDim":
			c.add(series{categories: categories, values: readPoints(element)})
			categories = nil
		case "ser":
			c.add(readSeries(element))
		}
	}
	c.writeTable()
}

// add adds a series to the table. If its categories differ from the table's, as in a scatter chart,
// it starts a new table.
func (c *chart) add(next series) {
	differs := len(c.series) == maxSeries
	for index, category := range next.categories {
		known, ok := c.categories[index]
		differs = differs || ok && known != category
	}
	if differs {
		c.writeTable()
	}
	maps.Copy(c.categories, next.categories)
	c.series = append(c.series, next)
}

func (c *chart) writeTable() {
	table := c.w.Table()
	for i, each := range c.series {
		table.Set(i+1, each.name)
		for index := range each.values {
			c.categories[index] = cmp.Or(c.categories[index], strconv.Itoa(index+1))
		}
	}
	table.EndRow()
	for _, index := range slices.Sorted(maps.Keys(c.categories)) {
		table.Set(0, c.categories[index])
		for i, each := range c.series {
			table.Set(i+1, each.values[index])
		}
		table.EndRow()
	}
	c.categories = points{}
	c.series = nil
}

func readSeries(element markup.Element) (read series) {
	for part := range element.Children() {
		switch part.Name {
		case "tx":
			for value := range part.Find("v") {
				read.name += " " + value.Text()
			}
		case "cat", "xVal":
			read.categories = readPoints(part)
		case "val", "yVal":
			read.values = readPoints(part)
		}
	}
	return read
}

func readPoints(data markup.Element) points {
	found := points{}
	var format *sheet.Format
	for element := range data.Find("formatCode", "pt") {
		if element.Name == "formatCode" {
			format = sheet.ParseFormat(element.Text())
			continue
		}
		index := element.Int("idx", len(found))
		text := strings.TrimSpace(element.Text())
		if number, err := strconv.ParseFloat(text, 64); err == nil && format != nil {
			text = format.Number(number, false)
		}
		if len(found[index]) < 1<<10 { // A category may have several levels.
			found[index] = strings.TrimSpace(text + " " + found[index])
		}
	}
	return found
}
