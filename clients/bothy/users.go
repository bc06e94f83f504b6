package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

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
