package gitservice

import (
	"bytes"
	"context"
	"mime"
	"path"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/models"
	api "bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/browse"
	"bothy.example/bothy/server/internal/repo"
)

func (h handlers) GetHead(ctx context.Context, _ api.GetHeadRequestObject) (api.GetHeadResponseObject, error) {
	head, version, err := read(ctx, h, browse.Page{}, func(_ context.Context, r *browse.Read) (models.Head, error) { return r.State.Summary(), nil })
	return api.GetHead200JSONResponse{Body: head, Headers: api.GetHead200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) Submit(ctx context.Context, in api.SubmitRequestObject) (api.SubmitResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Repos.Submit(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return api.Submit200JSONResponse{WrittenJSONResponse: api.WrittenJSONResponse(result)}, err
}

func (h handlers) PutFile(ctx context.Context, in api.PutFileRequestObject) (api.PutFileResponseObject, error) {
	request, grant := caller(ctx)
	change, err := h.Repos.Stage(request.Context(), grant, in.Params.Path, in.Body)
	if err != nil {
		return nil, err
	}
	result, err := h.Repos.Submit(request.Context(), grant, value(in.Params.IdempotencyKey), models.Submission{
		Base: in.Params.Base, Message: value(in.Params.Message), OnStale: value(in.Params.OnStale), Changes: []models.Change{change},
	})
	return api.PutFile200JSONResponse{WrittenJSONResponse: api.WrittenJSONResponse(result)}, err
}

func (h handlers) GetFile(ctx context.Context, in api.GetFileRequestObject) (api.GetFileResponseObject, error) {
	request, _ := caller(ctx)
	response, _, err := read(ctx, h, browse.Page{Version: in.Params.Version}, func(readCtx context.Context, r *browse.Read) (api.GetFileResponseObject, error) {
		content, link, err := r.File(readCtx, in.Params.Path)
		if link != nil {
			return api.GetFile307Response{Headers: api.GetFile307ResponseHeaders{BothyVersion: r.Version, Location: h.absolute(request, link.URL)}}, nil
		}
		ctx.(*gin.Context).Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(in.Params.Path)}))
		return api.GetFile200ApplicationOctetStreamResponse{
			Body: bytes.NewReader(content), ContentLength: int64(len(content)), Headers: api.GetFile200ResponseHeaders{BothyVersion: r.Version},
		}, err
	})
	return response, err
}

func (h handlers) ListTree(ctx context.Context, in api.ListTreeRequestObject) (api.ListTreeResponseObject, error) {
	p := in.Params
	page, version, err := read(ctx, h, browse.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(_ context.Context, r *browse.Read) (models.TreePage, error) {
		return r.Tree(value(p.Path), value(p.Recursive), value(p.Authors))
	})
	return api.ListTree200JSONResponse{Body: page, Headers: api.ListTree200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetSnapshot(ctx context.Context, in api.GetSnapshotRequestObject) (api.GetSnapshotResponseObject, error) {
	p := in.Params
	return nil, h.stream(ctx, browse.Page{Version: p.Version}, snapshot.MediaType, func(_ context.Context, r *browse.Read) (browse.Stream, error) {
		return r.Snapshot(browse.SnapshotRequest{From: p.From, FromTree: value(p.FromTree), RepoID: value(p.RepoID), Scopes: value(p.Path)})
	})
}

func (h handlers) GetContract(ctx context.Context, _ api.GetContractRequestObject) (api.GetContractResponseObject, error) {
	state, _, err := read(ctx, h, browse.Page{}, func(_ context.Context, r *browse.Read) (repo.State, error) { return r.State, nil })
	return api.GetContract200JSONResponse{CurrentContractJSONResponse: currentContract(state)}, err
}

func (h handlers) PatchContract(ctx context.Context, in api.PatchContractRequestObject) (api.PatchContractResponseObject, error) {
	request, grant := caller(ctx)
	state, err := h.Repos.PatchContract(request.Context(), grant, *in.Body)
	return api.PatchContract200JSONResponse{CurrentContractJSONResponse: currentContract(state)}, err
}

func currentContract(state repo.State) api.CurrentContractJSONResponse {
	c := state.Contract
	return api.CurrentContractJSONResponse{
		Headers: api.CurrentContractResponseHeaders{BothyVersion: state.Version},
		Body: models.Contract{
			TextOnly: c.TextOnly, MaxInlineBytes: c.MaxInlineBytes, MaxFileBytes: c.MaxFileBytes,
			MaxFiles: c.MaxFiles, MaxTreeBytes: c.MaxTreeBytes, MaxLFSBytes: c.MaxLFSBytes, MaxDeletes: c.MaxDeletes,
			KeepBoth: c.KeepBoth, CompactAfter: c.CompactAfter, KeepCommits: c.KeepCommits, KeepHours: c.KeepHours,
			Usage: models.Usage{Files: state.Usage.Files, TreeBytes: state.Usage.TreeBytes, LFSBytes: state.Usage.LFSBytes},
		},
	}
}
