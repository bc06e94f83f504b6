package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/typed"
)

// readCells lists as many of a workbook's cells as a reply holds.
func readCells(ctx context.Context, repo repository, in readInput) (string, error) {
	var text strings.Builder
	line := uint(0)
	for page, err := range repo.Cells(ctx, models.GetCellsParams{Path: in.Path, Version: in.Version, Range: optional(in.Range), Limit: new(20_000)}) {
		if err != nil {
			return "", err
		}
		if text.Len() == 0 {
			fmt.Fprintf(&text, "%s at version %d, exact values and formulas\n", in.Path, page.Version)
		}
		if in.Version == nil {
			repo.remember(in.Path, page.Version)
		}
		for _, cell := range page.Items {
			if line++; line < in.StartLine {
				continue
			} else if line > max(in.StartLine, 1) && (text.Len()+len(cell.Line) > textBudget || in.Lines > 0 && line >= max(in.StartLine, 1)+in.Lines) {
				return text.String() + fmt.Sprintf("[more: call again with version=%d and start_line=%d, or with a range]", page.Version, line), nil
			}
			text.WriteString(cell.Line + "\n")
		}
	}
	return text.String(), nil
}

type setCellsInput struct {
	inWrite
	Cells   []cellInput `json:"cells"`
	Base    *int64      `json:"base,omitempty" jsonschema:"the version at which you read it"`
	Choices []choice    `json:"choices,omitempty" jsonschema:"after a conflict"`
}

// choice settles one place of a conflict in an Office file.
type choice struct {
	ID   string `json:"id"`
	Side string `json:"side" jsonschema:"mine or theirs"`
}

func byID(choices []choice) map[string]string {
	if len(choices) == 0 {
		return nil
	}
	sides := map[string]string{}
	for _, choice := range choices {
		sides[choice.ID] = choice.Side
	}
	return sides
}

type cellInput struct {
	Cell  string `json:"cell" jsonschema:"such as Model!B4"`
	Value string `json:"value" jsonschema:"as typed into a spreadsheet: 12.5, 5.4%, TRUE, 2026-03-01, =SUM(B2:B9) or a text; start with ' to force a text; empty clears the cell"`
}

func setCells(ctx context.Context, repo repository, in setCellsInput) (string, error) {
	edits, err := cellEdits(in.Cells)
	if err != nil {
		return "", err
	}
	change := models.Change{Op: models.ChangeOpSetCells, Cells: edits, Choices: byID(in.Choices)}
	return repo.landOne(ctx, in.inWrite, cmp.Or(in.Base, repo.lastSeen(in.Path)), change)
}

func cellEdits(cells []cellInput) (edits []models.CellEdit, _ error) {
	for _, cell := range cells {
		edit, err := typed.Cell(cell.Cell, cell.Value)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
