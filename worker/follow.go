package worker

import (
	"context"
	"slices"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
)

const (
	// claimPace lets events gather, so that a busy cell pays for ten claims a second, not thousands.
	claimPace  = 100 * time.Millisecond
	claimLimit = 256
	// housePace is how often finished events are acknowledged, all in one write.
	housePace = 250 * time.Millisecond
	// takeOver is how long the events of a dead pool wait for another.
	takeOver = 20 * time.Second
	// idLimit keeps one acknowledgement or renewal from holding up the ledger's writers.
	idLimit = 1024
	// maxHeld is how many documents a pool looks ahead.
	maxHeld = 50_000
)

// follow moves events from the outbox to the queue.
func (p *Pool) follow(ctx context.Context) {
	for ctx.Err() == nil {
		started := time.Now()
		deliveries, err := p.config.Outbox.Claim(ctx, p.consumer, claimLimit, takeOver)
		if err != nil {
			p.warn(ctx, "cannot read the outbox", err)
			sleep(ctx, time.Second)
			continue
		}
		postponed := false
		for _, delivery := range deliveries {
			p.config.CrashAt.Reach(crashpoint.Claimed)
			if !p.queue.add(delivery) {
				p.postpone(ctx, delivery)
				postponed = true
			}
		}
		switch {
		case postponed:
			sleep(ctx, time.Second)
		case len(deliveries) < claimLimit:
			sleep(ctx, claimPace-time.Since(started))
		}
	}
}

// postpone sends an event for which there is no room to the back of the outbox,
// so that other projects' events are reached however long one project's run is.
func (p *Pool) postpone(ctx context.Context, delivery ledger.Delivery) {
	event := delivery.Event
	event.Paths = nil
	if err := p.config.Outbox.Enqueue(ctx, event); err != nil {
		p.warn(ctx, "cannot postpone an event", err) // It is delivered again after takeOver.
		return
	}
	p.queue.markFinished(delivery.ID)
}

func (p *Pool) keepHouse(ctx context.Context) {
	var renewed, measured time.Time
	for sleep(ctx, housePace); ctx.Err() == nil; sleep(ctx, housePace) {
		p.children.stopIdleSince(time.Now().Add(-p.config.IdleTime))
		p.acknowledge(ctx)
		if time.Since(renewed) > takeOver/4 {
			renewed = time.Now()
			p.renew(ctx)
		}
		if time.Since(measured) > 2*time.Second {
			measured = time.Now()
			if backlog, err := p.config.Outbox.Backlog(ctx); err == nil {
				p.metrics.backlog.Set(float64(backlog))
			}
		}
	}
}

func (p *Pool) acknowledge(ctx context.Context) {
	finished := p.queue.takeFinished()
	for len(finished) > 0 {
		p.config.CrashAt.Reach(crashpoint.Finished)
		batch := finished[:min(len(finished), idLimit)]
		if err := p.config.Outbox.Ack(ctx, batch); err != nil {
			p.warn(ctx, "cannot acknowledge events", err)
			p.queue.markFinished(finished...)
			sleep(ctx, time.Second)
			return
		}
		finished = finished[len(batch):]
	}
}

func (p *Pool) renew(ctx context.Context) {
	for batch := range slices.Chunk(p.queue.heldIDs(), idLimit) {
		if err := p.config.Outbox.Renew(ctx, p.consumer, batch); err != nil {
			p.warn(ctx, "cannot renew events", err)
			return
		}
	}
}

// warn logs an error, unless it only means that the pool is stopping.
func (p *Pool) warn(ctx context.Context, message string, err error, details ...any) {
	if ctx.Err() == nil {
		p.config.Logger.Warn(message, append(details, "error", err)...)
	}
}
