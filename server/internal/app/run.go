package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/spec"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/edge/web"
	"bothy.example/bothy/server/internal/edge/webauth"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/httpx/stall"
)

const (
	headerTimeout  = 20 * time.Second
	maxHeaderBytes = 64 << 10
	// idleTimeout is longer than the one of Go's clients and of common load balancers,
	// so that they are the ones to close a connection.
	idleTimeout = 2 * time.Minute
	// defaultStallTimeout limits how long a client may be silent, so a transfer that keeps moving is never cut off.
	defaultStallTimeout = 5 * time.Minute
	// drainTimeout fits within the 30 seconds that Kubernetes allows.
	drainTimeout = 25 * time.Second
)

// handler adds the routes that every process has, and what surrounds all routes.
func (p *process) handler() (http.Handler, error) {
	p.routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	p.routes.HandleFunc("GET /readyz", p.serveReadiness)
	p.routes.Handle("GET /metrics", promhttp.HandlerFor(p.metrics, promhttp.HandlerOpts{}))
	p.routes.HandleFunc("GET /openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		fmt.Fprint(w, spec.YAML())
	})
	p.routes.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) { rest.WriteProblem(w, r, rest.NoRoute(r)) })
	if p.plane != nil {
		p.routes.Handle("/", web.Handler())
	}
	sessions, err := webauth.Sessions(p.PublicURL, p.routes)
	if err != nil {
		return nil, err
	}
	observe := observeRequests(p.metrics)
	return requestlog.Handler(p.logger, observe, stall.Bodies(p.network.stallTimeout, webauth.CORS(p.CORSOrigins, rest.LimitHeaders(p.withMCP(observe, sessions))))), nil
}

// every adds a periodic job. It carries on after a failure, and logs only the first failure of a series.
func (p *process) every(interval time.Duration, what string, work func(context.Context) error) {
	p.jobs = append(p.jobs, func(ctx context.Context) error {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for failing := false; ; {
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.C:
			}
			err := work(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				p.logger.Warn("cannot "+what, "error", err)
			} else if err == nil && failing {
				p.logger.Info("can " + what + " again")
			}
			failing = err != nil
		}
	})
}

// run serves until p.serving ends or a job fails. Jobs stop only after the drain.
func (p *process) run(handler http.Handler, stopServing func()) error {
	server := &http.Server{
		Handler: handler, TLSConfig: p.network.tls, ReadHeaderTimeout: min(headerTimeout, p.network.stallTimeout),
		IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(p.logger.Handler(), slog.LevelWarn),
	}
	working, stopWorking := context.WithCancel(context.WithoutCancel(p.serving))
	var group errgroup.Group
	start := func(job func(context.Context) error) {
		group.Go(func() error {
			err := job(working)
			if errors.Is(err, http.ErrServerClosed) || errors.Is(err, context.Cause(working)) {
				return nil
			}
			stopServing()
			return err
		})
	}
	start(func(context.Context) error { return p.network.serve(server) })
	for _, job := range p.jobs {
		start(job)
	}
	p.logger.Info("serving", "url", p.network.localURL(), "roles", p.Roles, "cell", p.Storage.Cell, "version", p.Version)

	if p.replicas != nil {
		p.replicas.Run(p.serving)
	}
	<-p.serving.Done()
	p.drain(server)
	stopWorking()
	return group.Wait()
}

func (p *process) drain(server *http.Server) {
	p.logger.Info("draining")
	if p.replicas != nil && p.plays(roleGit) {
		// Proxies notice that the lease is gone before the connections that they hold are closed.
		time.Sleep(2 * replica.RefreshInterval)
	}
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		p.logger.Warn("cutting off the requests that are still running", "error", err)
		server.Close()
	}
}
