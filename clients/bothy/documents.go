package bothy

import (
	"context"
	"iter"
	"net/http"
	"slices"
	"time"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Manifest lists documents and other large files, with their parsing status.
func (r *Repo) Manifest(ctx context.Context, params models.GetManifestParams) iter.Seq2[models.ManifestItem, error] {
	return items[models.ManifestItem](ctx, r.client, r, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewGetManifestRequest(server, r.project, r.name, &params)
	})
}

// Unfinished reports whether a document is still being parsed, or its scans are still being read by OCR.
func Unfinished(item models.ManifestItem) bool {
	return item.Status == models.ManifestItemStatusPending || item.OCR == "pending"
}

// AwaitParsed returns the manifest once nothing in it is Unfinished. If the context
// ends first, it returns the last manifest that it saw, with the context's error.
func (r *Repo) AwaitParsed(ctx context.Context, params models.GetManifestParams) ([]models.ManifestItem, error) {
	var seen []models.ManifestItem
	for pause := firstPause; ; pause = min(pause*3/2, time.Second) {
		manifest, err := Collect(r.Manifest(ctx, params))
		if err != nil {
			return seen, err
		}
		seen = manifest
		if !slices.ContainsFunc(seen, Unfinished) {
			return seen, nil
		}
		// The server holds later requests, for less time than the client allows it to be silent.
		params.Wait = new(int(min(r.client.stall*2/3, time.Minute).Seconds()))
		if !sleep(ctx, pause) {
			return seen, ctx.Err()
		}
	}
}

// Text streams a document's parsed text. For a document that is still
// being parsed, it returns a Problem with CodeNotReady.
func (r *Repo) Text(ctx context.Context, params models.GetTextParams) (*Content, error) {
	return r.stream(ctx, func(server string) (*http.Request, error) {
		return client.NewGetTextRequest(server, r.project, r.name, &params)
	})
}

// Page streams a page of a PDF, or an image, as a PNG.
func (r *Repo) Page(ctx context.Context, params models.GetPageParams) (*Content, error) {
	return r.stream(ctx, func(server string) (*http.Request, error) {
		return client.NewGetPageRequest(server, r.project, r.name, &params)
	})
}

// Texts streams the parsed text of many documents, in the format of Snapshot.
func (r *Repo) Texts(ctx context.Context, request models.TextsRequest) (*Content, error) {
	return r.stream(ctx, func(server string) (*http.Request, error) {
		return client.NewGetTextsRequest(server, r.project, r.name, request)
	})
}

// Search finds lines in text files and parsed documents, a page at a time. There is always a
// first page, and its Unread says how many documents the answer may be missing. A file that is not UTF-8
// is only in the Unread of the pages that searched it.
func (r *Repo) Search(ctx context.Context, params models.SearchParams) iter.Seq2[models.SearchPage, error] {
	next := func(page models.SearchPage) string { return page.Next }
	return pages(ctx, r.client, r, params.Cursor, next, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Cursor = cursor
		return client.NewSearchRequest(server, r.project, r.name, &params)
	})
}

// Explore returns the excerpts most relevant to a question, within a budget of bytes.
func (r *Repo) Explore(ctx context.Context, params models.ExploreParams) (models.Exploration, error) {
	return read[models.Exploration](ctx, r, func(server string) (*http.Request, error) {
		return client.NewExploreRequest(server, r.project, r.name, &params)
	})
}
