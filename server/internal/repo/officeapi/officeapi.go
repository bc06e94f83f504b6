// Package officeapi translates between the API's types and those of the process that opens Office files.
package officeapi

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/textdiff"
	"bothy.example/bothy/internal/worddiff"
)

const (
	maxPlaceBytes = 4 << 10
	maxNotes      = 20
)

// Choices converts choices that MalformedChoices has passed.
func Choices(byID models.Choices, others string) office.Choices {
	choices := office.Choices{ByID: map[string]office.Side{}, Others: office.Side(others)}
	for id, side := range byID {
		choices.ByID[id] = office.Side(side)
	}
	return choices
}

// MalformedChoices says what is wrong with some choices, or "".
func MalformedChoices(byID models.Choices, others string) string {
	isSide := func(name string) bool { return office.Side(name) == office.Mine || office.Side(name) == office.Theirs }
	isSound := others == "" || isSide(others)
	for _, side := range byID {
		isSound = isSound && isSide(side)
	}
	if !isSound {
		return `each choice must be "mine" or "theirs"`
	}
	return ""
}

// MalformedCell says what is wrong with a cell's edit, or "".
func MalformedCell(cell models.CellEdit) string {
	given := 0
	for _, isGiven := range []bool{cell.Value != nil, cell.Date != "", cell.Formula != ""} {
		if isGiven {
			given++
		}
	}
	if given != 1 {
		return fmt.Sprintf(`the cell %.50q needs exactly one of "value", "date" and "formula". To clear it, give "value": ""`, cell.Cell)
	}
	switch value := cell.Value.(type) {
	case nil, string, bool:
	case float64:
		const digits = 15
		if kept, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64); math.Abs(value) >= 1e15 && kept != value {
			return fmt.Sprintf("the number for %.50q has more than the %d digits that a cell keeps. Send it as a text", cell.Cell, digits)
		}
	default:
		return fmt.Sprintf(`the "value" of %.50q must be a number, a boolean or a text`, cell.Cell)
	}
	return ""
}

// Edit converts an edit or a set_cells.
func Edit(change models.Change) office.Edit {
	edit := office.Edit{Old: change.Old, New: *cmp.Or(change.New, new(""))}
	for _, cell := range change.Cells {
		converted := office.CellEdit{Cell: cell.Cell, Date: cell.Date, Formula: cell.Formula}
		switch value := cell.Value.(type) {
		case string:
			converted.Text = &value
		case float64:
			converted.Number = &value
		case bool:
			converted.Boolean = &value
		}
		edit.Cells = append(edit.Cells, converted)
	}
	return edit
}

// Places converts the places of a conflict.
func Places(places []office.Place) (converted []models.ConflictPlace) {
	cut := func(text string) string {
		if len(text) <= maxPlaceBytes {
			return text
		}
		return strings.ToValidUTF8(text[:maxPlaceBytes-len("…")], "") + "…"
	}
	for _, place := range places {
		converted = append(converted, models.ConflictPlace{
			ID: place.ID(), Line: place.Line, Within: cut(place.Within), Base: cut(place.Base), Mine: cut(place.Mine), Theirs: cut(place.Theirs),
		})
	}
	return converted
}

// Describe completes a diff with a comparison. Its patch has at most limit bytes.
func Describe(diff *models.FileDiff, found office.Comparison, limit int) {
	var patch strings.Builder
	left := found.MoreChanges
	for i, change := range found.Changes {
		hunk, removed, added := hunkOf(change)
		if patch.Len()+len(hunk) > limit {
			left += len(found.Changes) - i
			break
		}
		patch.WriteString(hunk)
		diff.Removed, diff.Added = diff.Removed+removed, diff.Added+added
		diff.Changes = append(diff.Changes, models.DocumentChange{Op: change.Op, Section: change.Section, Where: change.Where, Before: change.Before, After: change.After, Gone: change.Gone})
	}
	notes := found.Notes
	if len(notes) > maxNotes {
		notes = append(notes[:maxNotes:maxNotes], fmt.Sprintf("%d more such changes", len(notes)-maxNotes))
	}
	if left > 0 {
		notes = append(notes, fmt.Sprintf("%d more changes are not listed: read the file at both versions for the rest", left))
	} else if len(notes)+len(found.Changes) == 0 {
		notes = []string{"the file was saved again, with no change that Bothy can see"}
	}
	diff.Kind, diff.Patch, diff.Note = "document", patch.String(), textdiff.Note(diff.Note, textdiff.Note(notes...))
	diff.Words, _ = worddiff.Find([]byte(diff.Patch))
}

// hunkOf gives each change a hunk of its own, so that a cell's old content stands right above its new.
func hunkOf(change office.Change) (hunk string, removed, added int) {
	lines := func(sign, text string) (string, int) {
		if text == "" {
			return "", 0
		} else if change.Where != "" {
			text = change.Where + ": " + text
		}
		text = strings.TrimSuffix(text, "\n")
		return sign + strings.ReplaceAll(text, "\n", "\n"+sign) + "\n", strings.Count(text, "\n") + 1
	}
	before, removed := lines("-", change.Before)
	after, added := lines("+", change.After)
	heading := fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", change.OldLine, removed, change.NewLine, added, strings.Join(strings.Fields(change.Section), " "))
	return strings.TrimSpace(heading) + "\n" + before + after, removed, added
}
