package bothy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// maxReplyBytes bounds the JSON that is held in memory. It is above the history item of the largest submit.
const maxReplyBytes = 256 << 20

// builder makes a request anew for each attempt, for the API at server.
type builder func(server string) (*http.Request, error)

// call is one operation of the API, however many attempts it takes.
type call struct {
	build builder
	// repo is set for the routes that a cell serves.
	repo *Repo
	// write is set if the call changes something, so that a lost reply leaves its outcome unknown.
	write bool
	key   string
	// resend says that a write which may have arrived can be sent again.
	resend bool
	// once allows no second attempt of any kind.
	once bool
	// accept consumes a reply below 400, and closes or keeps its body.
	accept func(*http.Response) error
}

// attempt is how one try of a call ended.
type attempt struct {
	err        error
	host       string
	sent       bool
	retryAfter time.Duration
}

func (c *Client) do(ctx context.Context, op call) error {
	retries := backoff{patience: c.patience}
	var way route
	var uncertainHost string // It is the host that may have applied the write, if any.
	for {
		try := c.try(ctx, op, &way)
		if try.err == nil {
			return nil
		}
		if op.write && try.mayHaveLanded() {
			uncertainHost = try.host
		}
		if !op.once && (uncertainHost == "" || op.resend) {
			if way.reroute(op.repo, try) || retries.wait(ctx, try) {
				continue
			}
			if ctx.Err() != nil {
				try.err = ctx.Err()
			}
		}
		if uncertainHost != "" && (op.key == "" || !isFinalRefusal(try.err)) {
			return &OutcomeUnknownError{Host: uncertainHost, Key: op.key, Err: try.err}
		}
		return try.err
	}
}

func (c *Client) try(ctx context.Context, op call, way *route) attempt {
	server, secret, err := way.choose(ctx, c, op.repo)
	if err != nil {
		return attempt{err: err}
	}
	request, err := op.build(server + apiPrefix)
	if err != nil {
		return attempt{err: err}
	}
	if secret != "" {
		request.Header.Set("Authorization", "Bearer "+secret)
	}
	host := request.URL.Host
	reply, sent, err := c.exchange(ctx, request)
	if err != nil {
		return attempt{err: err, host: host, sent: sent}
	}
	if reply.StatusCode >= http.StatusBadRequest {
		defer reply.Body.Close()
		return attempt{err: refusal(reply, host), host: host, sent: true, retryAfter: retryAfter(reply)}
	}
	err = op.accept(reply)
	if err == nil && op.repo != nil && reply.Header.Get("Bothy-Forwarded") != "" {
		way.forwarded(ctx, op.repo)
	}
	return attempt{err: err, host: host, sent: true}
}

func (a attempt) mayHaveLanded() bool {
	if problem, ok := errors.AsType[*Problem](a.err); ok {
		return a.sent && problem.Status >= http.StatusInternalServerError && problem.Code != CodeUnavailable
	}
	return a.sent && !errors.Is(a.err, errNotBothy) && !errors.Is(a.err, errCutOff)
}

// isFinalRefusal reports whether the server refused the write after looking up its
// idempotency key. That proves that no earlier attempt landed.
func isFinalRefusal(err error) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && (problem.Status == http.StatusConflict || problem.Status == http.StatusGone || problem.Status == http.StatusUnprocessableEntity)
}

// fetch makes a call whose reply is JSON, or empty for struct{}.
func fetch[T any](ctx context.Context, c *Client, op call) (T, error) {
	var result T
	op.accept = func(reply *http.Response) error {
		defer reply.Body.Close()
		host := reply.Request.URL.Host
		if reply.StatusCode >= http.StatusMultipleChoices {
			return refusal(reply, host)
		}
		body, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes))
		if err != nil || reply.StatusCode == http.StatusNoContent {
			return err
		}
		if len(body) == maxReplyBytes {
			return &UnreachableError{Host: host, Err: fmt.Errorf("%w: its reply is longer than %d MiB", errNotBothy, maxReplyBytes>>20), Hint: addressHint}
		}
		if err := json.Unmarshal(body, &result); err != nil && strings.HasPrefix(reply.Header.Get("Content-Type"), "application/json") {
			// The reply may have been cut off on its way, after a write landed.
			return &UnreachableError{Host: host, Err: err}
		} else if err != nil {
			return &UnreachableError{Host: host, Err: fmt.Errorf("%w: its reply is not JSON", errNotBothy), Hint: addressHint}
		}
		return nil
	}
	err := c.do(ctx, op)
	return result, err
}

// read makes a call to a repository that is safe to repeat.
func read[T any](ctx context.Context, r *Repo, build builder) (T, error) {
	return fetch[T](ctx, r.client, call{repo: r, build: build})
}
