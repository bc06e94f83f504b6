package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Cells lists the cells, for an administrator.
func (c *Client) Cells(ctx context.Context) iter.Seq2[models.Cell, error] {
	return items[models.Cell](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListCellsRequest(server, &models.ListCellsParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// UpdateCell opens a cell to new repositories, or closes it.
func (c *Client) UpdateCell(ctx context.Context, cell string, update models.UpdateCellRequest) (models.Cell, error) {
	return fetch[models.Cell](ctx, c, call{write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewUpdateCellRequest(server, cell, update)
	}})
}

// CellTokens lists the tokens with which a cell may register.
func (c *Client) CellTokens(ctx context.Context, cell string) iter.Seq2[models.Token, error] {
	return items[models.Token](ctx, c, nil, nil, func(server string, cursor *string) (*http.Request, error) {
		return client.NewListCellTokensRequest(server, cell, &models.ListCellTokensParams{Limit: new(largestPage), Cursor: cursor})
	})
}

// CreateCellToken makes a token that allows that cell's heartbeat and nothing else.
func (c *Client) CreateCellToken(ctx context.Context, cell string) (models.NewToken, error) {
	return change[models.NewToken](ctx, c, func(server string) (*http.Request, error) {
		return client.NewCreateCellTokenRequest(server, cell)
	})
}

// RevokeCellToken ends a cell's token.
func (c *Client) RevokeCellToken(ctx context.Context, cell, id string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) { return client.NewRevokeCellTokenRequest(server, cell, id) })
}

// RotateKeys signs credentials with a new key. Those already issued stay good.
func (c *Client) RotateKeys(ctx context.Context) error {
	_, err := change[struct{}](ctx, c, client.NewRotateKeysRequest)
	return err
}
