package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
)

func (a api) ListAudit(ctx context.Context, r controlserver.ListAuditRequestObject) (controlserver.ListAuditResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	query, err := audit.NewQuery(r.Params)
	if err != nil {
		return nil, err
	}
	page, err := a.Control.ListAudit(ctx, caller, r.Project, query)
	return controlserver.ListAudit200JSONResponse(page), err
}

func (a api) ListServerAudit(ctx context.Context, r controlserver.ListServerAuditRequestObject) (controlserver.ListServerAuditResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	query, err := audit.NewQuery(models.ListAuditParams(r.Params))
	if err != nil {
		return nil, err
	}
	page, err := a.Control.ListServerAudit(ctx, caller, query)
	return controlserver.ListServerAudit200JSONResponse(page), err
}
