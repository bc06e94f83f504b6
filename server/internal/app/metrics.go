package app

import (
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
