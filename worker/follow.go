package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
)

const (
	// claimInterval lets events accumulate, so that a busy cell makes ten claims a second, not
	// thousands.
	claimInterval = 100 * time.Millisecond
	claimLimit    = 256
	// housekeepingInterval is how often finished events are acknowledged, all in one write.
	housekeepingInterval = 250 * time.Millisecond
	// takeOver is how long a claimed event may go without renewal before another pool may claim it.
	takeOver = 20 * time.Second
	// idLimit caps the ids in one acknowledgement or renewal, so that it does not hold up the
	// ledger's writers.
	idLimit = 1024
	// maxHeld is the queue's capacity, in documents.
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
			if delivery.OCR && !p.scans.add(delivery) {
				// Postponing would hold up the events behind it. A read queues the document again.
				p.queue.markFinished(delivery.ID)
			} else if !delivery.OCR && !p.queue.add(delivery) {
				p.postpone(ctx, delivery)
				postponed = true
			}
		}
		switch {
		case postponed:
			sleep(ctx, time.Second)
		case len(deliveries) < claimLimit:
			sleep(ctx, claimInterval-time.Since(started))
		}
	}
}

// postpone moves an event that does not fit in the queue to the back of the outbox. Other projects'
// events are then reached, however many events one project has ahead of them. A full outbox
// drops the event, which makes room for theirs.
func (p *Pool) postpone(ctx context.Context, delivery ledger.Delivery) {
	event := delivery.Event
	event.Paths = nil
	if err := p.config.Outbox.Enqueue(ctx, event); err != nil && !errors.Is(err, ledger.ErrOutboxFull) {
		p.warn(ctx, "cannot postpone an event", err) // It is delivered again after takeOver.
		return
	}
	p.queue.markFinished(delivery.ID)
}

// housekeep stops idle children, acknowledges finished events, renews the claims on unfinished ones
// and measures the backlog, until ctx ends.
func (p *Pool) housekeep(ctx context.Context) {
	var renewed, measured time.Time
	for tick(ctx, housekeepingInterval) {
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
	finished := append(p.queue.takeFinished(), p.scans.takeFinished()...)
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
	for batch := range slices.Chunk(append(p.queue.heldIDs(), p.scans.heldIDs()...), idLimit) {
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
