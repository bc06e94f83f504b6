package redisledger

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/ledger"
)

//go:embed claim.lua
var claimScript string

//go:embed events.lua
var eventsScript string

//go:embed ack.lua
var ackScript string

const enqueueScript = `
if not hasRoom(KEYS[1], KEYS[2], ARGV[1]) then return 0 end
addEvent(KEYS[1], KEYS[2], ARGV[2])
return 1`

const (
	group      = "workers"
	eventField = "event"
)

// Enqueue implements ledger.Outbox.
func (l *Ledger) Enqueue(ctx context.Context, event ledger.Event) error {
	events, err := ledger.EncodeEvents(event)
	if err != nil {
		return err
	}
	added, err := l.enqueue.Run(ctx, l.client, []string{l.outbox, l.outboxSize}, ledger.MaxOutboxBytes, events[0]).Bool()
	if err == nil && !added {
		return ledger.ErrOutboxFull
	}
	return err
}

// Claim implements ledger.Outbox.
func (l *Ledger) Claim(ctx context.Context, consumer string, limit int, takeOver time.Duration) ([]ledger.Delivery, error) {
	if limit <= 0 {
		return nil, nil
	}
	pairs, err := l.claim.Run(ctx, l.client, []string{l.outbox}, group, consumer, limit, takeOver.Milliseconds()).StringSlice()
	if err == nil && len(pairs) == 0 {
		pairs, err = l.wait(ctx, consumer, limit)
	}
	if err != nil {
		return nil, err
	}
	var deliveries []ledger.Delivery
	for pair := range slices.Chunk(pairs, 2) {
		delivery, err := ledger.DecodeDelivery(pair[0], []byte(pair[1]))
		if err != nil {
			return nil, err
		}
		deliveries = append(deliveries, delivery)
	}
	return deliveries, nil
}

// wait blocks until an event arrives, which a Lua script cannot do. Like the script, it returns pairs of id and event.
func (l *Ledger) wait(ctx context.Context, consumer string, limit int) (pairs []string, err error) {
	streams, err := l.client.XReadGroup(ctx, &redis.XReadGroupArgs{
		Group: group, Consumer: consumer, Streams: []string{l.outbox, ">"}, Count: int64(limit), Block: ledger.ClaimWait,
	}).Result()
	if errors.Is(err, redis.Nil) {
		return nil, ctx.Err()
	}
	for _, stream := range streams {
		for _, message := range stream.Messages {
			event, _ := message.Values[eventField].(string)
			pairs = append(pairs, message.ID, event)
		}
	}
	return pairs, err
}

// Renew implements ledger.Outbox.
func (l *Ledger) Renew(ctx context.Context, consumer string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return l.client.XClaimJustID(ctx, &redis.XClaimArgs{Stream: l.outbox, Group: group, Consumer: consumer, Messages: ids}).Err()
}

// Ack implements ledger.Outbox. It deletes the entries, so the stream is never
// trimmed and cannot lose an unread one.
func (l *Ledger) Ack(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return l.ack.Run(ctx, l.client, []string{l.outbox, l.outboxSize}, appendStrings([]any{group}, ids)...).Err()
}

// Backlog implements ledger.Outbox.
func (l *Ledger) Backlog(ctx context.Context) (int64, error) {
	return l.client.XLen(ctx, l.outbox).Result()
}
