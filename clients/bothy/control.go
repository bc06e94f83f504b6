package bothy

import (
	"context"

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
