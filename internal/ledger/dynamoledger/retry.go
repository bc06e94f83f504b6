package dynamoledger

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const (
	// With these, the pauses between a call's attempts add up to about two seconds.
	maxAttempts  = 10
	firstBackoff = 10 * time.Millisecond
	maxBackoff   = time.Second
	// callTimeout limits all the attempts of one call.
	callTimeout = 10 * time.Second
)

func backoff(attempt int) time.Duration {
	return rand.N(min(firstBackoff<<min(attempt, 10), maxBackoff))
}

// newRetryer adds the refusals of transactions, which the SDK does not retry. Every call that it may send again is safe to repeat.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(options *retry.StandardOptions) {
		options.MaxAttempts, options.RateLimiter = maxAttempts, ratelimit.None
		options.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) { return backoff(attempt), nil })
		options.Retryables = append(options.Retryables, retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
			if wasTurnedAway(err) {
				return aws.TrueTernary
			}
			return aws.UnknownTernary
		}))
	})
}

// wasTurnedAway reports whether one attempt was throttled, or collided with a transaction. It then changed nothing.
func wasTurnedAway(err error) bool {
	_, collided := errors.AsType[*types.TransactionConflictException](err)
	return collided || wasCancelledFor(err, "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded", "RequestLimitExceeded") ||
		retry.ThrottleErrorCode{Codes: retry.DefaultThrottleErrorCodes}.IsErrorThrottle(err).Bool()
}

// wasRefused reports whether DynamoDB found fault with the request itself, such as with its credentials.
func wasRefused(err error) bool {
	reply, answered := errors.AsType[*awshttp.ResponseError](err)
	return answered && reply.HTTPStatusCode()/100 == 4
}

func wasCancelledFor(err error, codes ...string) bool {
	cancelled, ok := errors.AsType[*types.TransactionCanceledException](err)
	return ok && slices.ContainsFunc(cancelled.CancellationReasons, func(reason types.CancellationReason) bool {
		return slices.Contains(codes, aws.ToString(reason.Code))
	})
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
