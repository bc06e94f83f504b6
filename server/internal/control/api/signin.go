package api

import (
	"cmp"
	"context"
	"crypto/rand"

	"bothy.example/bothy/gen/controlserver"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/oidc"
	"bothy.example/bothy/server/internal/control/password"
	"bothy.example/bothy/server/internal/edge/webauth"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

// guesser ignores X-Forwarded-For, which a client could vary to get more guesses.
func guesser(ctx context.Context) password.Guesser {
	request := ginContext(ctx).Request
	return password.Guesser{Address: request.RemoteAddr, Device: webauth.Device(request)}
}

func (a api) SetPassword(ctx context.Context, r controlserver.SetPasswordRequestObject) (controlserver.SetPasswordResponseObject, error) {
	request, caller := contextAndCaller(ctx)
	device, err := a.Control.SetPassword(request, caller, *r.Body)
	if err == nil {
		webauth.SetDevice(ginContext(ctx).Writer, a.baseURL(ctx), device)
	}
	return controlserver.SetPassword204Response{}, err
}

func (a api) GetSignInMethods(_ context.Context, _ controlserver.GetSignInMethodsRequestObject) (controlserver.GetSignInMethodsResponseObject, error) {
	var methods controlserver.GetSignInMethods200JSONResponse
	if a.OIDC != nil {
		methods.OidcProvider = a.OIDC.Host()
	}
	return methods, nil
}

// attemptFor completes what the browser keeps. To connect an identity, it also identifies the caller.
func (a api) attemptFor(ctx context.Context, kept webauth.Attempt) (oidc.Attempt, error) {
	if a.OIDC == nil {
		return oidc.Attempt{}, problem.New(problem.NotFound, "this server has no sign-in provider").WithHint("Sign in with a password, a link or a token.")
	}
	attempt := oidc.Attempt{Secret: kept.Secret, RedirectURL: a.baseURL(ctx) + webauth.OIDCPage}
	if !kept.Connect {
		return attempt, nil
	}
	if err := a.identify(ginContext(ctx)); err != nil {
		return attempt, err
	}
	_, caller := contextAndCaller(ctx)
	attempt.Session = rest.Secret(ginContext(ctx).Request)
	return attempt, a.Control.CheckMayConnect(caller)
}

func (a api) BeginOIDC(ctx context.Context, r controlserver.BeginOIDCRequestObject) (controlserver.BeginOIDCResponseObject, error) {
	if r.Body.Connect && r.Body.Invitation != "" {
		return nil, problem.New(problem.InvalidRequest, `"connect" and "invitation" do not go together`).WithHint("Send one of the two.")
	}
	kept := webauth.Attempt{Secret: rand.Text(), Connect: r.Body.Connect, Next: r.Body.Next, Invitation: r.Body.Invitation}
	attempt, err := a.attemptFor(ctx, kept)
	if err != nil {
		return nil, err
	}
	url, err := a.OIDC.Begin(requestContext(ctx), attempt)
	if err == nil {
		webauth.SetAttempt(ginContext(ctx).Writer, a.baseURL(ctx), kept)
	}
	return controlserver.BeginOIDC200JSONResponse{URL: url}, err
}

func (a api) FinishOIDC(ctx context.Context, r controlserver.FinishOIDCRequestObject) (controlserver.FinishOIDCResponseObject, error) {
	kept := webauth.AttemptOf(ginContext(ctx).Request)
	attempt, err := a.attemptFor(ctx, kept)
	if err != nil {
		return nil, err
	}
	person, err := a.OIDC.Finish(requestContext(ctx), attempt, r.Body.Code, r.Body.State)
	if err != nil {
		return nil, err
	}
	webauth.ClearAttempt(ginContext(ctx).Writer, a.baseURL(ctx))
	next := controlserver.FinishOIDC200JSONResponse{URL: cmp.Or(kept.Next, "/")}
	if kept.Connect {
		ctx, caller := contextAndCaller(ctx)
		return next, a.Control.ConnectOIDC(ctx, caller, person)
	}
	session, err := a.Control.SignInWithOIDC(requestContext(ctx), person, kept.Invitation)
	if err == nil {
		a.startSession(ctx, session)
	}
	return next, err
}

func (a api) DisconnectOIDC(ctx context.Context, r controlserver.DisconnectOIDCRequestObject) (controlserver.DisconnectOIDCResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.DisconnectOIDC204Response{}, a.Control.DisconnectOIDC(ctx, caller, r.User)
}

func (a api) BeginLogin(_ context.Context, _ controlserver.BeginLoginRequestObject) (controlserver.BeginLoginResponseObject, error) {
	return controlserver.BeginLogin201JSONResponse(a.Control.BeginLogin()), nil
}

func (a api) ApproveLogin(ctx context.Context, r controlserver.ApproveLoginRequestObject) (controlserver.ApproveLoginResponseObject, error) {
	ctx, caller := contextAndCaller(ctx)
	return controlserver.ApproveLogin204Response{}, a.Control.ApproveLogin(ctx, caller, r.Body.Code)
}

func (a api) CollectLogin(ctx context.Context, r controlserver.CollectLoginRequestObject) (controlserver.CollectLoginResponseObject, error) {
	token, err := a.Control.CollectLogin(requestContext(ctx), *r.Body)
	return controlserver.CollectLogin200JSONResponse(models.CollectedLogin{Token: token}), err
}
