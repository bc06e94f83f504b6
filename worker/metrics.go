package worker

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
)

type metrics struct {
	results, retries  *prometheus.CounterVec
	duration          prometheus.Histogram
	backlog, children prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer, jobs, scans *queue) (*metrics, error) {
	m := &metrics{
		results: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "bothy_parse_results_total", Help: "Documents parsed, by outcome and format.",
		}, []string{"status", "format"}),
		retries: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "bothy_parse_retries_total", Help: "Documents put back, after a crash or an outage.",
		}, []string{"cause"}),
		duration: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "bothy_parse_duration_seconds", Help: "Time to fetch, parse and store a document.",
			Buckets: prometheus.ExponentialBuckets(0.01, 4, 8),
		}),
		backlog: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "bothy_outbox_backlog", Help: "Events in the cell's outbox that are not yet acknowledged.",
		}),
		children: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "bothy_parser_processes", Help: "Parser processes that are alive.",
		}),
	}
	if registry == nil {
		return m, nil
	}
	return m, errors.Join(
		registry.Register(m.results), registry.Register(m.retries), registry.Register(m.duration),
		registry.Register(m.backlog), registry.Register(m.children),
		registry.Register(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "bothy_outbox_lag_seconds", Help: "How long this worker has held its oldest unfinished event.",
		}, func() float64 { return jobs.lag().Seconds() })),
		registry.Register(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "bothy_parse_queue", Help: "Documents that this worker has yet to finish.",
		}, func() float64 { return float64(jobs.length()) })),
		registry.Register(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "bothy_ocr_queue", Help: "Documents whose scans this worker has yet to read.",
		}, func() float64 { return float64(scans.length()) })),
	)
}
