package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// RenameProject gives a project another name. The old one still leads to it, until ReleaseProjectName.
func (c *Client) RenameProject(ctx context.Context, project, name string) (models.Project, error) {
	return fetch[models.Project](ctx, c, call{write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewUpdateProjectRequest(server, project, models.UpdateProjectRequest{Name: name})
	}})
}

// ReleaseProjectName stops a former name from leading to the project, and lets anyone take it.
func (c *Client) ReleaseProjectName(ctx context.Context, project, former string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) {
		return client.NewReleaseProjectNameRequest(server, project, former)
	})
}

// ProjectUsage says how many bytes a project stores, for an owner. It also takes the id of a deleted project.
func (c *Client) ProjectUsage(ctx context.Context, project string) (models.ProjectUsage, error) {
	return fetch[models.ProjectUsage](ctx, c, call{build: func(server string) (*http.Request, error) {
		return client.NewGetProjectUsageRequest(server, project)
	}})
}

// DeleteRepo deletes a repository, which can be undeleted for seven days.
func (c *Client) DeleteRepo(ctx context.Context, project, repo string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) { return client.NewDeleteRepoRequest(server, project, repo) })
}

// DeletedRepos lists the repositories that an owner can undelete.
func (c *Client) DeletedRepos(ctx context.Context, project string) iter.Seq2[models.Repository, error] {
	return items[models.Repository](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListReposRequest(server, project, &models.ListReposParams{Deleted: new(true), Limit: new(largestPage), Cursor: cursor})
	})
}

// UndeleteRepo brings back a deleted repository, under a new name if the request has one.
func (c *Client) UndeleteRepo(ctx context.Context, project, nameOrID string, request models.UndeleteRepoRequest) (models.Repository, error) {
	return change[models.Repository](ctx, c, func(server string) (*http.Request, error) {
		return client.NewUndeleteRepoRequest(server, project, nameOrID, request)
	})
}

// Audit lists a project's audit log, newest first, for an owner.
func (c *Client) Audit(ctx context.Context, project string, params models.ListAuditParams) iter.Seq2[models.AuditEntry, error] {
	return items[models.AuditEntry](ctx, c, nil, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewListAuditRequest(server, project, &params)
	})
}

// ServerAudit lists the log of users, their own tokens, cells and keys, newest first, for an administrator.
func (c *Client) ServerAudit(ctx context.Context, params models.ListServerAuditParams) iter.Seq2[models.AuditEntry, error] {
	return items[models.AuditEntry](ctx, c, nil, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewListServerAuditRequest(server, &params)
	})
}
