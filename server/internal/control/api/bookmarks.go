package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) GetBookmark(ctx context.Context, r controlserver.GetBookmarkRequestObject) (controlserver.GetBookmarkResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	mark, err := a.Control.Bookmark(ctx, caller, r.Project, r.Repo)
	return controlserver.GetBookmark200JSONResponse{CurrentBookmarkJSONResponse: controlserver.CurrentBookmarkJSONResponse(mark)}, err
}

func (a api) SetBookmark(ctx context.Context, r controlserver.SetBookmarkRequestObject) (controlserver.SetBookmarkResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	mark, err := a.Control.SetBookmark(ctx, caller, r.Project, r.Repo, *r.Body)
	return controlserver.SetBookmark200JSONResponse{CurrentBookmarkJSONResponse: controlserver.CurrentBookmarkJSONResponse(mark)}, err
}
