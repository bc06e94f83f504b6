package api

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/read"
)

func (h handlers) GetContract(ctx context.Context, _ reposerver.GetContractRequestObject) (reposerver.GetContractResponseObject, error) {
	state, _, err := withReader(ctx, h, read.Page{}, func(_ context.Context, r *read.Reader) (repo.State, error) { return r.CountedState() })
	return reposerver.GetContract200JSONResponse{CurrentContractJSONResponse: currentContract(state)}, err
}

func (h handlers) PatchContract(ctx context.Context, in reposerver.PatchContractRequestObject) (reposerver.PatchContractResponseObject, error) {
	request, grant := caller(ctx)
	state, err := h.Writes.PatchContract(request.Context(), grant, *in.Body)
	return reposerver.PatchContract200JSONResponse{CurrentContractJSONResponse: currentContract(state)}, err
}

func currentContract(state repo.State) reposerver.CurrentContractJSONResponse {
	c := state.Contract
	return reposerver.CurrentContractJSONResponse{
		Headers: reposerver.CurrentContractResponseHeaders{BothyVersion: state.Version},
		Body: models.Contract{
			TextOnly: c.TextOnly, MaxInlineBytes: c.MaxInlineBytes, MaxFileBytes: c.MaxFileBytes,
			MaxFiles: c.MaxFiles, MaxTreeBytes: c.MaxTreeBytes, MaxLFSBytes: c.MaxLFSBytes, MaxDeletes: c.MaxDeletes,
			MaxStoredBytes: c.MaxStoredBytes, MaxRunBytes: c.MaxRunBytes,
			KeepBoth: c.KeepBoth, AllowSecrets: c.AllowSecrets, CompactAfter: c.CompactAfter, KeepCommits: c.KeepCommits, KeepHours: c.KeepHours,
			Usage: models.Usage{Files: state.Usage.Files, TreeBytes: state.Usage.TreeBytes, LFSBytes: state.Usage.LFSBytes, StoredBytes: state.Stored.Total()},
		},
	}
}
