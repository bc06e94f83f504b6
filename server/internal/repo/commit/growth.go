package commit

import (
	"slices"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	// These are about what a version and one of its changes take in the journal, apart from the message and the paths.
	entryBytes, changeBytes = 300, 30
	// maxDeletingCommit keeps a pushed deletion, which no limit on storage refuses, from carrying content in its commit.
	maxDeletingCommit = 128 << 10
)

// objectCount remembers, through all the attempts of one write, which of its LFS objects are new to the repository.
// Asking again would be wrong, because an attempt that loses its swap leaves its pointers in a pack.
type objectCount struct {
	isNew map[gitstore.ID]bool
	// pointers has all that the last attempt named.
	pointers []lfs.Pointer
}

// charge adds what a write stores to its effect, or refuses it.
func (a *acceptor) charge(grant access.Grant, steps []checkedStep, made *effect, objects *objectCount) error {
	added := contract.Stored{Git: a.draft.PackBytes() - a.draftedBefore}
	made.named, added.LFS = a.newObjects(steps, objects)
	for _, entry := range made.entries {
		added.Journal += entryBytes + int64(len(entry.Message))
		for _, change := range entry.Changes {
			added.Journal += changeBytes + int64(len(change.Path)+len(change.From))
		}
	}
	growth := contract.Growth{Stored: a.view.State.Stored.Plus(contract.Stored{Git: a.draftedBefore}), Run: grant.Actor.Run, Bytes: added.Total()}
	if grant.Actor.Run != "" {
		growth.ByRun = a.view.History.AddedBy(grant.Actor)
		made.entries[len(made.entries)-1].Added = added
	}
	// Git's part is measured when the pack has been written.
	made.head.Stored = made.head.Stored.Plus(contract.Stored{LFS: added.LFS, Journal: added.Journal})
	// The ledger and the outbox each hold a copy of the journal's record.
	onDisk := a.draft.PackBytes() + 3*added.Journal
	if !slices.ContainsFunc(steps, a.addsContent) {
		return a.disk.AdmitCleanup(onDisk)
	}
	if err := contract.Refusal(a.view.State.Contract.CheckGrowth(growth)...); err != nil {
		return err
	}
	if added.Git > largeWrite && a.store.RewrittenBytes() > maxBacklog && steps[0].Pushed.IsZero() {
		return errBacklog
	}
	return a.disk.Admit(max(onDisk, space.SmallWrite))
}

// newObjects returns the pointers that the steps bring to the repository, and the size of their objects.
func (a *acceptor) newObjects(steps []checkedStep, objects *objectCount) (named []gitstore.ID, bytes int64) {
	seen := map[gitstore.ID]bool{}
	for _, step := range steps {
		for _, change := range step.report.Changes {
			id := change.After.ID
			if !change.Blob.InLFS() || seen[id] {
				continue
			}
			seen[id] = true
			objects.pointers = append(objects.pointers, change.Blob.Pointer)
			if objects.isNew[id] || !a.isCounted(id) {
				objects.isNew[id] = true
				named = append(named, id)
				bytes += change.Blob.Pointer.Size
			}
		}
	}
	return named, bytes
}

// addsContent is false for a rollback, and for a step that only deletes files.
func (a *acceptor) addsContent(step checkedStep) bool {
	if step.Rollback != nil {
		return false
	}
	if !step.Pushed.IsZero() {
		if size, err := a.view.Objects.Size(step.Pushed); err != nil || size > maxDeletingCommit {
			return true
		}
	}
	changes := step.report.Changes
	return !slices.ContainsFunc(changes, func(c contract.Change) bool { return !c.After.Exists() }) ||
		slices.ContainsFunc(changes, func(c contract.Change) bool { return c.After.Exists() && !c.ManagedOnly })
}
