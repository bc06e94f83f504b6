package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// change makes a write to the control plane. Such a write has no idempotency key, so it is never resent.
func change[T any](ctx context.Context, c *Client, build builder) (T, error) {
	return fetch[T](ctx, c, call{write: true, build: build})
}

func remove(ctx context.Context, c *Client, build builder) error {
	_, err := change[struct{}](ctx, c, build)
	return err
}

// Me says whose token this is, and what it allows.
func (c *Client) Me(ctx context.Context) (models.Identity, error) {
	return fetch[models.Identity](ctx, c, call{build: client.NewGetMeRequest})
}

// Keys returns the keys that verify credentials.
func (c *Client) Keys(ctx context.Context) (models.KeySet, error) {
	return fetch[models.KeySet](ctx, c, call{build: client.NewGetKeysRequest})
}

// Users lists all users, for an administrator.
func (c *Client) Users(ctx context.Context) iter.Seq2[models.User, error] {
	return items[models.User](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListUsersRequest(server, &models.ListUsersParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// CreateUser creates a user with a first token, which is returned only here.
func (c *Client) CreateUser(ctx context.Context, user models.CreateUserRequest) (models.NewUser, error) {
	return change[models.NewUser](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateUserRequest(server, user)
	})
}

// UpdateUser says whether a user may create projects, for an administrator.
func (c *Client) UpdateUser(ctx context.Context, user string, update models.UpdateUserRequest) (models.User, error) {
	return fetch[models.User](ctx, c, call{write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewUpdateUserRequest(server, user, update)
	}})
}

// DeleteUser deletes a user with their tokens and memberships. History keeps the name, so nobody else can take it.
func (c *Client) DeleteUser(ctx context.Context, user string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) { return client.NewDeleteUserRequest(server, user) })
}

// UserTokens lists a user's own tokens.
func (c *Client) UserTokens(ctx context.Context, user string) iter.Seq2[models.Token, error] {
	return items[models.Token](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListUserTokensRequest(server, user, &models.ListUserTokensParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// CreateUserToken makes a token that may do all that the user may.
func (c *Client) CreateUserToken(ctx context.Context, user string, token models.CreateUserTokenRequest) (models.NewToken, error) {
	return change[models.NewToken](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateUserTokenRequest(server, user, token)
	})
}

// RevokeUserToken ends one of a user's own tokens.
func (c *Client) RevokeUserToken(ctx context.Context, user, id string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) { return client.NewRevokeUserTokenRequest(server, user, id) })
}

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

// Members lists a project's members.
func (c *Client) Members(ctx context.Context, project string) iter.Seq2[models.Member, error] {
	return items[models.Member](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListMembersRequest(server, project, &models.ListMembersParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// SetMember adds a member, or changes their role. A member keeps their read paths.
func (c *Client) SetMember(ctx context.Context, project, user string, role models.Role) (models.Member, error) {
	return c.setMember(ctx, project, user, models.SetMemberRequest{Role: role})
}

// SetMemberWithin is SetMember, and also replaces the member's read paths. With none, they may read the whole project.
func (c *Client) SetMemberWithin(ctx context.Context, project, user string, role models.Role, readPaths []string) (models.Member, error) {
	return c.setMember(ctx, project, user, models.SetMemberRequest{Role: role, ReadPaths: new(append([]string{}, readPaths...))})
}

func (c *Client) setMember(ctx context.Context, project, user string, request models.SetMemberRequest) (models.Member, error) {
	return fetch[models.Member](ctx, c, call{write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewSetMemberRequest(server, project, user, request)
	}})
}

// RemoveMember removes a member, whose agent tokens for the project stop working.
func (c *Client) RemoveMember(ctx context.Context, project, user string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) {
		return client.NewRemoveMemberRequest(server, project, user)
	})
}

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

// AgentTokens lists a project's agent tokens.
func (c *Client) AgentTokens(ctx context.Context, project string, params models.ListAgentTokensParams) iter.Seq2[models.Token, error] {
	return items[models.Token](ctx, c, nil, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewListAgentTokensRequest(server, project, &params)
	})
}

// CreateAgentToken delegates a token to an agent, for one project and run.
func (c *Client) CreateAgentToken(ctx context.Context, project string, token models.CreateAgentTokenRequest) (models.NewToken, error) {
	return change[models.NewToken](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateAgentTokenRequest(server, project, token)
	})
}

// RevokeAgentToken revokes an agent token. Its credentials, uploads and streams end within five seconds.
func (c *Client) RevokeAgentToken(ctx context.Context, project, id string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) {
		return client.NewRevokeAgentTokenRequest(server, project, id)
	})
}
