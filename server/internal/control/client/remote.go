package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

const (
	callTimeout   = 5 * time.Second
	maxReplyBytes = 1 << 20
)

// Remote is a ControlPlane in another process.
type Remote struct {
	api   *client.Client
	token func(context.Context) (string, error)
}

// NewRemote returns a client of the control plane at url. It calls token to get the cell's token.
func NewRemote(url string, transport http.RoundTripper, token func(context.Context) (string, error)) (*Remote, error) {
	api, err := client.NewClient(url+rest.Prefix, client.WithHTTPClient(&http.Client{Transport: transport, Timeout: callTimeout}))
	return &Remote{api, token}, err
}

// Trade implements ControlPlane. It asks every time, so that a revoked token is refused at once.
func (r *Remote) Trade(ctx context.Context, token, project, repo string) (models.Location, error) {
	if strings.ContainsFunc(token, unicode.IsControl) {
		// Such a token cannot be sent in a header, and the transport's error would look like an
		// outage. Send a placeholder, which the control plane refuses.
		token = "malformed"
	}
	return call[models.Location](func() (*http.Response, error) { return r.api.Locate(ctx, project, repo, bearer(token)) })
}

// Keys implements ControlPlane.
func (r *Remote) Keys(ctx context.Context) (models.KeySet, error) {
	return call[models.KeySet](func() (*http.Response, error) { return r.api.GetKeys(ctx) })
}

// Heartbeat implements ControlPlane.
func (r *Remote) Heartbeat(ctx context.Context, cell string, request models.HeartbeatRequest) (models.HeartbeatReply, error) {
	token, err := r.token(ctx)
	if err != nil {
		return models.HeartbeatReply{}, err
	}
	return call[models.HeartbeatReply](func() (*http.Response, error) { return r.api.Heartbeat(ctx, cell, request, bearer(token)) })
}

// Revocations implements ControlPlane.
func (r *Remote) Revocations(ctx context.Context, cell string, after int64) (models.Revocations, error) {
	token, err := r.token(ctx)
	if err != nil {
		return models.Revocations{}, err
	}
	return call[models.Revocations](func() (*http.Response, error) {
		return r.api.ListRevocations(ctx, cell, &models.ListRevocationsParams{After: after}, bearer(token))
	})
}

func bearer(token string) client.RequestEditorFn {
	return func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+token)
		return nil
	}
}

func call[T any](send func() (*http.Response, error)) (T, error) {
	return callOn[T]("the control plane", maxReplyBytes, send)
}

// callOn sends a request and decodes the reply. It returns the server's refusals as they are,
// and reports every other failure as an outage.
func callOn[T any](server string, maxBytes int64, send func() (*http.Response, error)) (result T, _ error) {
	outage := func(cause error) error { return problem.Outage(server, cause) }
	reply, err := send()
	if err != nil {
		return result, outage(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxBytes))
	if reply.StatusCode == http.StatusOK {
		err = errors.Join(err, json.Unmarshal(body, &result))
		if err != nil {
			return result, outage(err)
		}
		return result, nil
	}
	var refusal models.Problem
	understood := json.Unmarshal(body, &refusal) == nil && refusal.Code != ""
	// A server that says why it is unavailable also says what mends it.
	if !understood || reply.StatusCode >= http.StatusInternalServerError && problem.Code(refusal.Code) != problem.Unavailable {
		return result, outage(fmt.Errorf("%s %s", reply.Status, refusal.Detail))
	}
	return result, problem.New(problem.Code(refusal.Code), "%s", refusal.Detail).WithHint("%s", refusal.Hint)
}
