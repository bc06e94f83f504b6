package write

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"bothy.example/bothy/server/internal/problem"
)

type metrics struct {
	latency  *prometheus.HistogramVec
	outcomes *prometheus.CounterVec
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	return metrics{
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "bothy_submit_seconds", Help: "Time from a write's arrival to its verdict.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 15),
		}, []string{"door"}),
		outcomes: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "bothy_submits_total", Help: "Writes, by outcome: accepted, or the problem's code, such as stale_base or conflict.",
		}, []string{"door", "outcome"}),
	}
}

// observe takes a pointer to the error, so that it can be deferred before the error is known.
func (m metrics) observe(door string, began time.Time, err *error) {
	outcome := "accepted"
	if *err != nil {
		outcome = string(problem.From(*err).Code)
	}
	m.latency.WithLabelValues(door).Observe(time.Since(began).Seconds())
	m.outcomes.WithLabelValues(door, outcome).Inc()
}
