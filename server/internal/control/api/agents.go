package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) ListAgentTokens(ctx context.Context, r controlserver.ListAgentTokensRequestObject) (controlserver.ListAgentTokensResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListAgentTokens(ctx, caller, r.Project, orZero(r.Params.Run), paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListAgentTokens200JSONResponse(page), err
}

func (a api) CreateAgentToken(ctx context.Context, r controlserver.CreateAgentTokenRequestObject) (controlserver.CreateAgentTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	token, err := a.Control.CreateAgentToken(ctx, caller, r.Project, *r.Body)
	return controlserver.CreateAgentToken201JSONResponse(token), err
}

func (a api) RevokeAgentToken(ctx context.Context, r controlserver.RevokeAgentTokenRequestObject) (controlserver.RevokeAgentTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RevokeAgentToken204Response{}, a.Control.RevokeAgentToken(ctx, caller, r.Project, r.ID)
}
