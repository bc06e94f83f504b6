package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/server/internal/control/oauth"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const checkTimeout = 2 * time.Second

var errDraining = errors.New("draining")

// check is something that the process cannot serve without.
type check struct {
	name string
	run  func(context.Context) error
}

// ready names the first check that fails. Anyone may ask, so the cause goes only to the log.
func (p *process) ready(ctx context.Context) error {
	if p.serving.Err() != nil {
		return errDraining
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	for _, c := range p.checks {
		if err := c.run(ctx); err != nil {
			requestlog.Note(ctx, slog.String("error", err.Error()))
			return errors.New(c.name)
		}
	}
	return nil
}

// serveReadiness also fails on a full disk, unless the caller asks only about reads. The replica's lease does not depend on the disk.
func (p *process) serveReadiness(w http.ResponseWriter, r *http.Request) {
	err := p.ready(r.Context())
	if err == nil && !r.URL.Query().Has("reads") && p.writesData() && p.stores.Disk.IsFull() {
		err = errors.New("disk space")
	}
	if err != nil {
		http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}

func newMetrics(version string) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promauto.With(registry).NewGauge(prometheus.GaugeOpts{
		Name: "bothy_build_info", Help: "Always 1, with the version as a label.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	return registry
}

func observeRequests(registry prometheus.Registerer) requestlog.Observer {
	seconds := promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "bothy_http_request_seconds", Help: "How long requests took, by door and status.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
	}, []string{"door", "status"})
	return func(r *http.Request, status int, took time.Duration) {
		seconds.WithLabelValues(doorOf(r.URL.Path), strconv.Itoa(status)).Observe(took.Seconds())
	}
}

// doorOf keeps names out of the metrics, which anyone may read.
func doorOf(path string) string {
	switch {
	case strings.HasPrefix(path, rest.Prefix+"/repos/") && !strings.HasSuffix(path, "/locate"):
		return "rest"
	case strings.HasPrefix(path, rest.Prefix+"/"):
		return "control"
	case strings.HasPrefix(path, "/git/"):
		return "git"
	case strings.HasPrefix(path, signed.Prefix):
		return "blobs"
	case strings.TrimSuffix(path, "/") == oauth.Resource:
		return "mcp"
	default:
		return "other"
	}
}
