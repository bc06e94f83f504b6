// Package ratelimit keeps one token from taking all of a process's time.
package ratelimit

import (
	"time"

	"github.com/dustin/go-humanize"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"bothy.example/bothy/server/internal/problem"
)

const (
	// Default is in requests a second, and is about twice what many writers on one token reach.
	Default = 10_000
	// minBurst lets a clone or a push, which is several requests and is never retried, pass a low limit.
	minBurst = 10
	// trackedTokens bounds memory. A token that is forgotten has been quieter than all of these.
	trackedTokens = 16 << 10
)

// Limiter counts requests by token. It is safe for concurrent use.
type Limiter struct {
	perSecond int
	now       func() time.Time
	buckets   *lru.Cache[string, *rate.Limiter]
}

// New allows each token so many requests a second, and a second's worth at once. Zero allows all.
func New(perSecond int, now func() time.Time) *Limiter {
	buckets, _ := lru.New[string, *rate.Limiter](trackedTokens) // Only a size below 1 fails.
	return &Limiter{perSecond, now, buckets}
}

// Count takes one request from a token's allowance, or refuses it. A refusal takes nothing.
func (l *Limiter) Count(tokenID string) error {
	if l.perSecond == 0 || l.bucket(tokenID).AllowN(l.now(), 1) {
		return nil
	}
	refusal := problem.New(problem.Overloaded, "this token is past its limit of %s requests a second", humanize.Comma(int64(l.perSecond))).
		WithHint("Nothing was changed. Try again in a second, give each agent a token of its own, or have the operator raise --rate-limit.")
	refusal.RetryAfter = time.Second
	return refusal
}

func (l *Limiter) bucket(tokenID string) *rate.Limiter {
	if known, ok := l.buckets.Get(tokenID); ok {
		return known
	}
	fresh := rate.NewLimiter(rate.Limit(l.perSecond), max(l.perSecond, minBurst))
	if rival, raced, _ := l.buckets.PeekOrAdd(tokenID, fresh); raced {
		return rival
	}
	return fresh
}
