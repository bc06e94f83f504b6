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
	// Default is the default limit in requests a second. It is about twice what many writers on one
	// token reach.
	Default = 10_000
	// minBurst lets a clone or a push succeed under a low limit. Each takes several requests, and
	// Git does not retry them.
	minBurst = 10
	// trackedTokens bounds memory. Only the least recently used token is forgotten, so a busy one
	// stays limited.
	trackedTokens = 16 << 10
)

// Limiter counts requests by token. It is safe for concurrent use.
type Limiter struct {
	perSecond int
	now       func() time.Time
	buckets   *lru.Cache[string, *rate.Limiter]
}

// New returns a limiter that allows each token perSecond requests a second, in bursts of up to one
// second's worth. Zero means no limit.
func New(perSecond int, now func() time.Time) *Limiter {
	buckets, _ := lru.New[string, *rate.Limiter](trackedTokens) // Only a size below 1 fails.
	return &Limiter{perSecond, now, buckets}
}

// Count takes one request from a token's allowance, or returns an error if none is left. A refused
// request uses none of the allowance.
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
	if existing, raced, _ := l.buckets.PeekOrAdd(tokenID, fresh); raced {
		return existing
	}
	return fresh
}
