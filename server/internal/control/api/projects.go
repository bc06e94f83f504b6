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

func (a api) UpdateProject(ctx context.Context, r controlserver.UpdateProjectRequestObject) (controlserver.UpdateProjectResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	project, err := a.Control.RenameProject(ctx, caller, r.Project, r.Body.Name)
	return controlserver.UpdateProject200JSONResponse(project), err
}

func (a api) ReleaseProjectName(ctx context.Context, r controlserver.ReleaseProjectNameRequestObject) (controlserver.ReleaseProjectNameResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.ReleaseProjectName204Response{}, a.Control.ReleaseProjectName(ctx, caller, r.Project, r.Name)
}

func (a api) GetProjectUsage(ctx context.Context, r controlserver.GetProjectUsageRequestObject) (controlserver.GetProjectUsageResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	usage, err := a.Control.ProjectUsage(ctx, caller, r.Project)
	return controlserver.GetProjectUsage200JSONResponse(usage), err
}
