// Package app puts the roles of one bothyd process together, and runs them.
package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
	controlclient "bothy.example/bothy/server/internal/control/client"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/ratelimit"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/storage"
)

// process is one running bothyd. A field stays nil where no role needs it.
type process struct {
	Config
	logger  *slog.Logger
	metrics *prometheus.Registry
	spec    *rest.Spec
	stores  *storage.Stores
	network *network
	routes  *http.ServeMux
	rate    *ratelimit.Limiter
	// serving ends when the drain begins.
	serving context.Context

	catalog      *catalog.Catalog
	control      *control.Service
	plane        controlclient.ControlPlane
	registration *controlclient.Registration
	replicas     *replica.Registry
	repos        *repo.Registry

	// checks decide readiness.
	checks []check
	// jobs run until the last request has been answered.
	jobs []func(context.Context) error
}

// Serve runs until ctx ends, and then drains. The config must have passed Validate.
// Once the server takes requests, it writes its address and first steps to greeting.
func Serve(ctx context.Context, config Config, logger *slog.Logger, greeting io.Writer) (err error) {
	serving, stopServing := context.WithCancel(ctx)
	defer stopServing()
	p := &process{Config: config, logger: logger, metrics: newMetrics(config.Version), routes: http.NewServeMux(), serving: serving}
	p.rate = ratelimit.New(config.RateLimit, time.Now)

	if err := storage.CheckRestored(config.Storage.Data); err != nil {
		return err
	}
	// The port is opened first. If it failed after the bootstrap, the one-time sign-in link would never be shown.
	if p.network, err = listen(config); err != nil {
		return err
	}
	defer p.network.close()
	if p.stores, err = storage.Open(ctx, config.Storage, logger); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.stores.Close()) }()

	handler, err := p.assemble(ctx)
	if err != nil {
		return err
	}
	welcome, err := p.bootstrap(ctx)
	if err != nil {
		return err
	}
	p.tendDisk()
	p.join(ctx)
	p.greet(ctx, greeting, welcome)
	return p.run(handler, stopServing)
}

func (p *process) assemble(ctx context.Context) (_ http.Handler, err error) {
	if p.spec, err = rest.LoadSpec(); err != nil {
		return nil, err
	}
	if err := p.addControlPlane(ctx); err != nil {
		return nil, err
	}
	if err := p.addCell(ctx); err != nil {
		return nil, err
	}
	return p.handler()
}
