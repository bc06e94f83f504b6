package gitservice

import (
	"context"

	"bothy.example/bothy/gen/models"
	api "bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/browse"
)

func (h handlers) ListHistory(ctx context.Context, in api.ListHistoryRequestObject) (api.ListHistoryResponseObject, error) {
	p := in.Params
	page, version, err := read(ctx, h, browse.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(_ context.Context, r *browse.Read) (models.HistoryPage, error) {
		return r.Log(browse.Filter{
			SinceVersion: p.SinceVersion, SinceTime: p.SinceTime, Path: value(p.Path),
			Actor: access.Actor{User: value(p.User), Agent: value(p.Agent), Run: value(p.Run)},
		})
	})
	return api.ListHistory200JSONResponse{Body: page, Headers: api.ListHistory200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetDiff(ctx context.Context, in api.GetDiffRequestObject) (api.GetDiffResponseObject, error) {
	p := in.Params
	page, version, err := read(ctx, h, browse.Page{Version: p.To, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *browse.Read) (models.DiffPage, error) {
		return r.Diff(ctx, p.From, value(p.Path))
	})
	return api.GetDiff200JSONResponse{Body: page, Headers: api.GetDiff200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetBlame(ctx context.Context, in api.GetBlameRequestObject) (api.GetBlameResponseObject, error) {
	p := in.Params
	page, version, err := read(ctx, h, browse.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *browse.Read) (models.BlamePage, error) {
		return r.Blame(ctx, p.Path)
	})
	return api.GetBlame200JSONResponse{Body: page, Headers: api.GetBlame200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) Restore(ctx context.Context, in api.RestoreRequestObject) (api.RestoreResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Repos.Restore(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return api.Restore200JSONResponse{WrittenJSONResponse: api.WrittenJSONResponse(result)}, err
}

func (h handlers) Revert(ctx context.Context, in api.RevertRequestObject) (api.RevertResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Repos.Revert(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return api.Revert200JSONResponse{WrittenJSONResponse: api.WrittenJSONResponse(result)}, err
}

func (h handlers) Undo(ctx context.Context, in api.UndoRequestObject) (api.UndoResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Repos.Undo(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return api.Undo200JSONResponse{WrittenJSONResponse: api.WrittenJSONResponse(result)}, err
}

func (h handlers) GetCompaction(ctx context.Context, _ api.GetCompactionRequestObject) (api.GetCompactionResponseObject, error) {
	state, err := h.compactionState(ctx)
	return api.GetCompaction200JSONResponse{CompactionStateJSONResponse: state}, err
}

func (h handlers) StartCompaction(ctx context.Context, _ api.StartCompactionRequestObject) (api.StartCompactionResponseObject, error) {
	state, err := h.compactionState(ctx)
	if _, grant := caller(ctx); err == nil {
		err = h.Repos.StartCompaction(grant)
	}
	return api.StartCompaction202JSONResponse{CompactionStateJSONResponse: state}, err
}

func (h handlers) compactionState(ctx context.Context) (api.CompactionStateJSONResponse, error) {
	state, version, err := read(ctx, h, browse.Page{}, func(_ context.Context, r *browse.Read) (models.Compaction, error) { return r.Compaction(), nil })
	return api.CompactionStateJSONResponse{Body: state, Headers: api.CompactionStateResponseHeaders{BothyVersion: version}}, err
}
