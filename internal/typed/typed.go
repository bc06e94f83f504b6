// Package typed reads a cell's content as people type it into a spreadsheet.
package typed

import (
	"regexp"
	"strconv"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

var (
	// number has no leading zeros, so that a code such as 007 stays a text.
	number = regexp.MustCompile(`^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][+-]?\d+)?$`)
	date   = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?$`)
	// unclear is what a spreadsheet would take for a number or a date, but as another one in each country.
	unclear = regexp.MustCompile(`^[-+]?[$€£¥]\s?[\d.,]+$|^[-+]?\d[\d.]*,[\d.,]+%?$|^\d{1,2}[/.]\d{1,2}[/.]\d{2,4}$`)
)

// Cell returns the edit that gives a cell some content. A leading apostrophe makes the rest a text.
func Cell(cell, content string) (models.CellEdit, error) {
	edit := models.CellEdit{Cell: cell, Value: content}
	trimmed := strings.TrimSpace(content)
	digits, isPercent := strings.CutSuffix(trimmed, "%")
	switch {
	case strings.HasPrefix(content, "'"):
		edit.Value = content[1:]
	case strings.HasPrefix(trimmed, "="):
		edit.Value, edit.Formula = nil, trimmed
	case strings.EqualFold(trimmed, "true") || strings.EqualFold(trimmed, "false"):
		edit.Value = strings.EqualFold(trimmed, "true")
	case date.MatchString(trimmed):
		edit.Value, edit.Date = nil, trimmed
	case number.MatchString(digits):
		if isPercent {
			digits += "e-2" // Dividing by 100 would round a second time.
		}
		value, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return edit, phrase.Mistakef(phrase.CodeUsage, "%q is not a number that a cell can hold", content).WithHint("Start it with ' to keep it as a text.")
		}
		edit.Value = value
	case unclear.MatchString(trimmed):
		return edit, phrase.Mistakef(phrase.CodeUsage, "%q means different things in different countries", content).
			WithHint("Write a number as 1234.5 and a date as 2026-03-01, or start it with ' to keep it as a text.")
	}
	return edit, nil
}
