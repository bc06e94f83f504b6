package api

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"path"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/write"
)

func (h handlers) GetHead(ctx context.Context, _ reposerver.GetHeadRequestObject) (reposerver.GetHeadResponseObject, error) {
	head, version, err := withReader(ctx, h, read.Page{}, func(_ context.Context, r *read.Reader) (models.Head, error) { return r.Head(), nil })
	return reposerver.GetHead200JSONResponse{Body: head, Headers: reposerver.GetHead200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) Submit(ctx context.Context, in reposerver.SubmitRequestObject) (reposerver.SubmitResponseObject, error) {
	request, grant := caller(ctx)
	// The validator's copy of a large submit takes much memory.
	_ = request.Body.Close()
	result, err := h.Writes.Submit(request.Context(), grant, value(in.Params.IdempotencyKey), *in.Body)
	return reposerver.Submit200JSONResponse{WrittenJSONResponse: reposerver.WrittenJSONResponse(result)}, err
}

func (h handlers) GetOutcome(ctx context.Context, in reposerver.GetOutcomeRequestObject) (reposerver.GetOutcomeResponseObject, error) {
	request, grant := caller(ctx)
	p := in.Params
	outcome, version, err := h.Writes.Outcome(request.Context(), grant, commit.OutcomeQuery{Key: p.Key, After: value(p.SinceVersion), AnyUser: value(p.AnyUser)})
	return reposerver.GetOutcome200JSONResponse{Body: outcome, Headers: reposerver.GetOutcome200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) PutFile(ctx context.Context, in reposerver.PutFileRequestObject) (reposerver.PutFileResponseObject, error) {
	request, grant := caller(ctx)
	change, err := h.Writes.Stage(request.Context(), grant, in.Params.Path, in.Params.Base, in.Body)
	if err == nil && in.Params.SHA256 != nil {
		err = write.CheckStaged(change, *in.Params.SHA256)
	}
	if err != nil {
		return nil, err
	}
	result, err := h.Writes.Submit(request.Context(), grant, value(in.Params.IdempotencyKey), models.Submission{
		Base: in.Params.Base, Message: value(in.Params.Message), OnStale: value(in.Params.OnStale), Reads: value(in.Params.Reads),
		Changes: []models.Change{change},
	})
	return reposerver.PutFile200JSONResponse{WrittenJSONResponse: reposerver.WrittenJSONResponse(result)}, err
}

func (h handlers) GetFile(ctx context.Context, in reposerver.GetFileRequestObject) (reposerver.GetFileResponseObject, error) {
	request, _ := caller(ctx)
	response, _, err := withReader(ctx, h, read.Page{Version: in.Params.Version}, func(readCtx context.Context, r *read.Reader) (reposerver.GetFileResponseObject, error) {
		content, link, err := r.File(readCtx, in.Params.Path, value(in.Params.Direct))
		if link != nil {
			return reposerver.GetFile307Response{Headers: reposerver.GetFile307ResponseHeaders{BothyVersion: r.Version, Location: h.absolute(request, link.URL)}}, nil
		}
		offerAsFile(ctx, in.Params.Path)
		return reposerver.GetFile200ApplicationOctetStreamResponse{
			Body: bytes.NewReader(content), ContentLength: int64(len(content)), Headers: reposerver.GetFile200ResponseHeaders{BothyVersion: r.Version},
		}, err
	})
	return response, err
}

func (h handlers) ListTree(ctx context.Context, in reposerver.ListTreeRequestObject) (reposerver.ListTreeResponseObject, error) {
	p := in.Params
	page, version, err := withWork(ctx, h, budget.Listing, read.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(_ context.Context, r *read.Reader) (models.TreePage, error) {
		return r.Tree(read.TreeQuery{
			Folder: value(p.Path), Match: value(p.Match), Recursive: value(p.Recursive), Sorted: value(p.Sorted), Authors: value(p.Authors), Hashes: value(p.Hashes),
		})
	})
	return reposerver.ListTree200JSONResponse{Body: page, Headers: reposerver.ListTree200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetArchive(ctx context.Context, in reposerver.GetArchiveRequestObject) (reposerver.GetArchiveResponseObject, error) {
	p := in.Params
	return nil, h.stream(ctx, read.Page{Version: p.Version}, "application/zip", func(readCtx context.Context, r *read.Reader) (read.Stream, error) {
		stream, err := r.Archive(readCtx, value(p.Path), value(p.Only))
		if err == nil {
			offerAsFile(ctx, cmp.Or(pathrule.Clean(value(p.Path)), in.Project)+".zip")
		}
		return stream, err
	})
}

func offerAsFile(ctx context.Context, filePath string) {
	ctx.(*gin.Context).Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(filePath)}))
}

func (h handlers) GetSnapshot(ctx context.Context, in reposerver.GetSnapshotRequestObject) (reposerver.GetSnapshotResponseObject, error) {
	p := in.Params
	return nil, h.stream(ctx, read.Page{Version: p.Version}, snapshot.MediaType, func(ctx context.Context, r *read.Reader) (read.Stream, error) {
		return r.Snapshot(ctx, read.SnapshotRequest{From: p.From, FromTree: value(p.FromTree), RepoID: value(p.RepoID), Scopes: value(p.Path), Splices: value(p.Splices)})
	})
}
