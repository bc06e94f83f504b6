package bothy

import (
	"context"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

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
