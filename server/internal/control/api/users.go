package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) GetMe(ctx context.Context, _ controlserver.GetMeRequestObject) (controlserver.GetMeResponseObject, error) {
	_, caller := contextAndCaller(ctx)
	return controlserver.GetMe200JSONResponse(caller.Identity()), nil
}

func (a api) ListUsers(ctx context.Context, r controlserver.ListUsersRequestObject) (controlserver.ListUsersResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListUsers(ctx, caller, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListUsers200JSONResponse(page), err
}

func (a api) CreateUser(ctx context.Context, r controlserver.CreateUserRequestObject) (controlserver.CreateUserResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	user, err := a.Control.CreateUser(ctx, caller, *r.Body)
	return controlserver.CreateUser201JSONResponse(user), err
}

func (a api) UpdateUser(ctx context.Context, r controlserver.UpdateUserRequestObject) (controlserver.UpdateUserResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	user, err := a.Control.UpdateUser(ctx, caller, r.User, *r.Body)
	return controlserver.UpdateUser200JSONResponse(user), err
}

func (a api) DeleteUser(ctx context.Context, r controlserver.DeleteUserRequestObject) (controlserver.DeleteUserResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.DeleteUser204Response{}, a.Control.DeleteUser(ctx, caller, r.User)
}

func (a api) ListUserTokens(ctx context.Context, r controlserver.ListUserTokensRequestObject) (controlserver.ListUserTokensResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListUserTokens(ctx, caller, r.User, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListUserTokens200JSONResponse(page), err
}

func (a api) CreateUserToken(ctx context.Context, r controlserver.CreateUserTokenRequestObject) (controlserver.CreateUserTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	token, err := a.Control.CreateUserToken(ctx, caller, r.User, *r.Body)
	return controlserver.CreateUserToken201JSONResponse(token), err
}

func (a api) RevokeUserToken(ctx context.Context, r controlserver.RevokeUserTokenRequestObject) (controlserver.RevokeUserTokenResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RevokeUserToken204Response{}, a.Control.RevokeUserToken(ctx, caller, r.User, r.ID)
}
