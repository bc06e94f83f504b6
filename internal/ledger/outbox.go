package ledger

import (
	"context"
	"errors"
	"time"
)

const (
	// ClaimWait is how long Claim waits on an empty outbox.
	ClaimWait = time.Second
	// MaxOutboxBytes is the size of encoded events at which an outbox takes no more.
	MaxOutboxBytes = 64 << 20
)

// ErrOutboxFull means that an event was left out, because the outbox holds MaxOutboxBytes already.
var ErrOutboxFull = errors.New("the outbox is full")

// Event is an outbox entry: one accepted version, or documents queued again.
type Event struct {
	Repo string `json:"repo"`
	// Project is the unit that workers share their time between.
	Project   string     `json:"project"`
	Version   int64      `json:"version"`
	Commit    string     `json:"commit,omitempty"`
	User      string     `json:"user,omitempty"`
	Paths     []string   `json:"paths,omitempty"`
	Documents []Document `json:"documents,omitempty"`
	// OCR says that the documents are parsed, and wait for their scans to be read.
	OCR bool `json:"ocr,omitempty"`
}

// Document names bytes that may hold text.
type Document struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	// Blob is the Git object of a document kept inline, and empty for one in LFS.
	Blob string `json:"blob,omitempty"`
}

// Delivery is an event in one worker's hands.
type Delivery struct {
	ID string
	Event
}

// Outbox delivers each event at least once, while workers keep up. A store bounds it either by MaxOutboxBytes
// or by the age of events. That loses nothing for good: reading a manifest queues the documents that are still unparsed.
type Outbox interface {
	// Enqueue adds an event outside a swap, or returns ErrOutboxFull.
	Enqueue(ctx context.Context, event Event) error
	// Claim returns up to limit events, oldest first: ones never delivered, and ones
	// neither acknowledged nor renewed for takeOver. With none, it waits for one, for
	// about a second at most, and may return nothing.
	Claim(ctx context.Context, consumer string, limit int, takeOver time.Duration) ([]Delivery, error)
	// Renew tells other consumers that these deliveries are still being worked on.
	Renew(ctx context.Context, consumer string, ids []string) error
	// Ack removes deliveries for good. It may be repeated.
	Ack(ctx context.Context, ids []string) error
	// Backlog counts the events not yet acknowledged.
	Backlog(ctx context.Context) (int64, error)
}
