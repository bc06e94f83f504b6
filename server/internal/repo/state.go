package repo

import (
	"time"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/journal"
)

// State is what the ledger holds for a repository. Its JSON is a stored format.
type State struct {
	journal.HeadState
	Contract contract.Contract `json:"contract"`
	// Revision is the ledger's own count of swaps, which the next swap compares.
	// It equals the journal's Sequence until a repair or a restore.
	Revision int64 `json:"-"`
}

// Retained counts the versions that still have their content.
func (s State) Retained() int64 { return s.Version - s.Oldest + 1 }

// FoldPoint returns the version that compaction would make the first of history. It is the
// one before the oldest version that must stay, so that each of those can still be undone.
func (s State) FoldPoint(history *journal.Timeline) int64 {
	firstYoung := history.FirstAfter(time.Now().Add(-time.Duration(s.Contract.KeepHours) * time.Hour))
	return min(s.Version-s.Contract.KeepCommits, firstYoung-1)
}

// HasLongHistory reports whether more versions are retained than the contract allows before compaction.
func (s State) HasLongHistory() bool { return s.Retained() >= s.Contract.CompactAfter }

// CompactionNeeded reports whether enough versions are old enough to be worth folding.
func (s State) CompactionNeeded(history *journal.Timeline) bool {
	if !s.HasLongHistory() {
		return false
	}
	folded := s.FoldPoint(history) - s.Oldest + 1
	return folded >= max(s.Contract.CompactAfter-s.Contract.KeepCommits, 2)
}

// CheckIdentity refuses a client that knows another repository under this name.
func (s State) CheckIdentity(repo access.Repo, knownID string) error {
	if knownID != "" && knownID != repo.ID {
		return s.HistoryChanged("%s/%s is not the repository that was read: the name has been used again", repo.Project, repo.Name)
	}
	return nil
}
