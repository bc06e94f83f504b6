package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) ListMembers(ctx context.Context, r controlserver.ListMembersRequestObject) (controlserver.ListMembersResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListMembers(ctx, caller, r.Project, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListMembers200JSONResponse(page), err
}

func (a api) SetMember(ctx context.Context, r controlserver.SetMemberRequestObject) (controlserver.SetMemberResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	member, err := a.Control.SetMember(ctx, caller, r.Project, r.User, *r.Body)
	return controlserver.SetMember200JSONResponse(member), err
}

func (a api) RemoveMember(ctx context.Context, r controlserver.RemoveMemberRequestObject) (controlserver.RemoveMemberResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RemoveMember204Response{}, a.Control.RemoveMember(ctx, caller, r.Project, r.User)
}
