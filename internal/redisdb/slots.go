package redisdb

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	slotPatience = 15 * time.Second
	slotPoll     = 50 * time.Millisecond
)

// awaitSlot makes a command wait while its Cluster slot moves. If the command names several keys and one of them
// does not exist, Redis answers TRYAGAIN for the whole move, which outlasts go-redis's own few attempts.
// The first attempt of a Write does not wait, since its caller holds a lock.
type awaitSlot struct{}

func (awaitSlot) DialHook(next redis.DialHook) redis.DialHook { return next }

func (awaitSlot) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (awaitSlot) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		for deadline := time.Now().Add(slotPatience); ; {
			err := next(ctx, command)
			if !isRefusal(err, "TRYAGAIN", "ASK", "MOVED") || command.NoRetry() || time.Now().After(deadline) {
				return err
			}
			select {
			case <-ctx.Done():
				return err
			case <-time.After(slotPoll):
			}
		}
	}
}
