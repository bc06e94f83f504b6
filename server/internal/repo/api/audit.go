package api

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/repo/read"
)

func (h handlers) ListRepoAudit(ctx context.Context, in reposerver.ListRepoAuditRequestObject) (reposerver.ListRepoAuditResponseObject, error) {
	query, err := audit.NewQuery(models.ListAuditParams(in.Params))
	if err != nil {
		return nil, err
	}
	page, _, err := withReader(ctx, h, read.Page{}, func(_ context.Context, r *read.Reader) (models.AuditPage, error) { return r.Audit(query) })
	return reposerver.ListRepoAudit200JSONResponse(page), err
}
