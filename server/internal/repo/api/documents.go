package api

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/read/search"
)

const defaultPageWidth = 1200

func (h handlers) GetManifest(ctx context.Context, in reposerver.GetManifestRequestObject) (reposerver.GetManifestResponseObject, error) {
	p := in.Params
	list := func(version *int64) (models.ManifestPage, int64, error) {
		return withWork(ctx, h, budget.Listing, read.Page{Version: version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *read.Reader) (models.ManifestPage, error) {
			return r.Manifest(ctx, value(p.Path))
		})
	}
	page, version, err := list(p.Version)
	if err == nil && value(p.Wait) > 0 {
		request, _ := caller(ctx)
		if err := h.Reads.AwaitParsed(request.Context(), page.Items, time.Duration(*p.Wait)*time.Second); err != nil {
			return nil, err
		}
		page, version, err = list(&version)
	}
	return reposerver.GetManifest200JSONResponse{Body: page, Headers: reposerver.GetManifest200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetPage(ctx context.Context, in reposerver.GetPageRequestObject) (reposerver.GetPageResponseObject, error) {
	p := in.Params
	image, version, err := withReader(ctx, h, read.Page{Version: p.Version}, func(ctx context.Context, r *read.Reader) ([]byte, error) {
		return r.PageImage(ctx, p.Path, cmp.Or(value(p.Page), 1), cmp.Or(value(p.Width), defaultPageWidth))
	})
	return reposerver.GetPage200ImagePngResponse{
		Body: bytes.NewReader(image), ContentLength: int64(len(image)), Headers: reposerver.GetPage200ResponseHeaders{BothyVersion: version},
	}, err
}

func (h handlers) GetText(ctx context.Context, in reposerver.GetTextRequestObject) (reposerver.GetTextResponseObject, error) {
	text, version, err := withReader(ctx, h, read.Page{Version: in.Params.Version}, func(ctx context.Context, r *read.Reader) ([]byte, error) {
		return r.Text(ctx, in.Params.Path, value(in.Params.Pages))
	})
	return reposerver.GetText200TextPlainCharsetUTF8Response{
		Body: bytes.NewReader(text), ContentLength: int64(len(text)), Headers: reposerver.GetText200ResponseHeaders{BothyVersion: version},
	}, err
}

func (h handlers) GetTexts(ctx context.Context, in reposerver.GetTextsRequestObject) (reposerver.GetTextsResponseObject, error) {
	return nil, h.stream(ctx, read.Page{Version: &in.Body.Version}, snapshot.MediaType, func(ctx context.Context, r *read.Reader) (read.Stream, error) {
		return r.Texts(ctx, in.Body.Paths)
	})
}

func (h handlers) Search(ctx context.Context, in reposerver.SearchRequestObject) (reposerver.SearchResponseObject, error) {
	p := in.Params
	page, version, err := withWork(ctx, h, budget.Computing, read.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *read.Reader) (models.SearchPage, error) {
		where := read.Selection{Paths: value(p.Paths), Globs: value(p.Glob)}
		if p.Path != nil {
			where.Paths = append(where.Paths, *p.Path)
		}
		return r.Search(ctx, search.Query{
			Text: p.Q, Regex: value(p.Regex), IgnoreCase: value(p.IgnoreCase), Words: value(p.Words), Names: value(p.Names),
			FilesOnly: value(p.FilesOnly), Count: value(p.Count), Context: value(p.Context),
		}, where)
	})
	return reposerver.Search200JSONResponse{Body: page, Headers: reposerver.Search200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) Explore(ctx context.Context, in reposerver.ExploreRequestObject) (reposerver.ExploreResponseObject, error) {
	p := in.Params
	found, version, err := withWork(ctx, h, budget.Computing, read.Page{Version: p.Version}, func(ctx context.Context, r *read.Reader) (models.Exploration, error) {
		return r.Explore(ctx, p.Q, value(p.BudgetBytes), value(p.Path))
	})
	return reposerver.Explore200JSONResponse{Body: found, Headers: reposerver.Explore200ResponseHeaders{BothyVersion: version}}, err
}
