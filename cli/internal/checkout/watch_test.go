package checkout_test

import (
	"context"
	"os"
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
