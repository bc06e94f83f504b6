package gitservice

import (
	"bytes"
	"context"

	"bothy.example/bothy/gen/models"
	api "bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/browse"
	"bothy.example/bothy/server/internal/search"
)

func (h handlers) GetManifest(ctx context.Context, in api.GetManifestRequestObject) (api.GetManifestResponseObject, error) {
	p := in.Params
	page, version, err := read(ctx, h, browse.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *browse.Read) (models.ManifestPage, error) {
		return r.Manifest(ctx, value(p.Path))
	})
	return api.GetManifest200JSONResponse{Body: page, Headers: api.GetManifest200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) GetText(ctx context.Context, in api.GetTextRequestObject) (api.GetTextResponseObject, error) {
	text, version, err := read(ctx, h, browse.Page{Version: in.Params.Version}, func(ctx context.Context, r *browse.Read) ([]byte, error) {
		return r.Text(ctx, in.Params.Path, value(in.Params.Pages))
	})
	return api.GetText200TextPlainCharsetUTF8Response{
		Body: bytes.NewReader(text), ContentLength: int64(len(text)), Headers: api.GetText200ResponseHeaders{BothyVersion: version},
	}, err
}

func (h handlers) GetTexts(ctx context.Context, in api.GetTextsRequestObject) (api.GetTextsResponseObject, error) {
	return nil, h.stream(ctx, browse.Page{Version: &in.Body.Version}, snapshot.MediaType, func(ctx context.Context, r *browse.Read) (browse.Stream, error) {
		return r.Texts(ctx, in.Body.Paths)
	})
}

func (h handlers) Search(ctx context.Context, in api.SearchRequestObject) (api.SearchResponseObject, error) {
	p := in.Params
	page, version, err := read(ctx, h, browse.Page{Version: p.Version, Limit: p.Limit, Cursor: p.Cursor}, func(ctx context.Context, r *browse.Read) (models.SearchPage, error) {
		return r.Search(ctx, search.Query{Text: p.Q, Regex: value(p.Regex), IgnoreCase: value(p.IgnoreCase)}, value(p.Path))
	})
	return api.Search200JSONResponse{Body: page, Headers: api.Search200ResponseHeaders{BothyVersion: version}}, err
}

func (h handlers) Explore(ctx context.Context, in api.ExploreRequestObject) (api.ExploreResponseObject, error) {
	p := in.Params
	found, version, err := read(ctx, h, browse.Page{Version: p.Version}, func(ctx context.Context, r *browse.Read) (models.Exploration, error) {
		return r.Explore(ctx, p.Q, value(p.BudgetBytes), value(p.Path))
	})
	return api.Explore200JSONResponse{Body: found, Headers: api.Explore200ResponseHeaders{BothyVersion: version}}, err
}
