// Package dynamoledger keeps a cell's ledger in a DynamoDB table, which several cells may share.
//
// Each partition key starts with the cell's name, and none takes the writes of a whole cell:
//
//	Partition         Sort key         Item
//	head/REPO         -                revision, state and record
//	swapped/ID        -                marks a swap that has landed
//	receipts/REPO     hash of the key  a resend key's first result
//	leases/REPO       object           the ends of its lease and of its mark
//	outbox/SHARD      time and an id   events of one swap, and who has claimed each
//	parts/KIND/REPO   see parts.go     a piece of a value that is too large for its item
//	setting/NAME      -                the format, and the data folder's id
//
// Every read is strongly consistent. Expiry only frees space: DynamoDB may delete an item days late, so readers check its time.
package dynamoledger

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"bothy.example/bothy/internal/ledger"
)

const format = 1

var _ ledger.Ledger = (*Ledger)(nil)

// Ledger implements ledger.Ledger.
type Ledger struct {
	// ARN tells the table from one of the same name in another region or account.
	ARN string

	table table
	cell  string
	now   func() time.Time

	// lastEntry is the time in the id of this process's last outbox entry.
	lastEntry      atomic.Int64
	lastForgetting atomic.Pointer[forgetting]
	// arrived wakes a waiting Claim when this process adds an event.
	arrived chan struct{}
}

// key names an item. A partition that holds one item gives it the sort key "-".
type key struct {
	Partition string `dynamodbav:"pk" json:"pk"`
	Sort      string `dynamodbav:"sk" json:"sk"`
}

func (l *Ledger) partition(kind, name string) string { return l.cell + "/" + kind + "/" + name }

func (l *Ledger) onlyKey(kind, name string) key { return key{l.partition(kind, name), "-"} }

type setting struct {
	key
	Text string `dynamodbav:"settingText"`
}

// FirstValue returns the value that a setting was first given, which is this one if it had none.
func (l *Ledger) FirstValue(ctx context.Context, name, value string) (string, error) {
	stored := setting{key: l.onlyKey("setting", name)}
	found, err := l.table.get(ctx, stored.key, &stored)
	if err == nil && !found {
		if err = l.table.putIf(ctx, setting{stored.key, value}, condition{text: "attribute_not_exists(pk)"}); err == nil {
			_, err = l.table.get(ctx, stored.key, &stored)
		}
	}
	return stored.Text, err
}

var errNewerFormat = errors.New("run a newer bothyd")

func (l *Ledger) checkFormat(ctx context.Context) error {
	text, err := l.FirstValue(ctx, "format", strconv.Itoa(format))
	if err != nil {
		return err
	}
	if stored, err := strconv.Atoi(text); err != nil || stored > format {
		return fmt.Errorf("the ledger in the DynamoDB table %q is in format %s, and this bothyd reads formats up to %d: %w", l.table.name, text, format, errNewerFormat)
	}
	return nil
}

// Ping implements ledger.Ledger. It reads a key that nobody else does, so that health checks make no key hot.
func (l *Ledger) Ping(ctx context.Context) error {
	_, err := l.table.get(ctx, l.onlyKey("ping", strconv.FormatInt(l.now().UnixNano(), 10)), &key{})
	return err
}
