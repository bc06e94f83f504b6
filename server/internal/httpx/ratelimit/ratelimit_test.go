package ratelimit

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// allowed makes 400 requests, from four goroutines.
func allowed(l *Limiter, tokenID string) int64 {
	var count atomic.Int64
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 100 {
				if l.Count(tokenID) == nil {
					count.Add(1)
				}
			}
		})
	}
	callers.Wait()
	return count.Load()
}

func TestEachTokenHasAnAllowanceThatRefills(t *testing.T) {
	now := time.Now()
	l := New(100, func() time.Time { return now })
	assert.EqualValues(t, 100, allowed(l, "a"))
	assert.EqualValues(t, 100, allowed(l, "b"))
	now = now.Add(time.Second / 4)
	assert.EqualValues(t, 25, allowed(l, "a"), "refusals took nothing")
	now = now.Add(time.Hour)
	assert.EqualValues(t, 100, allowed(l, "a"), "no more than a second is saved up")
	assert.EqualValues(t, 400, allowed(New(0, time.Now), "a"))
}

func TestManyTokensNeitherGrowItNorFreeABusyOne(t *testing.T) {
	now := time.Now()
	l := New(1, func() time.Time { return now })
	assert.EqualValues(t, minBurst, allowed(l, "busy"))
	for i := range 2 * trackedTokens {
		assert.NoError(t, l.Count(strconv.Itoa(i)))
		if i%1000 == 0 {
			assert.Error(t, l.Count("busy"))
		}
	}
	assert.Equal(t, trackedTokens, l.buckets.Len())
}

func BenchmarkCount(b *testing.B) {
	l := New(1e9, time.Now)
	b.ReportAllocs()
	for b.Loop() {
		_ = l.Count("token")
	}
}
