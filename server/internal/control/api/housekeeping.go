package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
)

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

func (a api) DeleteRepo(ctx context.Context, r controlserver.DeleteRepoRequestObject) (controlserver.DeleteRepoResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.DeleteRepo204Response{}, a.Control.DeleteRepo(ctx, caller, r.Project, r.Repo)
}

func (a api) UndeleteRepo(ctx context.Context, r controlserver.UndeleteRepoRequestObject) (controlserver.UndeleteRepoResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	repo, err := a.Control.UndeleteRepo(ctx, caller, r.Project, r.Repo, r.Body.Name)
	return controlserver.UndeleteRepo200JSONResponse(repo), err
}

func (a api) ListAudit(ctx context.Context, r controlserver.ListAuditRequestObject) (controlserver.ListAuditResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	query, err := audit.NewQuery(r.Params)
	if err != nil {
		return nil, err
	}
	page, err := a.Control.ListAudit(ctx, caller, r.Project, query)
	return controlserver.ListAudit200JSONResponse(page), err
}

func (a api) ListServerAudit(ctx context.Context, r controlserver.ListServerAuditRequestObject) (controlserver.ListServerAuditResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	query, err := audit.NewQuery(models.ListAuditParams(r.Params))
	if err != nil {
		return nil, err
	}
	page, err := a.Control.ListServerAudit(ctx, caller, query)
	return controlserver.ListServerAudit200JSONResponse(page), err
}
