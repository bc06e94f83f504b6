package api

import (
	"cmp"
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/read"
)

const defaultCells = 1000

func (h handlers) GetCells(ctx context.Context, in reposerver.GetCellsRequestObject) (reposerver.GetCellsResponseObject, error) {
	p := in.Params
	asked := read.Page{Version: p.Version, Limit: cmp.Or(p.Limit, new(defaultCells)), Cursor: p.Cursor}
	page, version, err := withWork(ctx, h, budget.Computing, asked, func(ctx context.Context, r *read.Reader) (models.SheetCellPage, error) {
		return r.Cells(ctx, p.Path, value(p.Range))
	})
	return reposerver.GetCells200JSONResponse{Body: page, Headers: reposerver.GetCells200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) CompareFiles(ctx context.Context, in reposerver.CompareFilesRequestObject) (reposerver.CompareFilesResponseObject, error) {
	diff, _, err := withWork(ctx, h, budget.Computing, read.Page{}, func(ctx context.Context, r *read.Reader) (models.FileDiff, error) {
		return r.CompareFiles(ctx, *in.Body)
	})
	return reposerver.CompareFiles200JSONResponse(diff), err
}

func (h handlers) MergeFiles(ctx context.Context, in reposerver.MergeFilesRequestObject) (reposerver.MergeFilesResponseObject, error) {
	result, _, err := withWork(ctx, h, budget.Computing, read.Page{}, func(ctx context.Context, r *read.Reader) (models.MergeResult, error) {
		return r.MergeFiles(ctx, *in.Body)
	})
	return reposerver.MergeFiles200JSONResponse(result), err
}
