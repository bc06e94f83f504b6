package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) ListProjects(ctx context.Context, r controlserver.ListProjectsRequestObject) (controlserver.ListProjectsResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListProjects(ctx, caller, orZero(r.Params.Deleted), paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListProjects200JSONResponse(page), err
}

func (a api) CreateProject(ctx context.Context, r controlserver.CreateProjectRequestObject) (controlserver.CreateProjectResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	project, err := a.Control.CreateProject(ctx, caller, r.Body.Name)
	return controlserver.CreateProject201JSONResponse(project), err
}

func (a api) GetProject(ctx context.Context, r controlserver.GetProjectRequestObject) (controlserver.GetProjectResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	project, err := a.Control.GetProject(ctx, caller, r.Project)
	return controlserver.GetProject200JSONResponse(project), err
}

func (a api) DeleteProject(ctx context.Context, r controlserver.DeleteProjectRequestObject) (controlserver.DeleteProjectResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.DeleteProject204Response{}, a.Control.DeleteProject(ctx, caller, r.Project)
}

func (a api) UndeleteProject(ctx context.Context, r controlserver.UndeleteProjectRequestObject) (controlserver.UndeleteProjectResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	project, err := a.Control.UndeleteProject(ctx, caller, r.Project)
	return controlserver.UndeleteProject200JSONResponse(project), err
}

func (a api) UndeleteProjectByID(ctx context.Context, r controlserver.UndeleteProjectByIDRequestObject) (controlserver.UndeleteProjectByIDResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	project, err := a.Control.UndeleteProjectByID(ctx, caller, r.ID, r.Body.Name)
	return controlserver.UndeleteProjectByID200JSONResponse(project), err
}

func (a api) ListMembers(ctx context.Context, r controlserver.ListMembersRequestObject) (controlserver.ListMembersResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListMembers(ctx, caller, r.Project, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListMembers200JSONResponse(page), err
}

func (a api) SetMember(ctx context.Context, r controlserver.SetMemberRequestObject) (controlserver.SetMemberResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	member, err := a.Control.SetMember(ctx, caller, r.Project, r.User, *r.Body)
	return controlserver.SetMember200JSONResponse(member), err
}

func (a api) RemoveMember(ctx context.Context, r controlserver.RemoveMemberRequestObject) (controlserver.RemoveMemberResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RemoveMember204Response{}, a.Control.RemoveMember(ctx, caller, r.Project, r.User)
}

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

func (a api) ListAgentTokens(ctx context.Context, r controlserver.ListAgentTokensRequestObject) (controlserver.ListAgentTokensResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListAgentTokens(ctx, caller, r.Project, orZero(r.Params.Run), paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListAgentTokens200JSONResponse(page), err
}

func (a api) CreateAgentToken(ctx context.Context, r controlserver.CreateAgentTokenRequestObject) (controlserver.CreateAgentTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	token, err := a.Control.CreateAgentToken(ctx, caller, r.Project, *r.Body)
	return controlserver.CreateAgentToken201JSONResponse(token), err
}

func (a api) RevokeAgentToken(ctx context.Context, r controlserver.RevokeAgentTokenRequestObject) (controlserver.RevokeAgentTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RevokeAgentToken204Response{}, a.Control.RevokeAgentToken(ctx, caller, r.Project, r.ID)
}
