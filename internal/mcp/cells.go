package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/typed"
)

// readCells lists as many of a workbook's cells as a reply holds.
func (s *server) readCells(ctx context.Context, repo *bothy.Repo, in readInput) (string, error) {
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
			s.seen.remember(repo, in.Path, page.Version)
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
	Base    *int64      `json:"base,omitempty" jsonschema:"the version at which you read this workbook; your last read of it if absent"`
	Choices choices     `json:"choices,omitempty" jsonschema:"after a conflict: mine or theirs for the id of each place"`
}

type choices = map[string]string

type cellInput struct {
	Cell  string `json:"cell" jsonschema:"such as Model!B4"`
	Value string `json:"value" jsonschema:"as typed into a spreadsheet: 12.5, 5.4%, TRUE, 2026-03-01, =SUM(B2:B9) or a text; start with ' to force a text; empty clears the cell"`
}

func (s *server) setCells(ctx context.Context, repo *bothy.Repo, in setCellsInput) (string, error) {
	change := models.Change{Op: models.ChangeOpSetCells, Choices: in.Choices}
	for _, cell := range in.Cells {
		edit, err := typed.Cell(cell.Cell, cell.Value)
		if err != nil {
			return "", err
		}
		change.Cells = append(change.Cells, edit)
	}
	return s.submit(ctx, repo, in.inWrite, cmp.Or(in.Base, s.seen.version(repo, pathrule.Clean(in.Path))), "Set cells of", change)
}
