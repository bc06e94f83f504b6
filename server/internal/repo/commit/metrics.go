package commit

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	batchSize prometheus.Histogram
	lostSwaps prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	return metrics{
		batchSize: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "bothy_batch_size", Help: "Versions that shared one swap.", Buckets: prometheus.ExponentialBuckets(1, 2, 9),
		}),
		lostSwaps: factory.NewCounter(prometheus.CounterOpts{
			Name: "bothy_lost_swaps_total", Help: "Batches built again because another replica moved the head first.",
		}),
	}
}
