package repo

import (
	"bothy.example/bothy/server/internal/repo/contract"
)

// CountsStored reports whether the ledger has the count of stored bytes, as it does after any swap in format 2.
func (s State) CountsStored() bool { return s.Stored.Git > 0 }

// Stored returns what the repository stores. That costs nothing, unless the state is too old to have the count.
func (r *Repository) Stored(state State) (contract.Stored, error) {
	if state.CountsStored() {
		return state.Stored, nil
	}
	if known := r.measured.Load(); known != nil && known.Operation == state.Operation {
		return known.Stored, nil
	}
	pointers, err := r.Store.Pointers()
	if err != nil {
		return contract.Stored{}, r.journalProblem(err)
	}
	state.Stored = contract.Stored{Git: r.Store.Bytes(), Journal: r.Journal.End().Size}
	for _, pointer := range pointers {
		state.Stored.LFS += pointer.Size
	}
	r.measured.Store(&state)
	return state.Stored, nil
}

// StoredNow is like Stored, but sees what has changed in the repository's folder since the state's swap.
func (r *Repository) StoredNow(state State) (contract.Stored, error) {
	stored, err := r.Stored(state)
	if err != nil {
		return stored, err
	}
	// The folders need to be read only if another process has made a swap and counted other bytes.
	own := r.lastSwapped.Load()
	if (own == nil || own.Operation != state.Operation) && r.Store.Bytes() != stored.Git {
		if err := r.Store.Relist(); err != nil {
			return stored, r.journalProblem(err)
		}
	}
	stored.Git, stored.Journal = r.Store.Bytes(), r.Journal.End().Size
	return stored, nil
}
