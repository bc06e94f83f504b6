package commit

import (
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/journal"
)

// receipts lets a batch answer a resent request with its first result. Both maps go from resend key to encoded receipt.
type receipts struct {
	stored, added map[string][]byte
}

func resendKeys(jobs []*job) (keys []string) {
	for _, j := range jobs {
		if j.resend.Key != "" {
			keys = append(keys, j.resend.Key)
		}
	}
	return keys
}

// firstResult returns the result that an earlier request with the same key got, if there was one.
func (r receipts) firstResult(resend journal.Resend, history *journal.Timeline, scope *pathrule.Scope) (result models.WriteResult, resent bool, err error) {
	encoded, found := r.added[resend.Key]
	if !found {
		encoded, found = r.stored[resend.Key]
	}
	if !found {
		return result, false, nil
	}
	first, err := decodeReceipt(encoded)
	if err == nil {
		first, err = first.in(history)
	}
	if err != nil {
		return result, true, err
	}
	if valid, err := isInHistory(resend.Key, first.Result, history); !valid {
		return result, false, err
	}
	if first.Fingerprint != "" && first.Fingerprint != resend.Fingerprint {
		return result, true, problem.New(problem.KeyReused, "this Idempotency-Key was used for another request").WithHint("Give each request a key of its own.")
	}
	return first.resultFor(scope), true, nil
}

// isInHistory reports whether history has the version that a receipt names. After a repair,
// the ledger may still hold the receipt of a swap that never reached the journal.
func isInHistory(key string, result storedResult, history *journal.Timeline) (bool, error) {
	if !result.Changed {
		return true, nil
	}
	if result.Version > history.Last() {
		return false, nil
	}
	entry, err := history.Entry(result.Version)
	return err == nil && entry.Resend.Key == key, err
}

// add keeps a receipt even for a request that changed nothing, because a resend of it
// might change something once the head has moved.
func (r receipts) add(resend journal.Resend, result models.WriteResult, scope *pathrule.Scope, epoch int64) {
	if resend.Key != "" {
		r.added[resend.Key] = receipt{Fingerprint: resend.Fingerprint, Result: storeResult(result), Scope: repo.ScopeID(scope), Epoch: epoch}.encode()
	}
}
