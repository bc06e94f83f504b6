package contract

import (
	"fmt"

	"bothy.example/bothy/gen/models"
)

const (
	defaultStoredBytes = 1 << 40
	defaultRunBytes    = 50 << 30
)

// Stored counts bytes of storage. It is stored in the ledger and the journal under these names.
type Stored struct {
	Git     int64 `json:"git,omitempty"`
	LFS     int64 `json:"lfs,omitempty"`
	Journal int64 `json:"journal,omitempty"`
}

// Total adds up the parts.
func (s Stored) Total() int64 { return s.Git + s.LFS + s.Journal }

// Plus returns the sum of two counts.
func (s Stored) Plus(more Stored) Stored {
	return Stored{s.Git + more.Git, s.LFS + more.LFS, s.Journal + more.Journal}
}

// Growth is a request for more storage.
type Growth struct {
	// Stored is what the repository stores already, and Waiting is its uploads that no version names yet.
	Stored  Stored
	Waiting int64
	// Run is empty for a person. ByRun is all that the run's versions have written, and WaitingOfRun is its part of Waiting.
	Run          string
	ByRun        Stored
	WaitingOfRun int64

	Bytes int64
}

// CheckGrowth returns the violation of a request that the repository or the run has no room for, if any.
func (c Contract) CheckGrowth(g Growth) []models.Violation {
	// Repacking shrinks what a run wrote, such as each version of a growing log. No more of it can be left than the repository stores.
	byRun := min(g.ByRun.Git, g.Stored.Git) + min(g.ByRun.LFS, g.Stored.LFS) + min(g.ByRun.Journal, g.Stored.Journal)
	refuse := func(rule, who string, used, waiting, limit int64, fix string) []models.Violation {
		message := fmt.Sprintf("%s %s", who, size(used))
		if waiting > 0 {
			message += fmt.Sprintf(", and %s of uploads that no version uses yet", size(waiting))
		}
		message += fmt.Sprintf(", so %s more would pass its limit of %s", size(g.Bytes), size(limit))
		return []models.Violation{{Rule: rule, Message: message, Fix: fix}}
	}
	switch {
	case g.Bytes > c.MaxStoredBytes-g.Stored.Total()-g.Waiting:
		return refuse("max_stored_bytes", "with its history, the repository stores", g.Stored.Total(), g.Waiting, c.MaxStoredBytes,
			"Have an owner raise max_stored_bytes in the contract, or lower keep_hours and keep_commits and then compact the history.")
	case g.Run != "" && g.Bytes > c.MaxRunBytes-byRun-g.WaitingOfRun:
		return refuse("max_run_bytes", "the run "+g.Run+" has added", byRun, g.WaitingOfRun, c.MaxRunBytes,
			"Have an owner raise max_run_bytes in the contract.")
	}
	return nil
}
