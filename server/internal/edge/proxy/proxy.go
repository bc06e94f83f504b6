// Package proxy receives every request for a repository. It authenticates the request, trades a
// token for a credential, and passes the request to the right replica or cell.
package proxy

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/edge/cutoff"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

// Config describes what one process can reach.
type Config struct {
	// Cell is the cell that this process serves. With none, every request is forwarded.
	Cell   string
	Verify func(ctx context.Context, credential string) (access.Grant, error)
	Trade  func(ctx context.Context, token, project, repo string) (models.Location, error)
	// Check ends the requests that are under way when their grant is revoked.
	Check cutoff.Check

	// Local is this process's Git service, if it has one. Self is the URL under which it is
	// registered as a replica.
	Local http.Handler
	Self  string
	// Rank lists the replicas to try for a repository, in order. If it is nil, Local serves every
	// request.
	Rank func(repoID string) []replica.Replica
	// Peers reaches this cell's replicas, and Cells the other cells.
	Peers, Cells http.RoundTripper

	// Serving is cancelled when the process begins to shut down, which ends the event streams.
	Serving context.Context
	Metrics prometheus.Registerer
}

type proxy struct {
	Config
	hits, misses, forwards prometheus.Counter
}

// New serves /api/v1/repos/ and /git/.
func New(config Config) http.Handler { return newProxy(config) }

func newProxy(config Config) *proxy {
	metrics := promauto.With(config.Metrics)
	affinity := metrics.NewCounterVec(prometheus.CounterOpts{
		Name: "bothy_affinity_requests_total", Help: "Requests served by their repository's first replica (hit) or another (miss).",
	}, []string{"result"})
	return &proxy{config, affinity.WithLabelValues("hit"), affinity.WithLabelValues("miss"), metrics.NewCounter(prometheus.CounterOpts{
		Name: "bothy_forwarded_requests_total", Help: "Requests passed on to another cell.",
	})}
}

// target is what a request's path names.
type target struct {
	project, repo string
	// action is the rest of the path, such as "submit" or "info/refs". For the control plane, it is the path's last part.
	action string
	git    bool
}

// isRead reports whether a request with this method changes nothing.
func (t target) isRead(method string) bool {
	switch t.action {
	case "git-upload-pack", "info/lfs/objects/batch", "lfs/batch", "texts", "ask", "compare", "merge", "locate", "preview":
		// With other methods, the end of a control plane's path may be a name that someone chose.
		if method == http.MethodPost {
			return true
		}
	}
	return method == http.MethodGet || method == http.MethodHead
}

func parseTarget(path string) (target, bool) {
	below, git := strings.CutPrefix(path, "/git/")
	parts := strings.SplitN(strings.TrimPrefix(below, rest.Prefix+"/repos/"), "/", 3)
	if len(parts) < 3 {
		return target{}, false
	}
	if git {
		parts[1] = strings.TrimSuffix(parts[1], ".git")
	}
	return target{parts[0], parts[1], parts[2], git}, parts[0] != "" && parts[1] != ""
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	to, ok := parseTarget(r.URL.Path)
	if !ok {
		rest.WriteProblem(w, r, problem.New(problem.NotFound, "this path names nothing in a repository").
			WithHint("Git's address is /git/PROJECT/REPO.git, and the other routes are in /openapi.yaml."))
		return
	}
	secret := rest.Secret(r)
	location, err := p.authorize(r.Context(), secret, to)
	if err != nil {
		rest.WriteProblem(w, r, err)
		return
	}
	if to.action == "events" {
		ctx, stop := p.watch(r.Context(), func(ctx context.Context) error {
			_, err := p.authorize(ctx, secret, to)
			return err
		})
		defer stop()
		r = r.WithContext(ctx)
	}
	if r.ContentLength != 0 && !credential.Resembles(secret) {
		r = p.recheckAfterBody(r, secret, to)
	}
	r.Header.Set("Authorization", "Bearer "+location.Credential)
	if location.Cell == p.Cell {
		err = p.serveInCell(w, r, to, location)
	} else {
		err = p.forward(w, r, to, location)
	}
	if err != nil {
		rest.WriteProblem(w, r, err)
	}
}

// authorize checks a token or credential. It returns the repository's location, with the credential
// to send there.
func (p *proxy) authorize(ctx context.Context, secret string, to target) (models.Location, error) {
	switch {
	case secret == "":
		return models.Location{}, control.NoToken()
	case !credential.Resembles(secret):
		return p.Trade(ctx, secret, to.project, to.repo)
	case p.Cell == "":
		return models.Location{}, problem.New(problem.Unauthorized, "a credential is good only at its cell, and this is the control plane").
			WithHint("Use the url that locate gave, or send a token.")
	}
	grant, err := p.Verify(ctx, secret)
	if err == nil && (grant.Repo.Project != to.project || grant.Repo.Name != to.repo) {
		err = problem.New(problem.NotFound, "this credential can see only %s/%s", grant.Repo.Project, grant.Repo.Name).
			WithHint("Call locate for each repository.")
	}
	return models.Location{RepoID: grant.Repo.ID, Cell: p.Cell, Credential: secret}, err
}

// serveInCell routes a request within this cell, for as long as its grant holds.
func (p *proxy) serveInCell(w http.ResponseWriter, r *http.Request, to target, location models.Location) error {
	grant, err := p.Verify(r.Context(), location.Credential)
	if err != nil {
		return err
	}
	noteCaller(r.Context(), grant)
	if to.action == "events" {
		// A token outlasts a change of its user's read paths, but the stream must not. This ends it cleanly.
		ctx, stop := p.watch(r.Context(), func(context.Context) error { return p.Check(grant.Basis) })
		defer stop()
		return p.route(w, r.WithContext(ctx), to, location.RepoID)
	}
	p.Check.Serve(w, r, cutoff.Request{Basis: grant.Basis, Writes: !to.isRead(r.Method)}, func(w http.ResponseWriter, r *http.Request) {
		if err := p.route(w, r, to, location.RepoID); err != nil {
			rest.WriteProblem(w, r, err)
		}
	})
	return nil
}

func noteCaller(ctx context.Context, grant access.Grant) {
	requestlog.Note(ctx, slog.String("user", grant.Actor.User))
	if grant.Actor.Agent != "" {
		requestlog.Note(ctx, slog.String("agent", grant.Actor.Agent), slog.String("run", grant.Actor.Run))
	}
}
