package repo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/repo/journal"
)

// standing compares a repository's ledger with its journal.
type standing struct {
	ledger  State
	journal journal.End
	agreed  bool
}

func (r *repository) standing(ctx context.Context) (standing, error) {
	state, err := r.current(ctx)
	if errors.Is(err, journal.ErrAtOdds) || errors.Is(err, fs.ErrNotExist) {
		// Another repair may have finished meanwhile, so the journal is read after the ledger.
		if state, err = r.readLedger(ctx); errors.Is(err, ledger.ErrNoHead) {
			state.Version, err = -1, nil
		}
		if err == nil {
			_, err = r.journal.Refresh(ctx)
		}
		end := r.journal.End()
		return standing{state, end, state.Operation == end.Head.Operation}, err
	}
	if errors.Is(err, ledger.ErrNoHead) {
		return standing{agreed: true}, nil
	}
	end := r.journal.End()
	intact := state.Sequence != end.Head.Sequence || state.Head == end.Head && reflect.DeepEqual(state.Contract, end.Contract)
	return standing{state, end, intact}, err
}

// lostFolder is an error if the ledger knows of writes that the repository's folder lacks.
func (s standing) lostFolder() error {
	if s.ledger.Sequence <= s.journal.Head.Sequence {
		return nil
	}
	return fmt.Errorf("the ledger is at version %d, but the repository's folder has lost writes: bring it back from a backup, as the runbook says", s.ledger.Version)
}

// setLedger makes the ledger say what the journal does, in one swap from the ledger's own count.
// No outbox entries are needed: a manifest queues the documents that it finds unparsed.
func (r *repository) setLedger(ctx context.Context, swaps int64) error {
	end := r.journal.End()
	state, err := json.Marshal(State{Head: end.Head, Contract: end.Contract})
	if err != nil {
		return err
	}
	// A write whose reply was lost may yet be sent again.
	history := r.journal.Timeline(end.Head.Version)
	defer history.Close()
	receipts := map[string][]byte{}
	for version := history.FirstAfter(time.Now().Add(-ledger.ReceiptLifetime)); version <= end.Head.Version; version++ {
		entry, err := history.Entry(version)
		if err != nil {
			return err
		}
		if entry.Resend.Key != "" {
			receipts[entry.Resend.Key] = encodeReceipt(entry.Resend, models.WriteResult{
				Version: version, Commit: entry.Commit.String(), Tree: entry.Tree.String(), Changed: true, Merged: []string{},
			})
		}
	}
	if err := r.dropKnownReceipts(ctx, receipts); err != nil {
		return err
	}
	return r.config.Ledger.Swap(ctx, ledger.Swap{Repo: r.id, Expected: swaps, Operation: rand.Text(), State: state, Receipts: receipts})
}

// dropKnownReceipts keeps the swap small, and the receipts that survived as they are.
func (r *repository) dropKnownReceipts(ctx context.Context, receipts map[string][]byte) error {
	for keys := range slices.Chunk(slices.Collect(maps.Keys(receipts)), 1000) {
		known, err := r.config.Ledger.Receipts(ctx, r.id, keys)
		if err != nil {
			return err
		}
		for key, encoded := range known {
			var theirs, ours receipt
			if errors.Join(json.Unmarshal(encoded, &theirs), json.Unmarshal(receipts[key], &ours)) == nil && theirs.Result.Version == ours.Result.Version {
				delete(receipts, key)
			}
		}
	}
	return nil
}
