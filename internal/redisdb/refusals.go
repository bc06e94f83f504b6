package redisdb

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// After either of these errors, it is certain that a write changed nothing.
var (
	// ErrBusy means that Redis turned the write away for now, as it does while a slot moves, or that it was never sent.
	ErrBusy = errors.New("the write was not taken by Redis")
	// ErrFull means that Redis has reached its maxmemory.
	ErrFull = errors.New("the memory of Redis is full")
)

// Write runs a script that is safe to run twice, and whose first write comes after all that can fail. Unless
// the error is ErrBusy or ErrFull, the script may have run.
//
// go-redis reports only its last attempt, which can be refused after an earlier one landed. So the first
// attempt is sent alone, and no refusal after it counts.
func Write(ctx context.Context, client redis.UniversalClient, script *redis.Script, keys []string, arguments ...any) (bool, error) {
	done, err := script.Run(ctx, sendingOnce{client}, keys, arguments...).Bool()
	switch {
	case err == nil:
		return done, nil
	case isRefusal(err, "OOM"):
		return false, fmt.Errorf("%w: %w", ErrFull, err)
	case wasNotSent(err) || isRefusal(err, "TRYAGAIN", "MOVED", "ASK", "CLUSTERDOWN", "LOADING", "READONLY", "MASTERDOWN", "NOREPLICAS", "BUSY", "MISCONF"):
		return false, fmt.Errorf("%w: %w", ErrBusy, err)
	case isReply(err) && !redis.IsMaxClientsError(err):
		return false, err // The script failed, perhaps halfway. A second run could take that for success.
	default:
		return script.Run(ctx, client, keys, arguments...).Bool()
	}
}

func isReply(err error) bool {
	_, replied := errors.AsType[redis.Error](err)
	return replied
}

// isRefusal reports whether Redis answered with one of the codes. Redis 6 puts the code of a script's
// refused command after words of its own.
func isRefusal(err error, codes ...string) bool {
	return isReply(err) && slices.ContainsFunc(codes, func(code string) bool {
		return strings.HasPrefix(err.Error(), code+" ") || strings.Contains(err.Error(), " -"+code+" ")
	})
}

func wasNotSent(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "dial" || errors.Is(err, redis.ErrPoolTimeout)
}

// sendingOnce is a client that never sends a script again once it may have run. It still follows redirections.
type sendingOnce struct{ redis.UniversalClient }

func (c sendingOnce) Eval(ctx context.Context, source string, keys []string, arguments ...any) *redis.Cmd {
	return c.send(ctx, "eval", source, keys, arguments)
}

func (c sendingOnce) EvalSha(ctx context.Context, hash string, keys []string, arguments ...any) *redis.Cmd {
	return c.send(ctx, "evalsha", hash, keys, arguments)
}

func (c sendingOnce) send(ctx context.Context, name, script string, keys []string, arguments []any) *redis.Cmd {
	words := []any{name, script, len(keys)}
	firstKey := len(words)
	for _, key := range keys {
		words = append(words, key)
	}
	command := redis.NewCmd(ctx, append(words, arguments...)...)
	command.SetFirstKeyPos(int8(firstKey))
	command.SetErr(c.Process(ctx, unrepeated{command}))
	return command
}

type unrepeated struct{ *redis.Cmd }

func (unrepeated) NoRetry() bool { return true }
