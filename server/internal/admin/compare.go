package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/journal"
)

// comparison is what a repository's ledger and journal each say about its head.
type comparison struct {
	ledger  repo.State
	journal journal.End
	agreed  bool
}

func compareLedger(ctx context.Context, r *repo.Repository) (comparison, error) {
	state, err := r.Current(ctx)
	if errors.Is(err, journal.ErrLedgerMismatch) || errors.Is(err, fs.ErrNotExist) {
		// Another repair may have finished meanwhile, so the journal is read again after the ledger.
		state, err = r.ReadLedger(ctx)
		if errors.Is(err, ledger.ErrNoHead) {
			state.Version, err = -1, nil
		}
		if err == nil {
			_, err = r.Journal.Refresh(ctx)
		}
		end := r.Journal.End()
		return comparison{state, end, state.Operation == end.Head.Operation}, err
	}
	if errors.Is(err, ledger.ErrNoHead) {
		return comparison{agreed: true}, nil
	}
	// If the sequences differ, a write has landed since the ledger was read, and there is nothing to compare.
	end := r.Journal.End()
	agreed := state.Sequence != end.Head.Sequence || state.HeadState == end.Head && reflect.DeepEqual(state.Contract, end.Contract)
	return comparison{state, end, agreed}, err
}

// checkFolder fails if the ledger knows of writes that the repository's folder lacks.
func (c comparison) checkFolder() error {
	if c.ledger.Sequence <= c.journal.Head.Sequence {
		return nil
	}
	return fmt.Errorf("the ledger is at version %d, but the repository's folder has lost writes: bring it back from a backup, as the runbook says", c.ledger.Version)
}
