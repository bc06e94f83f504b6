package checkout_test

import (
	"context"
	"net/http"
	"os"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestWatchOutlastsAConflictAndAnOutage(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	p := server.project(t, files{"clash.py": "1\n"})
	s := p.checkout()
	p.put(files{"clash.py": "theirs\n"})
	s.write(files{"clash.py": "mine\n"})

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- checkout.Watch(ctx, s.location(), s.config(), checkout.WatchOptions{
			Submit: &checkout.SubmitOptions{OnConflict: checkout.Skip}, Settle: 20 * time.Millisecond, Report: func(checkout.Report, error) {},
		})
	}()
	exchange := func(mine, theirs string) {
		s.write(files{mine: "mine\n"})
		require.Eventually(t, func() bool {
			content, err := p.repo.File(ctx, models.GetFileParams{Path: mine})
			return err == nil && content.Close() == nil
		}, harness.Patience, harness.Tick)
		p.put(files{theirs: "theirs\n"})
		require.Eventually(t, func() bool {
			_, err := os.Stat(s.abs(theirs))
			return err == nil
		}, harness.Patience, harness.Tick)
	}
	exchange("a.md", "b.md")
	server.Restart()
	exchange("c.md", "d.md")
	stop()
	assert.ErrorIs(t, <-ended, context.Canceled)
	assert.Equal(t, "theirs\n", p.head()["clash.py"])
	assert.Contains(t, s.status(), "both_edited clash.py")
}

func TestWatchSendsEverythingButSecrets(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	p := server.project(t, nil)
	s, secret := p.checkout(), server.AdminToken()
	s.write(files{"config.py": "token = '" + secret + "'\n", ".env.local": "A=1\n", secret + ".txt": "text\n", "a.md": "work\n"})

	var submits, reports atomic.Int64
	s.network = func(request *http.Request) (*http.Response, error) {
		if path.Base(request.URL.Path) == "submit" {
			submits.Add(1)
		}
		return http.DefaultTransport.RoundTrip(request)
	}
	watch := func(ctx context.Context, message string) error {
		return checkout.Watch(ctx, s.location(), s.config(), checkout.WatchOptions{
			Submit: &checkout.SubmitOptions{Message: message, OnConflict: checkout.Skip}, Settle: 20 * time.Millisecond,
			Report: func(report checkout.Report, err error) {
				assert.NoError(t, err)
				if len(report.LeftOut) == 3 && len(report.Landings) == 0 {
					reports.Add(1)
				}
			},
		})
	}
	assert.ErrorContains(t, watch(t.Context(), secret), "the message has")

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- watch(ctx, "Save") }()
	require.Eventually(t, func() bool { return reports.Load() > 0 }, harness.Patience, harness.Tick)
	assert.Equal(t, files{"a.md": "work\n"}, p.head())
	sent := submits.Load()
	assert.Never(t, func() bool { return submits.Load() > sent }, 300*time.Millisecond, harness.Tick)

	s.write(files{"config.py": "token = None\n"})
	require.Eventually(t, func() bool { return p.version() == 2 }, harness.Patience, harness.Tick)
	stop()
	assert.ErrorIs(t, <-ended, context.Canceled)
	assert.Equal(t, files{"a.md": "work\n", "config.py": "token = None\n"}, p.head())
}
