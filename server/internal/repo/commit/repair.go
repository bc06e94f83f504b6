package commit

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/repo"
)

// ResetLedger makes the ledger say what the repository's journal said when it was last read, for a
// repair or a restore. Revision is the ledger's present one, or 0 if it lacks the repository.
// No outbox events are needed, because reading a manifest queues the documents that are unparsed.
func (s *Service) ResetLedger(ctx context.Context, r *repo.Repository, revision int64) error {
	end := r.Journal.End()
	state, err := json.Marshal(repo.State{HeadState: end.Head, Contract: end.Contract})
	if err != nil {
		return err
	}
	// A write whose reply was lost may still be sent again, so its receipt is rebuilt.
	history := r.Journal.Timeline(end.Head.Version)
	defer history.Close()
	rebuilt := map[string][]byte{}
	for version := history.FirstAfter(time.Now().Add(-ledger.ReceiptLifetime)); version <= end.Head.Version; version++ {
		entry, err := history.Entry(version)
		if err != nil {
			return err
		}
		if entry.Resend.Key != "" {
			rebuilt[entry.Resend.Key] = receipt{Fingerprint: entry.Resend.Fingerprint, Result: resultOf(entry), Epoch: end.Head.Epoch}.encode()
		}
	}
	if err := s.dropKnownReceipts(ctx, r.ID, rebuilt); err != nil {
		return err
	}
	return s.config.Ledger.Swap(ctx, ledger.Swap{Repo: r.ID, Expected: revision, Operation: rand.Text(), State: state, Receipts: rebuilt})
}

// dropKnownReceipts removes the receipts that the ledger still has. That keeps the swap small,
// and keeps the originals, which say more than a rebuilt receipt can.
func (s *Service) dropKnownReceipts(ctx context.Context, repoID string, rebuilt map[string][]byte) error {
	for keys := range slices.Chunk(slices.Collect(maps.Keys(rebuilt)), 1000) {
		known, err := s.config.Ledger.Receipts(ctx, repoID, keys)
		if err != nil {
			return err
		}
		for key, encoded := range known {
			original, originalErr := decodeReceipt(encoded)
			ours, oursErr := decodeReceipt(rebuilt[key])
			if errors.Join(originalErr, oursErr) == nil && original.Result.Version == ours.Result.Version {
				delete(rebuilt, key)
			}
		}
	}
	return nil
}
