package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) Locate(ctx context.Context, r controlserver.LocateRequestObject) (controlserver.LocateResponseObject, error) {
	own := a.baseURL(ctx)
	ctx, caller := contextAndCaller(ctx)
	location, err := a.Control.Locate(ctx, caller, r.Project, r.Repo)
	if location.Cell == a.OwnCell {
		location.URL = own
	}
	location.GitURL = location.URL + "/git/" + r.Project + "/" + r.Repo + ".git"
	return controlserver.Locate200JSONResponse(location), err
}

func (a api) GetKeys(ctx context.Context, _ controlserver.GetKeysRequestObject) (controlserver.GetKeysResponseObject, error) {
	keys, err := a.Control.Keys(requestContext(ctx))
	return controlserver.GetKeys200JSONResponse(keys), err
}

func (a api) RotateKeys(ctx context.Context, _ controlserver.RotateKeysRequestObject) (controlserver.RotateKeysResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RotateKeys204Response{}, a.Control.RotateKeys(ctx, caller)
}

func (a api) ListCells(ctx context.Context, r controlserver.ListCellsRequestObject) (controlserver.ListCellsResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListCells(ctx, caller, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListCells200JSONResponse(page), err
}

func (a api) UpdateCell(ctx context.Context, r controlserver.UpdateCellRequestObject) (controlserver.UpdateCellResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	cell, err := a.Control.SetCellOpen(ctx, caller, r.Cell, r.Body.Open)
	return controlserver.UpdateCell200JSONResponse(cell), err
}

func (a api) ListCellTokens(ctx context.Context, r controlserver.ListCellTokensRequestObject) (controlserver.ListCellTokensResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListCellTokens(ctx, caller, r.Cell, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListCellTokens200JSONResponse(page), err
}

func (a api) CreateCellToken(ctx context.Context, r controlserver.CreateCellTokenRequestObject) (controlserver.CreateCellTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	token, err := a.Control.CreateCellToken(ctx, caller, r.Cell)
	return controlserver.CreateCellToken201JSONResponse(token), err
}

func (a api) RevokeCellToken(ctx context.Context, r controlserver.RevokeCellTokenRequestObject) (controlserver.RevokeCellTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RevokeCellToken204Response{}, a.Control.RevokeCellToken(ctx, caller, r.Cell, r.ID)
}

func (a api) Heartbeat(ctx context.Context, r controlserver.HeartbeatRequestObject) (controlserver.HeartbeatResponseObject, error) {
	reply, err := a.Control.Heartbeat(requestContext(ctx), r.Cell, *r.Body)
	return controlserver.Heartbeat200JSONResponse(reply), err
}

func (a api) ListRevocations(ctx context.Context, r controlserver.ListRevocationsRequestObject) (controlserver.ListRevocationsResponseObject, error) {
	list, err := a.Control.Revocations(requestContext(ctx), r.Cell, r.Params.After)
	return controlserver.ListRevocations200JSONResponse(list), err
}
