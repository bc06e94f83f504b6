package dynamoledger

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"bothy.example/bothy/internal/ledger"
)

const receiptsKind = "receipts"

// receipt has a zero time if there is none. Its JSON is what a head's pending receipts hold.
type receipt struct {
	key
	Result value `dynamodbav:"firstResult" json:"result"`
	// StoredAt is in Unix milliseconds.
	StoredAt  int64 `dynamodbav:"storedAt" json:"stored_at"`
	ExpiresAt int64 `dynamodbav:"expiresAt" json:"expires_at"`
}

// receiptKey hashes the resend key, which may have any bytes.
func (l *Ledger) receiptKey(repo, resendKey string) key {
	sum := sha256.Sum256([]byte(resendKey))
	return key{l.partition(receiptsKind, repo), hex.EncodeToString(sum[:])}
}

func (l *Ledger) newReceipt(p *packer, repo, resendKey string, result []byte) receipt {
	// The margin is for replicas whose clocks are behind DynamoDB's.
	expiresAt := l.now().Add(ledger.ReceiptLifetime + operationLifetime).Unix()
	return receipt{l.receiptKey(repo, resendKey), p.pack(result, maxInReceipt, l.partition(receiptParts, repo), expiresAt), l.now().UnixMilli(), expiresAt}
}

// Receipts implements ledger.Heads.
func (l *Ledger) Receipts(ctx context.Context, repo string, keys []string) (receipts map[string][]byte, err error) {
	if len(keys) == 0 {
		return map[string][]byte{}, nil
	}
	err = whileReplaced(func() (err error) {
		_, receipts, err = l.readWithReceipts(ctx, repo, keys)
		return err
	})
	return receipts, err
}

// readWithReceipts returns a head, and the live receipts as of that head or later.
func (l *Ledger) readWithReceipts(ctx context.Context, repo string, resendKeys []string) (first head, _ map[string][]byte, _ error) {
	if len(resendKeys) == 0 {
		stored, err := l.readHead(ctx, repo)
		return stored, nil, err
	}
	results := map[string][]byte{}
	expired := l.now().Add(-ledger.ReceiptLifetime).UnixMilli()
	// A transaction may not name an item twice.
	chunks := slices.Collect(slices.Chunk(slices.Compact(slices.Sorted(slices.Values(resendKeys))), itemsPerTransaction-1))
	for n, chunk := range chunks {
		stored, receipts, err := l.readSettled(ctx, repo, chunk)
		if n == 0 {
			first = stored
		}
		for i := 0; i < len(chunk) && err == nil; i++ {
			if receipts[i].StoredAt > expired {
				results[chunk[i]], err = l.unpack(ctx, receipts[i].Result)
			}
		}
		if err != nil {
			return first, nil, err
		}
	}
	return first, results, nil
}

// readSettled returns a head, and receipts that were read when all of that head's had their items.
func (l *Ledger) readSettled(ctx context.Context, repo string, resendKeys []string) (stored head, receipts []receipt, err error) {
	receipts = make([]receipt, len(resendKeys))
	keys, into := []key{l.headKey(repo)}, []any{&stored}
	for i, resendKey := range resendKeys {
		keys, into = append(keys, l.receiptKey(repo, resendKey)), append(into, &receipts[i])
	}
	if err := l.table.getTogether(ctx, keys, into); err != nil || !stored.Pending {
		return stored, receipts, err
	}
	if err := l.settle(ctx, stored); err != nil {
		return stored, nil, err
	}
	clear(receipts)
	err = l.table.getTogether(ctx, keys[1:], into[1:])
	return stored, receipts, err
}

// settle gives a head's pending receipts their items. Until then no other swap can replace the head.
func (l *Ledger) settle(ctx context.Context, h head) error {
	if !h.Pending {
		return nil
	}
	var receipts []receipt
	encoded, err := l.unpack(ctx, h.Receipts)
	if err == nil {
		err = json.Unmarshal(encoded, &receipts)
	}
	if err == nil {
		// A process that was paused here must not put back a receipt that a purge has rewritten since.
		err = each(ctx, receipts, func(ctx context.Context, _ int, item receipt) error {
			return l.table.putIf(ctx, item, condition{"attribute_not_exists(pk) OR storedAt < :at", map[string]any{":at": item.StoredAt}})
		})
	}
	if err == nil {
		_, err = l.table.updateIf(ctx, h.key, "SET receiptsPending = :no, headReceipts = :none", condition{
			"revision = :revision", map[string]any{":revision": h.Revision, ":no": false, ":none": value{}},
		})
	}
	return err
}
