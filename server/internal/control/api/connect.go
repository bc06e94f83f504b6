package api

import (
	"context"

	"bothy.example/bothy/gen/controlserver"
)

func (a api) PreviewConsent(ctx context.Context, r controlserver.PreviewConsentRequestObject) (controlserver.PreviewConsentResponseObject, error) {
	request, caller := contextAndCaller(ctx)
	preview, err := a.OAuth.Preview(request, caller, a.baseURL(ctx), r.Body.Request)
	return controlserver.PreviewConsent200JSONResponse(preview), err
}

func (a api) GiveConsent(ctx context.Context, r controlserver.GiveConsentRequestObject) (controlserver.GiveConsentResponseObject, error) {
	request, caller := contextAndCaller(ctx)
	url, err := a.OAuth.Consent(request, caller, a.baseURL(ctx), *r.Body)
	return controlserver.GiveConsent201JSONResponse{URL: url}, err
}

func (a api) CreateFileLink(ctx context.Context, r controlserver.CreateFileLinkRequestObject) (controlserver.CreateFileLinkResponseObject, error) {
	request, caller := contextAndCaller(ctx)
	link, err := a.Control.CreateFileLink(request, caller, a.baseURL(ctx), r.Project, *r.Body)
	return controlserver.CreateFileLink201JSONResponse(link), err
}
