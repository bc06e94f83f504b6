package worker

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
	"bothy.example/bothy/worker/internal/fixture"
)

// BenchmarkSubmitToReady times a one-page PDF from the start of its submit until
// the manifest says that it is ready, on a real server whose pool is warm.
func BenchmarkSubmitToReady(b *testing.B) {
	const repo = "/repos/acme/files"
	api := harness.Start(b, harness.Options{}).Admin()
	api.CreateProject("acme")
	parse := func(name string) time.Duration {
		content := fixture.TextPDF(name)
		started := time.Now()
		api.Do(http.MethodPost, repo+"/submit", models.Submission{
			Changes: []models.Change{{Op: "put", Path: name, Base64: &content}},
		}).Want(http.StatusOK)
		for ; ; time.Sleep(5 * time.Millisecond) {
			manifest := harness.Decode[models.ManifestPage](api.Do(http.MethodGet, repo+"/manifest", nil).Want(http.StatusOK))
			if slices.ContainsFunc(manifest.Items, func(item models.ManifestItem) bool { return item.Path == name && item.Status == "ready" }) {
				return time.Since(started)
			}
			require.Less(b, time.Since(started), harness.Patience)
		}
	}

	parse("warm.pdf")
	var times []time.Duration
	for b.Loop() {
		times = append(times, parse(fmt.Sprintf("%d.pdf", len(times))))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}
