package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Cells lists a workbook's exact values and formulas, a page at a time. All the pages are of one version, which is the base for SetCells.
func (r *Repo) Cells(ctx context.Context, params models.GetCellsParams) iter.Seq2[models.SheetCellPage, error] {
	next := func(page models.SheetCellPage) string { return page.Next }
	return pages(ctx, r.client, r, params.Cursor, next, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Cursor = cursor
		return client.NewGetCellsRequest(server, r.project, r.name, &params)
	})
}

// SetCells returns the change that sets some cells of a workbook.
func SetCells(path string, cells ...models.CellEdit) models.Change {
	return models.Change{Op: models.ChangeOpSetCells, Path: path, Cells: cells}
}

// CompareFiles compares two Office files that need not be in any version.
func (r *Repo) CompareFiles(ctx context.Context, request models.CompareRequest) (models.FileDiff, error) {
	return read[models.FileDiff](ctx, r, func(server string) (*http.Request, error) {
		return client.NewCompareFilesRequest(server, r.project, r.name, request)
	})
}

// MergeFiles merges workbooks or Word files that need not be in any version, and stores nothing. A conflict is part of the result, and no error.
func (r *Repo) MergeFiles(ctx context.Context, request models.MergeRequest) (models.MergeResult, error) {
	return read[models.MergeResult](ctx, r, func(server string) (*http.Request, error) {
		return client.NewMergeFilesRequest(server, r.project, r.name, request)
	})
}
