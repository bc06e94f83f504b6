package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	seeSpec = "See /openapi.yaml."
	// statusClientGone is nginx's convention. Only the log and the metrics see it.
	statusClientGone = 499
	// lfsPause spreads the eight retries of git-lfs over about as long as the SDKs keep trying.
	lfsPause = 2 * time.Second
)

// Status returns the HTTP status of a code.
func Status(code problem.Code) int {
	switch code {
	case problem.InvalidRequest:
		return http.StatusBadRequest
	case problem.Unauthorized:
		return http.StatusUnauthorized
	case problem.Forbidden:
		return http.StatusForbidden
	case problem.NotFound:
		return http.StatusNotFound
	case problem.AlreadyExists, problem.StaleBase, problem.Conflict, problem.BaseCompacted, problem.HistoryChanged, problem.NotReady:
		return http.StatusConflict
	case problem.VersionCompacted:
		return http.StatusGone
	case problem.TooLarge:
		return http.StatusRequestEntityTooLarge
	case problem.ContractViolation, problem.KeyReused:
		return http.StatusUnprocessableEntity
	case problem.Overloaded:
		return http.StatusTooManyRequests
	case problem.Unavailable, problem.OutcomeUnknown:
		return http.StatusServiceUnavailable
	case problem.NoModel:
		return http.StatusNotImplemented
	case problem.ModelFailed:
		return http.StatusBadGateway
	default:
		return http.StatusInternalServerError
	}
}

// WriteProblem answers with err, in the form that the route's clients show to their users: plain
// text for Git, LFS's JSON for git-lfs, and an RFC 9457 problem otherwise.
func WriteProblem(w http.ResponseWriter, r *http.Request, err error) {
	p := problem.From(err)
	status := Status(p.Code)
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(r.Context()), context.Canceled) {
		status = statusClientGone
	} else if isLFSBatch(r) && p.Code == problem.Unavailable && p.RetryAfter <= lfsPause {
		// git-lfs gives up at once on a batch that gets a 503. It waits and tries again only after a 429.
		status = http.StatusTooManyRequests
		waiting := *p
		waiting.RetryAfter = lfsPause
		p = &waiting
	}
	write(w, r, status, p)
}

func isLFSBatch(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/git/") && strings.HasSuffix(r.URL.Path, "/info/lfs/objects/batch")
}

func write(w http.ResponseWriter, r *http.Request, status int, p *problem.Error) {
	noteProblem(r, p)
	header := w.Header()
	for _, name := range []string{"Content-Length", "Content-Encoding", "Content-Disposition", "Etag"} {
		header.Del(name)
	}
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if p.RetryAfter > 0 || status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		header.Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(p.RetryAfter.Seconds())))))
	}
	git := strings.HasPrefix(r.URL.Path, "/git/")
	if status == http.StatusUnauthorized && header.Get("WWW-Authenticate") == "" {
		// A Basic challenge anywhere else would make browsers ask for a password.
		if git {
			header.Set("WWW-Authenticate", `Basic realm="Bothy"`)
		} else {
			header.Set("WWW-Authenticate", `Bearer realm="Bothy"`)
		}
	}
	hint := cmp.Or(p.Hint, seeSpec)
	switch {
	case git && strings.Contains(r.URL.Path, "/info/lfs/"):
		writeJSON(w, status, "application/vnd.git-lfs+json", map[string]string{
			"message": p.Detail + ". " + hint, "request_id": r.Header.Get(requestlog.Header),
		})
	case git:
		header.Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(status)
		fmt.Fprintf(w, "%s\n%s\n", p.Detail, hint)
	default:
		writeJSON(w, status, "application/problem+json", bodyOf(status, p))
	}
}

// LateProblem logs and describes an error for a reply whose status has been sent already.
func LateProblem(r *http.Request, err error) models.Problem {
	p := problem.From(err)
	noteProblem(r, p)
	return bodyOf(Status(p.Code), p)
}

func bodyOf(status int, p *problem.Error) models.Problem {
	body := p.Facts
	body.Hint = cmp.Or(p.Hint, seeSpec)
	body.SeeSpec = body.SeeSpec || body.Hint == seeSpec
	body.Status = status
	body.Title = http.StatusText(status)
	body.Code = string(p.Code)
	body.Detail = p.Detail
	return body
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, body any) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // An error means that the client has gone.
}

func noteProblem(r *http.Request, p *problem.Error) {
	requestlog.Note(r.Context(), slog.String("code", string(p.Code)))
	if p.Unwrap() != nil {
		requestlog.Note(r.Context(), slog.String("error", p.Error()))
	}
}

func invalid(format string, args ...any) *problem.Error {
	return problem.New(problem.InvalidRequest, format, args...).WithHint(seeSpec)
}

// clip shortens text that came from the client.
func clip(text string) string {
	const limit = 200
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
