// Package crashpoint names the steps after which a crash leaves something different
// on disk or in the ledger, so that tests can stop a server at each.
package crashpoint

import (
	"os"
	"sync/atomic"
	"syscall"
)

// Step is a point in the service's work.
type Step string

// A write goes through the first five, and so do compaction and collection for their swaps.
const (
	PackWritten Step = "pack-written"
	Published   Step = "published"
	Swapped     Step = "swapped"
	Journalled  Step = "journalled"
	BranchMoved Step = "branch-moved"

	Quarantined  Step = "quarantined"
	Rewritten    Step = "rewritten"
	Repacked     Step = "repacked"
	IndexRetired Step = "index-retired"
	Fenced       Step = "fenced"
	Marked       Step = "marked"
	Condemned    Step = "condemned"
	Deleted      Step = "deleted"
)

// A document goes through these, from the outbox to its acknowledgement.
const (
	Claimed    Step = "claimed"
	Fetched    Step = "fetched"
	Parsing    Step = "parsing"
	TextStored Step = "text-stored"
	Described  Step = "described"
	Finished   Step = "finished"
)

// visits lets a server get past opening a repository, and leaves it with writes in flight.
const visits = 3

// Trap kills the process at a step. A nil Trap never does.
type Trap struct {
	step    Step
	reached atomic.Int64
}

// At returns a trap for the third visit to a step, or nil for "".
func At(step Step) *Trap {
	if step == "" {
		return nil
	}
	return &Trap{step: step}
}

// Reach does not return if the trap springs.
func (t *Trap) Reach(step Step) {
	if t != nil && t.step == step && t.reached.Add(1) >= visits {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
}
