package api

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/read"
)

func (h handlers) ListHistory(ctx context.Context, in reposerver.ListHistoryRequestObject) (reposerver.ListHistoryResponseObject, error) {
	p := in.Params
	page, version, err := withWork(ctx, h, budget.Listing, read.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *read.Reader) (models.HistoryPage, error) {
		return r.Log(ctx, read.Filter{
			SinceVersion: p.SinceVersion, SinceTime: p.SinceTime, Path: value(p.Path),
			Actor: access.Actor{User: value(p.User), Agent: value(p.Agent), Run: value(p.Run)},
		})
	})
	return reposerver.ListHistory200JSONResponse{Body: page, Headers: reposerver.ListHistory200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) ListRuns(ctx context.Context, in reposerver.ListRunsRequestObject) (reposerver.ListRunsResponseObject, error) {
	p := in.Params
	page, version, err := withWork(ctx, h, budget.Listing, read.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *read.Reader) (models.RunPage, error) {
		return r.Runs(ctx, read.RunQuery{
			Seen: p.SeenVersion, SinceTime: value(p.SinceTime), Details: value(p.Details),
			Actor: access.Actor{User: value(p.User), Agent: value(p.Agent), Run: value(p.Run)},
		})
	})
	return reposerver.ListRuns200JSONResponse{Body: page, Headers: reposerver.ListRuns200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetDiff(ctx context.Context, in reposerver.GetDiffRequestObject) (reposerver.GetDiffResponseObject, error) {
	p := in.Params
	page, version, err := withWork(ctx, h, budget.Computing, read.Page{Version: p.To, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *read.Reader) (models.DiffPage, error) {
		return r.Diff(ctx, p.From, value(p.Path))
	})
	return reposerver.GetDiff200JSONResponse{Body: page, Headers: reposerver.GetDiff200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetBlame(ctx context.Context, in reposerver.GetBlameRequestObject) (reposerver.GetBlameResponseObject, error) {
	p := in.Params
	page, version, err := withWork(ctx, h, budget.Computing, read.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *read.Reader) (models.BlamePage, error) {
		return r.Blame(ctx, p.Path)
	})
	return reposerver.GetBlame200JSONResponse{Body: page, Headers: reposerver.GetBlame200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) Restore(ctx context.Context, in reposerver.RestoreRequestObject) (reposerver.RestoreResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Writes.Restore(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return reposerver.Restore200JSONResponse{WrittenJSONResponse: reposerver.WrittenJSONResponse(result)}, err
}

func (h handlers) Revert(ctx context.Context, in reposerver.RevertRequestObject) (reposerver.RevertResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Writes.Revert(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return reposerver.Revert200JSONResponse{WrittenJSONResponse: reposerver.WrittenJSONResponse(result)}, err
}

func (h handlers) Undo(ctx context.Context, in reposerver.UndoRequestObject) (reposerver.UndoResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Writes.Undo(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return reposerver.Undo200JSONResponse{WrittenJSONResponse: reposerver.WrittenJSONResponse(result)}, err
}

func (h handlers) GetCompaction(ctx context.Context, _ reposerver.GetCompactionRequestObject) (reposerver.GetCompactionResponseObject, error) {
	state, err := h.compactionState(ctx)
	return reposerver.GetCompaction200JSONResponse{CompactionStateJSONResponse: state}, err
}

func (h handlers) StartCompaction(ctx context.Context, _ reposerver.StartCompactionRequestObject) (reposerver.StartCompactionResponseObject, error) {
	state, err := h.compactionState(ctx)
	if err == nil {
		_, grant := caller(ctx)
		err = h.Upkeep.StartCompaction(grant)
	}
	return reposerver.StartCompaction202JSONResponse{CompactionStateJSONResponse: state}, err
}

func (h handlers) compactionState(ctx context.Context) (reposerver.CompactionStateJSONResponse, error) {
	state, version, err := withReader(ctx, h, read.Page{}, func(_ context.Context, r *read.Reader) (models.Compaction, error) { return r.Compaction(), nil })
	return reposerver.CompactionStateJSONResponse{Body: state, Headers: reposerver.CompactionStateResponseHeaders{BothyVersion: version}}, err
}
