package repo

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// receipt is stored in the ledger under a resend key.
type receipt struct {
	Fingerprint string             `json:"fingerprint"`
	Result      models.WriteResult `json:"result"`
}

// newResend fingerprints the decoded request, so that white space and the order of keys do not count.
func newResend(grant access.Grant, key string, request any) (journal.Resend, error) {
	if key == "" {
		return journal.Resend{}, nil
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%T", request)
	err := json.NewEncoder(hash).Encode(request)
	scoped := sha256.Sum256([]byte(grant.UserID + "\x00" + key))
	return journal.Resend{Key: shortHash(scoped[:]), Fingerprint: shortHash(hash.Sum(nil))}, err
}

// shortHash keeps a day's receipts small.
func shortHash(sum []byte) string { return base64.RawURLEncoding.EncodeToString(sum[:18]) }

func (b *batch) loadReceipts(ctx context.Context, jobs []*job) (err error) {
	var keys []string
	for _, j := range jobs {
		if j.resend.Key != "" {
			keys = append(keys, j.resend.Key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	if b.earlier, err = b.config.Ledger.Receipts(ctx, b.id, keys); err != nil {
		return problem.Outage("the ledger", err)
	}
	return nil
}

func (b *batch) firstResult(of journal.Resend) (result models.WriteResult, resent bool, err error) {
	encoded, resent := b.receipts[of.Key]
	if !resent {
		encoded, resent = b.earlier[of.Key]
	}
	if !resent {
		return result, false, nil
	}
	var first receipt
	if err := json.Unmarshal(encoded, &first); err != nil {
		return result, true, err
	}
	if stands, err := b.stands(of, first.Result); !stands {
		return result, false, err
	}
	if first.Fingerprint != of.Fingerprint {
		return result, true, problem.New(problem.KeyReused, "this Idempotency-Key was used for another request").WithHint("Give each request a key of its own.")
	}
	return first.Result, true, nil
}

// stands reports whether history has what a receipt says. After a repair, the ledger
// may still hold the receipt of a swap that never reached the journal.
func (b *batch) stands(of journal.Resend, first models.WriteResult) (bool, error) {
	if !first.Changed || first.Version > b.state.Version {
		return !first.Changed, nil
	}
	entry, err := b.history.Entry(first.Version)
	return err == nil && entry.Resend.Key == of.Key, err
}

// remember stores even a result that changed nothing: later, the same request might.
func (b *batch) remember(of journal.Resend, result models.WriteResult) {
	if of.Key != "" {
		b.receipts[of.Key] = encodeReceipt(of, result)
		b.changed = true
	}
}

func encodeReceipt(of journal.Resend, result models.WriteResult) []byte {
	// A result holds nothing that could fail to encode.
	encoded, _ := json.Marshal(receipt{Fingerprint: of.Fingerprint, Result: result})
	return encoded
}
