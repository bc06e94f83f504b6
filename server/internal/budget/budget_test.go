package budget

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/problem"
)

const mib = 1 << 20

// caller is an open request.
type caller struct {
	*Request
	ctx    context.Context
	wasCut chan struct{}
}

func open(t *testing.T, b *Budget, project, token string) caller {
	wasCut := make(chan struct{}, 100)
	ctx, request, err := b.Open(t.Context(), project, token, 0, func() { wasCut <- struct{}{} })
	require.NoError(t, err)
	return caller{request, ctx, wasCut}
}

func (c caller) holding(t *testing.T, bytes int64) caller {
	require.NoError(t, Hold(c.ctx, bytes))
	return c
}

// asking starts a Hold, and returns once that has its answer or is waiting.
func (c caller) asking(bytes int64) <-chan error {
	answer := make(chan error, 1)
	go func() { answer <- Hold(c.ctx, bytes) }()
	synctest.Wait()
	return answer
}

func TestNoTokenOrProjectTakesAllMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(Config{})
		open(t, b, "p", "a").holding(t, 96*mib)
		require.ErrorContains(t, Hold(open(t, b, "p", "a").ctx, mib), "this token")
		open(t, b, "p", "a").holding(t, freeBytes)
		open(t, b, "p", "b").holding(t, 160*mib)
		require.ErrorContains(t, Hold(open(t, b, "p", "c").ctx, mib), "this project")
		open(t, b, "q", "d").holding(t, 128*mib)
		err := Hold(open(t, b, "r", "e").ctx, mib)
		require.ErrorContains(t, err, "the server has no room")
		assert.True(t, problem.Is(err, problem.Overloaded))
	})
}

func TestWhatIsFreedGoesToTheProjectThatHoldsLeast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(Config{})
		open(t, b, "p", "a").holding(t, 160*mib)
		open(t, b, "q", "b").holding(t, 160*mib)
		first, second := open(t, b, "q", "c").holding(t, 32*mib), open(t, b, "q", "c").holding(t, 32*mib)
		greedy, modest := open(t, b, "p", "d").asking(32*mib), open(t, b, "r", "e").asking(64*mib)
		first.Close()
		synctest.Wait()
		assert.Empty(t, greedy, "it would fit, but would starve the other")
		second.Close()
		require.NoError(t, <-modest)
		require.Error(t, <-greedy)
	})
}

func TestAStalledClientIsCutOffOnlyIfItIsInTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(Config{})
		stalled, busy := open(t, b, "p", "a").holding(t, 48*mib), open(t, b, "p", "a").holding(t, 48*mib)
		elsewhere := open(t, b, "q", "b").holding(t, 48*mib)
		go elsewhere.Writing(func() { <-t.Context().Done() })
		go func() {
			stalled.Writing(func() { <-stalled.wasCut })
			stalled.Close()
		}()
		time.Sleep(time.Minute)
		waiting := open(t, b, "p", "a").asking(48 * mib)
		assert.Empty(t, waiting, "nobody was cut off before")
		require.NoError(t, <-waiting)
		assert.Empty(t, busy.wasCut)
		assert.Empty(t, elsewhere.wasCut)
	})
}

func TestWorkIsSharedAmongProjectsAndStopsAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, began := New(Config{}), time.Now()
		ended := make(chan error)
		for range 10 {
			ctx := open(t, b, "p", "a").ctx
			go func() {
				ended <- Work(ctx, Computing, func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
			}()
		}
		synctest.Wait()
		require.NoError(t, Work(open(t, b, "q", "b").ctx, Computing, func(context.Context) error { return nil }))
		assert.Zero(t, time.Since(began))
		codes := map[problem.Code]int{}
		for range 10 {
			codes[problem.From(<-ended).Code]++
		}
		assert.Equal(t, map[problem.Code]int{problem.TooLarge: 3, problem.Overloaded: 7}, codes)
		assert.Zero(t, b.work[Computing].taken)
	})
}

func TestAMeterTakesATurnOnceTheWorkIsLarge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(Config{})
		ctx, step := open(t, b, "p", "a").ctx, Step{Bytes: 2 * mib, Kind: LandingLarge}
		first, second := NewMeter(step), NewMeter(step)
		require.NoError(t, first.Loaded(ctx, 3*mib))
		require.NoError(t, second.Loaded(ctx, 2*mib))
		require.Error(t, second.Loaded(ctx, mib))
		first.Close()
		require.NoError(t, NewMeter(step).Loaded(ctx, 3*mib))
	})
}

func TestATokenHasOnlySoManyOpenRequests(t *testing.T) {
	b := New(Config{})
	for range 2047 {
		open(t, b, "p", "a")
	}
	last := open(t, b, "p", "a")
	_, _, err := b.Open(t.Context(), "p", "a", 0, nil)
	require.ErrorContains(t, err, "open requests")
	open(t, b, "p", "b")
	last.Close()
	open(t, b, "p", "a")
}
