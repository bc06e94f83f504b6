// Package remotemcp serves the MCP tools over HTTP. The tools call this process's own REST routes with the
// caller's token, so they pass the same access check, rate limit and acceptance step as any other client.
package remotemcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"time"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/mcp"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/httpx/intake"
	"bothy.example/bothy/server/internal/httpx/keepalive"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	maxBody  = 8 << 20
	maxBatch = 16
	// patience is how long a tool retries an overloaded server. MCP clients give up after about a minute.
	patience = 10 * time.Second
)

// Config is what the handler works with.
type Config struct {
	Control *control.Service
	// Routes are this process's own. Outside reaches the blob store and other cells, to which they may redirect.
	Routes  http.Handler
	Outside http.RoundTripper
	// Budget must not be the one of Routes, because a request holds its share while its tool waits for theirs.
	Budget *budget.Budget
	// Temp guards the disk of the temporary folder.
	Temp *space.Guard

	PublicURL   string
	CORSOrigins []string
	Version     string
	// KeepAlive is the interval of keepalives. Zero means the default.
	KeepAlive time.Duration
}

type handler struct {
	Config
	tools *mcp.Server
}

// New returns the handler of the tools.
func New(config Config) http.Handler { return handler{config, mcp.New(config.Version)} }

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err := h.checkOrigin(r); err != nil {
		rest.WriteProblem(w, r, err)
		return
	}
	client, token, err := h.authenticate(r)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	requestlog.Note(r.Context(), slog.String("user", token.User), slog.String("token_id", token.ID))
	if r.ContentLength > maxBody {
		// Many clients read no reply until they have sent everything.
		_, _ = io.CopyN(io.Discard, r.Body, intake.MaxBody)
		rest.WriteProblem(w, r, tooLarge())
		return
	}
	r.Body = io.NopCloser(io.LimitReader(r.Body, maxBody+1))
	// The keepalives bypass the budget, which would take the first of them for the end of the work.
	reply := keepalive.NewJSON(w)
	defer reply.Close()
	intake.Serve(h.Budget, h.Temp, cmp.Or(token.Project, "user "+token.User), token.ID, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkBody(r); err != nil {
			rest.WriteProblem(w, r, err)
			return
		}
		// Only a tool is slow, and its result is a 200 even if it fails.
		reply.Start(h.KeepAlive)
		h.tools.Answer(w, r, client, token)
	}), reply, r)
}

// checkBody limits a body's size, and the number of calls in a batch, all of which would run at once.
func checkBody(r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return problem.New(problem.InvalidRequest, "the body was cut off").WithHint("Send it again.").WithCause(err)
	} else if len(body) > maxBody {
		return tooLarge()
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var batch []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.NewDecoder(bytes.NewReader(body)).Decode(&batch) == nil && len(batch) > maxBatch {
		return problem.New(problem.TooLarge, "the batch has more than %d messages", maxBatch).WithHint("Send fewer at once.")
	}
	return nil
}

func tooLarge() error {
	return problem.New(problem.TooLarge, "the request is larger than %d MiB", maxBody>>20).WithHint("Call upload for a large file.")
}

// clientFor returns a client of this server that has a token, and acts for a request.
func (h Config) clientFor(r *http.Request, token string) (*bothy.Client, error) {
	own := &ownRoutes{Config: h, outer: r}
	client, err := bothy.New(rest.BaseURL(r, h.PublicURL), token, bothy.WithTransport(own), bothy.WithPatience(patience))
	if err != nil {
		return nil, problem.New(problem.Unauthorized, "%v", err).WithHint("Send the token alone, as it was printed.")
	}
	own.address = client.URL()
	return client, nil
}
