package api

import (
	"context"
	"strings"

	"bothy.example/bothy/gen/controlserver"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/edge/webauth"
	"bothy.example/bothy/server/internal/httpx/rest"
)

// SignInURL returns the address of the web page that redeems a sign-in code. The code is in the
// fragment, which browsers do not send, so it appears in no server log.
func SignInURL(baseURL, code string) string { return baseURL + "/#/signin/" + code }

func link(code models.NewToken, url string) models.OneTimeLink {
	return models.OneTimeLink{ID: code.ID, Code: code.Token, URL: url, ExpiresAt: orZero(code.ExpiresAt)}
}

func (a api) startSession(ctx context.Context, session control.Session) {
	webauth.SetSession(ginContext(ctx).Writer, a.baseURL(ctx), session.Token, *session.ExpiresAt)
	if session.Device != "" {
		webauth.SetDevice(ginContext(ctx).Writer, a.baseURL(ctx), session.Device)
	}
}

func (a api) SignIn(ctx context.Context, r controlserver.SignInRequestObject) (controlserver.SignInResponseObject, error) {
	// The token is in the body, so the middleware has not applied the rate limit to it. A bad token
	// is left for SignIn to report.
	if caller, err := a.Control.Authenticate(requestContext(ctx), strings.TrimSpace(r.Body.Token)); err == nil {
		if err := a.Rate.Count(caller.Identity().Token.ID); err != nil {
			return nil, err
		}
	}
	var session control.Session
	var err error
	if r.Body.User != "" || r.Body.Password != "" {
		session, err = a.Control.SignInWithPassword(requestContext(ctx), *r.Body, guesser(ctx))
	} else {
		session, err = a.Control.SignIn(requestContext(ctx), *r.Body)
	}
	if err != nil {
		return nil, err
	}
	a.startSession(ctx, session)
	return controlserver.SignIn200JSONResponse(session.Identity), nil
}

func (a api) SignOut(ctx context.Context, _ controlserver.SignOutRequestObject) (controlserver.SignOutResponseObject, error) {
	c := ginContext(ctx)
	if err := a.Control.SignOut(requestContext(ctx), rest.Secret(c.Request)); err != nil {
		return nil, err
	}
	webauth.ClearSession(c.Writer, a.baseURL(ctx))
	return controlserver.SignOut204Response{}, nil
}

func (a api) CreateSignInLink(ctx context.Context, r controlserver.CreateSignInLinkRequestObject) (controlserver.CreateSignInLinkResponseObject, error) {
	base := a.baseURL(ctx)
	ctx, caller := contextAndCaller(ctx)
	code, err := a.Control.CreateSignInCode(ctx, caller, r.User)
	return controlserver.CreateSignInLink201JSONResponse(link(code, SignInURL(base, code.Token))), err
}

func (a api) CreateInvitation(ctx context.Context, r controlserver.CreateInvitationRequestObject) (controlserver.CreateInvitationResponseObject, error) {
	base := a.baseURL(ctx)
	ctx, caller := contextAndCaller(ctx)
	code, err := a.Control.CreateInvitation(ctx, caller, r.Project, *r.Body)
	return controlserver.CreateInvitation201JSONResponse(link(code, base+"/#/invite/"+code.Token)), err
}

func (a api) ListInvitations(ctx context.Context, r controlserver.ListInvitationsRequestObject) (controlserver.ListInvitationsResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	page, err := a.Control.ListInvitations(ctx, caller, r.Project, paging(r.Params.Limit, r.Params.Cursor))
	return controlserver.ListInvitations200JSONResponse(page), err
}

func (a api) RevokeInvitation(ctx context.Context, r controlserver.RevokeInvitationRequestObject) (controlserver.RevokeInvitationResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.RevokeInvitation204Response{}, a.Control.RevokeInvitation(ctx, caller, r.Project, r.ID)
}

func (a api) PreviewInvitation(ctx context.Context, r controlserver.PreviewInvitationRequestObject) (controlserver.PreviewInvitationResponseObject, error) {
	invitation, err := a.Control.PreviewInvitation(requestContext(ctx), r.Body.Code)
	return controlserver.PreviewInvitation200JSONResponse(invitation), err
}

func (a api) AcceptInvitation(ctx context.Context, r controlserver.AcceptInvitationRequestObject) (controlserver.AcceptInvitationResponseObject, error) {
	if r.Body.User != "" || r.Body.Password != "" {
		project, session, err := a.Control.AcceptByName(requestContext(ctx), *r.Body, guesser(ctx))
		if err != nil {
			return nil, err
		}
		a.startSession(ctx, session)
		return controlserver.AcceptInvitation200JSONResponse(project), nil
	}
	if err := a.identify(ginContext(ctx)); err != nil {
		return nil, err
	}
	ctx, caller := contextAndCaller(ctx)
	project, err := a.Control.AcceptInvitation(ctx, caller, r.Body.Code)
	return controlserver.AcceptInvitation200JSONResponse(project), err
}
