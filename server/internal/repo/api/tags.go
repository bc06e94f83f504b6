package api

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/repo/read"
)

func (h handlers) ListTags(ctx context.Context, in reposerver.ListTagsRequestObject) (reposerver.ListTagsResponseObject, error) {
	list, _, err := withReader(ctx, h, read.Page{}, func(_ context.Context, r *read.Reader) (models.TagList, error) { return r.Tags(in.Params.Name), nil })
	return reposerver.ListTags200JSONResponse(list), err
}

func (h handlers) CreateTag(ctx context.Context, in reposerver.CreateTagRequestObject) (reposerver.CreateTagResponseObject, error) {
	request, grant := caller(ctx)
	tag, err := h.Writes.CreateTag(request.Context(), grant, *in.Body)
	return reposerver.CreateTag201JSONResponse(tag), err
}

func (h handlers) DeleteTag(ctx context.Context, in reposerver.DeleteTagRequestObject) (reposerver.DeleteTagResponseObject, error) {
	request, grant := caller(ctx)
	return reposerver.DeleteTag204Response{}, h.Writes.DeleteTag(request.Context(), grant, in.Params.Name)
}
