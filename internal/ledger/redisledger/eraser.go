package redisledger

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/ledger"
)

//go:embed drop.lua
var dropScript string

// replaceScript takes triples of key, old receipt and new one. It leaves alone a receipt that has changed or expired meanwhile.
const replaceScript = `
for i = 1, #ARGV, 3 do
  if redis.call('HGET', KEYS[1], ARGV[i]) == ARGV[i + 1] then
    redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 2])
  end
end
return 0`

const (
	receiptsAtOnce = 500
	// eventsAtOnce is well above the 100 entries that a stream keeps together by default.
	eventsAtOnce = 1000
	rewritePoll  = 50 * time.Millisecond
)

// RewriteReceipts implements ledger.Eraser.
func (l *Ledger) RewriteReceipts(ctx context.Context, repo string, change func([]byte) []byte) error {
	key := l.keys(repo).receipts
	for cursor := uint64(0); ; {
		pairs, next, err := l.client.HScan(ctx, key, cursor, "", receiptsAtOnce).Result()
		var arguments []any
		for i := 0; i+1 < len(pairs); i += 2 {
			stored := []byte(pairs[i+1])
			if changed := change(stored[timeSize:]); !bytes.Equal(changed, stored[timeSize:]) {
				arguments = append(arguments, pairs[i], stored, append(stored[:timeSize:timeSize], changed...))
			}
		}
		if len(arguments) > 0 {
			err = l.client.Eval(ctx, replaceScript, []string{key}, arguments...).Err()
		}
		if err != nil || next == 0 {
			return err
		}
		cursor = next
	}
}

// DropEvents implements ledger.Eraser.
func (l *Ledger) DropEvents(ctx context.Context, repo string, before int64) error {
	last, err := l.client.XRevRangeN(ctx, l.outbox, "+", "-", 1).Result()
	for more := len(last) > 0; more; {
		more, err = l.client.Eval(ctx, eventsScript+dropScript, []string{l.outbox, l.outboxSize}, group, repo, before, last[0].ID, eventsAtOnce).Bool()
	}
	return err
}

// Wipe implements ledger.Eraser, for the primary that holds the cell.
func (l *Ledger) Wipe(ctx context.Context) (err error) {
	node := l.client
	if nodes, ok := l.client.(*redis.ClusterClient); ok {
		if node, err = nodes.MasterForKey(ctx, l.outbox); err != nil {
			return err
		}
	}
	info, err := awaitIdle(ctx, node)
	if err == nil && info("aof_enabled") != "0" {
		err = rewriteFile(ctx, node, "bgrewriteaof", "aof_last_bgrewrite_status")
	}
	// A snapshot may exist unless Redis says that it has no schedule for them.
	if schedule, known := node.ConfigGet(ctx, "save").Val()["save"]; err == nil && (!known || schedule != "") {
		err = rewriteFile(ctx, node, "bgsave", "rdb_last_bgsave_status")
	}
	if redis.HasErrorPrefix(err, "unknown command") || redis.HasErrorPrefix(err, "NOPERM") {
		return fmt.Errorf("%w: %w", ledger.ErrCannotWipe, err)
	}
	return err
}

// rewriteFile starts a rewrite of its own, since one that is under way may have begun too early.
func rewriteFile(ctx context.Context, node redis.UniversalClient, command, status string) error {
	for {
		refusal := node.Do(ctx, command).Err()
		busy := refusal != nil && (strings.Contains(refusal.Error(), "in progress") || strings.Contains(refusal.Error(), "child process"))
		if refusal != nil && !busy {
			return refusal
		}
		switch info, err := awaitIdle(ctx, node); {
		case err != nil:
			return err
		case busy:
		case info(status) != "ok":
			return fmt.Errorf("%s failed: the log of Redis says why", strings.ToUpper(command))
		default:
			return nil
		}
	}
}

// awaitIdle returns the items of INFO's persistence section, once no file is being rewritten.
func awaitIdle(ctx context.Context, node redis.UniversalClient) (item func(string) string, _ error) {
	for {
		info := redis.NewInfoCmd(ctx, "info", "persistence")
		if err := node.Process(ctx, info); err != nil {
			return nil, err
		}
		item = func(name string) string { return info.Item("Persistence", name) }
		if item("aof_rewrite_in_progress") != "1" && item("aof_rewrite_scheduled") != "1" && item("rdb_bgsave_in_progress") != "1" {
			return item, nil
		}
		time.Sleep(rewritePoll)
	}
}
