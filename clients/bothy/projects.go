package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Projects lists the projects that the token can see.
func (c *Client) Projects(ctx context.Context, params models.ListProjectsParams) iter.Seq2[models.Project, error] {
	return items[models.Project](ctx, c, nil, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewListProjectsRequest(server, &params)
	})
}

// Project returns one project, with the caller's role in it.
func (c *Client) Project(ctx context.Context, name string) (models.Project, error) {
	return fetch[models.Project](ctx, c, call{build: func(server string) (*http.Request, error) {
		return client.NewGetProjectRequest(server, name)
	}})
}

// CreateProject creates a project with its repository "files", owned by the caller.
func (c *Client) CreateProject(ctx context.Context, project models.CreateProjectRequest) (models.Project, error) {
	return change[models.Project](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateProjectRequest(server, project)
	})
}

// DeleteProject deletes a project, which can be undeleted for seven days.
func (c *Client) DeleteProject(ctx context.Context, name string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) { return client.NewDeleteProjectRequest(server, name) })
}

// UndeleteProject brings back the last deleted project of this name.
func (c *Client) UndeleteProject(ctx context.Context, name string) (models.Project, error) {
	return change[models.Project](ctx, c, func(server string) (*http.Request, error) {
		return client.NewUndeleteProjectRequest(server, name)
	})
}

// UndeleteProjectByID brings back one deleted project, under a new name if the request has one.
func (c *Client) UndeleteProjectByID(ctx context.Context, id string, request models.UndeleteProjectRequest) (models.Project, error) {
	return change[models.Project](ctx, c, func(server string) (*http.Request, error) {
		return client.NewUndeleteProjectByIDRequest(server, id, request)
	})
}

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
