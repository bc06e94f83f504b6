package bench_test

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkWriters has 32 REST writers rewrite their own files in one repository for a
// minute, with repacking on. It fails if any submit is refused or is not there afterwards.
func BenchmarkWriters(b *testing.B) {
	const duration = time.Minute
	for b.Loop() {
		w := newWorkspace(b)
		end := time.Now().Add(duration)
		all := w.writeWhile(writers, func(*writer) bool { return time.Now().Before(end) })

		var counts []int
		for _, one := range all {
			counts = append(counts, len(one.latencies))
		}
		latencies := latenciesOf(all)
		b.ReportMetric(float64(len(latencies))/duration.Seconds(), "commits/s")
		b.ReportMetric(milliseconds(latencies, 50), "p50-ms")
		b.ReportMetric(milliseconds(latencies, 99), "p99-ms")
		b.ReportMetric(float64(slices.Min(counts))/float64(slices.Max(counts)), "slowest/fastest-writer")
	}
}
