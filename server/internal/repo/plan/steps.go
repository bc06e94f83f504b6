package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/provenance"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// errBudget ends the reading of a history that is too long for one write.
var errBudget = errors.New("the history is too long")

// history is a lineage as package provenance wants it. The three slices go together, and start with the file before the first change.
type history struct {
	steps []provenance.Step
	files []file
	// changes has no Op for a rollback that took back some of the file's changes and left the file as it was.
	changes []journal.FileChange
}

func (u *undoing) historyOf(l lineage) (h history, err error) {
	targets := u.rollbacksIn(l)
	first := l[0]
	h.changes = append([]journal.FileChange{{Version: first.Version - 1, Change: journal.Change{Op: journal.Modify, Path: cmp.Or(first.From, first.Path)}}}, l...)
	for _, version := range slices.Sorted(maps.Keys(targets)) {
		if at, found := h.find(version); !found {
			h.changes = slices.Insert(h.changes, at, journal.FileChange{Version: version, Change: journal.Change{Path: h.changes[at-1].Path}})
		}
	}
	for i, change := range h.changes {
		var then file
		if change.Op == "" {
			then = h.files[i-1]
		} else if change.Op != journal.Delete && (i > 0 || first.Op != journal.Add) {
			then, err = u.at(change.Version, change.Path)
		}
		step, stepErr := u.stepOf(change.Version, then)
		if err := cmp.Or(err, stepErr); err != nil {
			return h, err
		}
		step.Appended = change.AppendedTo > 0 && change.AppendedTo == h.steps[i-1].Size
		h.steps, h.files = append(h.steps, step), append(h.files, then)
	}
	if err := u.nameByContent(h); err != nil {
		return h, err
	}
	for i := 1; i < len(h.steps); i++ {
		rollback, found := u.rollbacks.At(h.steps[i].Version)
		if found && rollback.IsRestore() {
			h.steps[i].Targets = h.restoredOver(i, rollback.Restored)
		} else if found {
			h.steps[i].Targets, h.steps[i].Latent = h.targetsOf(i, rollback, targets[rollback.At]), rollback.LatentSince != 0
		}
	}
	return h, nil
}

func (h history) find(version int64) (int, bool) {
	return slices.BinarySearchFunc(h.changes, version, func(change journal.FileChange, wanted int64) int { return cmp.Compare(change.Version, wanted) })
}

// rollbacksIn maps each revert and undo that named one of a file's changes, or such a rollback, to those versions.
func (u *undoing) rollbacksIn(l lineage) map[int64][]int64 {
	targets, seen := map[int64][]int64{}, map[int64]bool{}
	var visit func(version int64)
	visit = func(version int64) {
		if seen[version] {
			return
		}
		seen[version] = true
		for _, rollback := range u.rollbacks.Of(version) {
			targets[rollback.At] = append(targets[rollback.At], version)
			visit(rollback.At)
		}
	}
	for _, change := range l {
		visit(change.Version)
	}
	return targets
}

func (h history) targetsOf(step int, rollback journal.RollbackAt, versions []int64) (targets []int) {
	if h.changes[step].Op == "" && !rollback.ListsSkipped {
		return nil
	}
	for _, version := range versions {
		target, _ := h.find(version)
		if _, skipped := slices.BinarySearch(rollback.Skipped[version], h.changes[target].Path); !skipped {
			targets = append(targets, target)
		}
	}
	slices.Sort(targets)
	return targets
}

// restoredOver returns the steps that a restore wiped out. It has none if it put another file here.
func (h history) restoredOver(step int, restored *int64) (targets []int) {
	to := step - 1
	for to > 0 && (restored != nil && h.steps[to].Version > *restored || restored == nil && h.steps[to].ID != h.steps[step].ID) {
		to--
	}
	if h.steps[to].ID != h.steps[step].ID && (restored == nil || h.steps[to].Version <= *restored) {
		return nil
	}
	for i := to + 1; i < step; i++ {
		targets = append(targets, i)
	}
	return targets
}

func (u *undoing) stepOf(version int64, then file) (provenance.Step, error) {
	step := provenance.Step{Version: version}
	if !then.IsFile() {
		return step, nil
	}
	info, err := u.stat(then)
	step.Size, step.ID = info.RealSize(), then.ID.String()
	if then.ID.IsZero() {
		step.ID = gitstore.BlobID(then.Content).String()
	}
	switch {
	case then.Mode == gitstore.Symlink:
		step.ID = "link " + step.ID
	case info.InLFS():
		step.ID = info.Pointer.OID
	default:
		step.Read = func() ([]byte, error) {
			u.work += int(info.Size)
			if u.work > maxWorkBytes && info.Size > freeMergeBytes {
				return nil, errBudget
			}
			return u.content(then)
		}
	}
	return step, err
}

// nameByContent gives a file the same ID inline as it has in LFS, where a change of attributes may have moved it.
func (u *undoing) nameByContent(h history) error {
	sizesInLFS := map[int64]bool{}
	for _, step := range h.steps {
		sizesInLFS[step.Size] = sizesInLFS[step.Size] || step.ID != "" && step.Read == nil
	}
	for i, step := range h.steps {
		if step.Read != nil && sizesInLFS[step.Size] {
			content, err := u.content(h.files[i])
			if err != nil {
				return err
			}
			h.steps[i].ID = lfs.PointerTo(content).OID
		}
	}
	return nil
}
