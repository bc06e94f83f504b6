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
	// ForwardedHeader names the cell that really served a reply, so that clients can go there directly.
	ForwardedHeader = "Bothy-Forwarded"
	// hopHeader stops a request from being routed twice. A client that sends it only loses affinity.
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
	served, failure := p.hits, replica.ErrNone
	for tried := []string{}; ; {
		replica, found := p.nextReplica(repoID, tried)
		if !found || replica.URL == p.Self {
			break
		}
		tried = append(tried, replica.URL)
		if failure = out.send(replica.Leased, p.Peers, replica.URL, keepHost); failure == nil {
			served.Inc()
			requestlog.Note(r.Context(), slog.String("replica", replica.URL))
			return nil
		}
		if !out.canResend() {
			return out.explain("the repository's replica", failure)
		}
		if served = p.misses; out.reached.Load() && !out.reads() {
			out.w = &doubting{ResponseWriter: w, r: r, doubt: out.explain("the repository's replica", failure)}
		}
	}
	if p.Local == nil {
		return out.explain("the repository's cell", failure)
	}
	served.Inc()
	p.Local.ServeHTTP(out.w, out.request(r.Context()))
	return nil
}

// nextReplica ranks anew, since replicas may have come and gone while one kept the request waiting.
func (p *proxy) nextReplica(repoID string, tried []string) (replica.Replica, bool) {
	for _, candidate := range p.Rank(repoID) {
		if !slices.Contains(tried, candidate.URL) {
			return candidate, true
		}
	}
	return replica.Replica{}, false
}

// doubting answers for a write that an earlier replica may have landed. It replaces
// the refusals that never got to its resend key, and would say that nothing was changed.
type doubting struct {
	http.ResponseWriter
	r        *http.Request
	doubt    error
	replaced bool
}

func (d *doubting) WriteHeader(status int) {
	if d.replaced = status == http.StatusUnauthorized || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError; d.replaced {
		rest.WriteProblem(d.ResponseWriter, d.r, d.doubt)
		return
	}
	d.ResponseWriter.WriteHeader(status)
}

func (d *doubting) Write(p []byte) (int, error) {
	if d.replaced {
		return len(p), nil
	}
	return d.ResponseWriter.Write(p)
}

func (d *doubting) Unwrap() http.ResponseWriter { return d.ResponseWriter }

// forward passes a request to another cell, as if it had been sent there: the links
// in the reply must lead to that cell.
func (p *proxy) forward(w http.ResponseWriter, r *http.Request, to target, location models.Location) error {
	p.forwards.Inc()
	requestlog.Note(r.Context(), slog.String("cell", location.Cell))
	w.Header().Set(ForwardedHeader, location.Cell)
	out := &outgoing{w: w, r: r, to: to}
	defer out.close()
	if err := out.send(context.Background(), p.Cells, location.URL, becomeHost); err != nil {
		return out.explain("the cell "+location.Cell, err)
	}
	return nil
}

// ToAnyReplica passes on the requests for signed links, which carry their own authority.
func ToAnyReplica(config Config) http.Handler {
	// Links have no affinity, so their counts go to no registry.
	config.Metrics = nil
	p := newProxy(config)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := p.route(w, r, target{}, r.URL.Path); err != nil {
			rest.WriteProblem(w, r, err)
		}
	})
}

// ToControl passes the control plane's routes on to it, so that a client needs only one address.
func ToControl(transport http.RoundTripper, controlURL string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out := &outgoing{w: w, r: r, to: target{action: path.Base(r.URL.Path)}}
		if err := out.send(context.Background(), transport, controlURL, becomeHost); err != nil {
			rest.WriteProblem(w, r, out.explain("the control plane", err))
		}
	})
}

// keepHost lets a replica build links to the address that the client used.
func keepHost(r *httputil.ProxyRequest) {
	r.Out.Host = r.In.Host
	r.Out.Header.Set("X-Forwarded-Proto", rest.Scheme(r.In))
}

func becomeHost(r *httputil.ProxyRequest) { r.Out.Header.Set("X-Forwarded-Proto", r.Out.URL.Scheme) }
