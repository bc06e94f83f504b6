package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) ListRepos(ctx context.Context, r controlserver.ListReposRequestObject) (controlserver.ListReposResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	list := a.Control.ListRepos
	if orZero(r.Params.Deleted) {
		list = a.Control.ListDeletedRepos
	}
	page, err := list(ctx, caller, r.Project, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListRepos200JSONResponse(page), err
}

func (a api) CreateRepo(ctx context.Context, r controlserver.CreateRepoRequestObject) (controlserver.CreateRepoResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	repo, err := a.Control.CreateRepo(ctx, caller, r.Project, *r.Body)
	return controlserver.CreateRepo201JSONResponse(repo), err
}

func (a api) DeleteRepo(ctx context.Context, r controlserver.DeleteRepoRequestObject) (controlserver.DeleteRepoResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.DeleteRepo204Response{}, a.Control.DeleteRepo(ctx, caller, r.Project, r.Repo)
}

func (a api) UndeleteRepo(ctx context.Context, r controlserver.UndeleteRepoRequestObject) (controlserver.UndeleteRepoResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	repo, err := a.Control.UndeleteRepo(ctx, caller, r.Project, r.Repo, r.Body.Name)
	return controlserver.UndeleteRepo200JSONResponse(repo), err
}
