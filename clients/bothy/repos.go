package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Repos lists a project's repositories.
func (c *Client) Repos(ctx context.Context, project string) iter.Seq2[models.Repository, error] {
	return items[models.Repository](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListReposRequest(server, project, &models.ListReposParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// CreateRepo adds a repository to a project.
func (c *Client) CreateRepo(ctx context.Context, project string, repo models.CreateRepoRequest) (models.Repository, error) {
	return change[models.Repository](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateRepoRequest(server, project, repo)
	})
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
