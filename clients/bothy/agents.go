package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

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
