package proxy

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"path"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const (
	// ForwardedHeader names the cell that served a forwarded request, so that clients can go there
	// directly.
	ForwardedHeader = "Bothy-Forwarded"
	// hopHeader marks a request that has been routed to a replica, so that it is not routed again.
	// A client that sets it gains nothing, and only loses affinity.
	hopHeader = "Bothy-Hop"
)

// route serves a request from the first of its repository's replicas that answers.
func (p *proxy) route(w http.ResponseWriter, r *http.Request, to target, repoID string) error {
	if p.Local != nil && (p.Rank == nil || r.Header.Get(hopHeader) != "") {
		p.Local.ServeHTTP(w, r)
		return nil
	}
	out := &outgoing{w: w, r: r, to: to}
	defer out.close()
	r.Header.Set(hopHeader, "1")
	// outcome counts a hit until the first replica has failed, and a miss after that.
	outcome := p.hits
	failure := replica.ErrNone
	var tried []string
	for {
		replica, found := p.nextReplica(repoID, tried)
		if !found || replica.URL == p.Self {
			break
		}
		tried = append(tried, replica.URL)
		failure = out.send(replica.Leased, p.Peers, replica.URL, keepHost)
		if failure == nil {
			outcome.Inc()
			requestlog.Note(r.Context(), slog.String("replica", replica.URL))
			return nil
		}
		if !out.canResend() {
			return out.explain("the repository's replica", failure)
		}
		outcome = p.misses
		if out.reached.Load() && !out.isRead() {
			out.w = &uncertainWriter{ResponseWriter: w, r: r, unknownOutcome: out.explain("the repository's replica", failure)}
		}
	}
	if p.Local == nil {
		return out.explain("the repository's cell", failure)
	}
	outcome.Inc()
	p.Local.ServeHTTP(out.w, out.request(r.Context()))
	return nil
}

// nextReplica returns the best replica that has not been tried. It ranks them again each time,
// since replicas may have joined or left during the last attempt.
func (p *proxy) nextReplica(repoID string, tried []string) (replica.Replica, bool) {
	for _, candidate := range p.Rank(repoID) {
		if !slices.Contains(tried, candidate.URL) {
			return candidate, true
		}
	}
	return replica.Replica{}, false
}

// uncertainWriter wraps the reply to a retried write that an earlier replica may already have
// applied. A 401, 429 or 5xx from the retry may come before the resend key is looked up, and would
// wrongly say that nothing was changed. Those replies are replaced with the "outcome unknown"
// error.
type uncertainWriter struct {
	http.ResponseWriter
	r              *http.Request
	unknownOutcome error
	replaced       bool
}

func (u *uncertainWriter) WriteHeader(status int) {
	u.replaced = status == http.StatusUnauthorized || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	if u.replaced {
		rest.WriteProblem(u.ResponseWriter, u.r, u.unknownOutcome)
		return
	}
	u.ResponseWriter.WriteHeader(status)
}

func (u *uncertainWriter) Write(p []byte) (int, error) {
	if u.replaced {
		return len(p), nil
	}
	return u.ResponseWriter.Write(p)
}

func (u *uncertainWriter) Unwrap() http.ResponseWriter { return u.ResponseWriter }

// forward passes a request to another cell. It uses that cell's host name, because the links in the
// reply must lead to that cell.
func (p *proxy) forward(w http.ResponseWriter, r *http.Request, to target, location models.Location) error {
	p.forwards.Inc()
	requestlog.Note(r.Context(), slog.String("cell", location.Cell))
	w.Header().Set(ForwardedHeader, location.Cell)
	out := &outgoing{w: w, r: r, to: to}
	defer out.close()
	if err := out.send(context.Background(), p.Cells, location.URL, useTargetHost); err != nil {
		return out.explain("the cell "+location.Cell, err)
	}
	return nil
}

// ToAnyReplica passes requests for signed links to a replica. It does not authenticate them, since
// the replica checks the link's signature.
func ToAnyReplica(config Config) http.Handler {
	// Links have no affinity, so keep them out of the affinity metrics.
	config.Metrics = nil
	p := newProxy(config)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := p.route(w, r, target{}, r.URL.Path); err != nil {
			rest.WriteProblem(w, r, err)
		}
	})
}

// ToControl forwards the control plane's routes to it, so that a client needs only one address.
func ToControl(transport http.RoundTripper, controlURL string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out := &outgoing{w: w, r: r, to: target{action: path.Base(r.URL.Path)}}
		if err := out.send(context.Background(), transport, controlURL, useTargetHost); err != nil {
			rest.WriteProblem(w, r, out.explain("the control plane", err))
		}
	})
}

// keepHost lets a replica build links to the address that the client used.
func keepHost(r *httputil.ProxyRequest) {
	r.Out.Host = r.In.Host
	r.Out.Header.Set("X-Forwarded-Proto", rest.Scheme(r.In))
}

func useTargetHost(r *httputil.ProxyRequest) { r.Out.Header.Set("X-Forwarded-Proto", r.Out.URL.Scheme) }
