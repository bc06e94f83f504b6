package s3store

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"bothy.example/bothy/internal/blob"
)

const (
	// A store that is down gets few attempts, close together, since callers can often do without it.
	downAttempts = 3
	downPause    = 100 * time.Millisecond

	// A store that asks for fewer requests gets pauses that double. Together they fit in answerTimeout.
	busyAttempts     = 8
	firstBusyPause   = 200 * time.Millisecond
	longestBusyPause = 2 * time.Second
	// busyPatience is how long a store may refuse every request before it counts as down. A load
	// balancer with nothing behind it answers just as a busy store does.
	busyPatience = 5 * time.Second
	// busyMemory is how long a refusal says something about the next request.
	busyMemory = time.Minute
)

// retryer is the SDK's standard retryer, with pauses that tell a busy store from one that is down.
type retryer struct {
	aws.RetryerV2

	mu sync.Mutex
	// firstRefusal and lastRefusal span the time in which the store has only said that it is busy.
	firstRefusal, lastRefusal time.Time
}

func newRetryer() *retryer {
	return &retryer{RetryerV2: retry.NewStandard(func(standard *retry.StandardOptions) {
		standard.MaxAttempts = busyAttempts
		standard.RateLimiter = ratelimit.None
	})}
}

// busy reports whether the store asked for fewer requests. The status must decide, because the
// reply to a HEAD has no body in which to say SlowDown.
func busy(err error) bool {
	return status(err) == http.StatusServiceUnavailable || status(err) == http.StatusTooManyRequests
}

func (r *retryer) IsErrorRetryable(err error) bool {
	// The SDK takes any error from a request's body for a broken connection.
	return !errors.Is(err, blob.ErrMismatch) && (busy(err) || r.RetryerV2.IsErrorRetryable(err))
}

// GetAttemptToken returns the function that the SDK calls with the result of an attempt.
func (r *retryer) GetAttemptToken(context.Context) (func(error) error, error) {
	return func(err error) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		switch {
		case busy(err):
			if time.Since(r.lastRefusal) > busyMemory {
				r.firstRefusal = time.Now()
			}
			r.lastRefusal = time.Now()
		case err == nil || refused(err):
			r.firstRefusal, r.lastRefusal = time.Time{}, time.Time{}
		}
		return nil
	}, nil
}

// RetryDelay returns the pause after a failed attempt, or that attempt's error if it was the last.
func (r *retryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	r.mu.Lock()
	outlasted := r.lastRefusal.Sub(r.firstRefusal) > busyPatience
	r.mu.Unlock()
	switch {
	case busy(err) && !outlasted:
		return jitter(min(firstBusyPause<<min(attempt-1, busyAttempts), longestBusyPause)), nil
	case attempt < downAttempts:
		return jitter(downPause), nil
	}
	return 0, err
}

// jitter keeps requests that were refused together from returning together.
func jitter(pause time.Duration) time.Duration { return pause/2 + rand.N(pause/2) }
