package bothy

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 4 * time.Second
)

// backoff paces the retries of one call.
type backoff struct {
	patience time.Duration
	since    time.Time
	failures int
}

// wait pauses before another attempt. It returns false if no further attempt should be made.
func (b *backoff) wait(ctx context.Context, failed attempt) bool {
	limit := b.limit(failed)
	if b.failures == 0 {
		b.since = time.Now()
	}
	pause := b.next(failed.retryAfter)
	return limit > 0 && (time.Since(b.since)+pause <= limit || b.failures == 1 && failed.retryAfter <= 0) && sleep(ctx, pause)
}

// next returns a pause that grows, with jitter so that refused writers do not return together.
func (b *backoff) next(atLeast time.Duration) time.Duration {
	ceiling := min(firstPause<<min(b.failures, 10), longestPause)
	b.failures++
	return max(atLeast, 0) + ceiling/2 + rand.N(ceiling/2)
}

// limit returns for how long after the call's first failure an attempt that failed in this way is still retried.
func (b *backoff) limit(failed attempt) time.Duration {
	switch {
	case !isTransient(failed.err):
		return 0
	case HasCode(failed.err, CodeOverloaded):
		return b.patience
	case failed.sent:
		return b.patience / 3
	}
	return b.patience / 20
}

func isTransient(err error) bool {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status == http.StatusTooManyRequests || problem.Status > http.StatusNotImplemented || problem.Code == codeOutcomeUnknown
	}
	_, unreachable := errors.AsType[*UnreachableError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return unreachable && !untrusted && !errors.Is(err, errNotBothy)
}

func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
