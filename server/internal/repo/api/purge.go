package api

import (
	"context"

	"bothy.example/bothy/gen/reposerver"
)

func (h handlers) Purge(ctx context.Context, in reposerver.PurgeRequestObject) (reposerver.PurgeResponseObject, error) {
	request, grant := caller(ctx)
	result, err := h.Purges.Purge(request.Context(), grant, *in.Body)
	if !result.DryRun && !result.Erased {
		return reposerver.Purge202JSONResponse(result), err
	}
	return reposerver.Purge200JSONResponse(result), err
}

func (h handlers) GetPurgeState(ctx context.Context, _ reposerver.GetPurgeStateRequestObject) (reposerver.GetPurgeStateResponseObject, error) {
	request, grant := caller(ctx)
	state, err := h.Purges.State(request.Context(), grant)
	return reposerver.GetPurgeState200JSONResponse(state), err
}
