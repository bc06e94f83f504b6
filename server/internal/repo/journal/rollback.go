package journal

import "slices"

// Rollback says what a restore, a revert or an undo took back. Later undos depend on it.
type Rollback struct {
	// Run is set by an undo. In format 1, User is set only if the caller named one, and Agent never.
	Run   string `json:"run,omitempty"`
	User  string `json:"user,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Version is set by a revert.
	Version int64 `json:"version,omitempty"`
	// Restored is set by a restore, except in format 1.
	Restored *int64 `json:"restored,omitempty"`

	// Skipped lists the paths that each version changed and that were left as they are. Without
	// ListsSkipped, as in format 1, any file that the rollback did not change may have been skipped.
	Skipped      map[int64][]string `json:"skipped,omitempty"`
	ListsSkipped bool               `json:"lists_skipped,omitempty"`
	// LatentSince is the oldest version that was taken back, if some of the changes were hidden at the time.
	LatentSince int64 `json:"latent_since,omitempty"`
}

// IsRestore reports whether the rollback names no versions to take back.
func (r Rollback) IsRestore() bool { return r.Run == "" && r.Version == 0 }

// RollbackAt is a rollback and the version that it made.
type RollbackAt struct {
	At int64
	Rollback
}

// Rollbacks answers which versions have been taken back, and by which.
type Rollbacks struct {
	timeline *Timeline
	// All is oldest first.
	All       []RollbackAt
	byAt      map[int64]int
	byVersion map[int64][]int
	byRun     map[string][]int
	undone    map[int64][]RollbackAt
}

// Rollbacks returns those in the timeline, which must not grow afterwards.
func (t *Timeline) Rollbacks() *Rollbacks {
	stored := t.rollbacks
	for len(stored) > 0 && stored[len(stored)-1].At >= int64(len(t.versions)) {
		stored = stored[:len(stored)-1]
	}
	r := &Rollbacks{timeline: t, All: slices.Clip(stored), byAt: map[int64]int{}, byVersion: map[int64][]int{}, byRun: map[string][]int{}, undone: map[int64][]RollbackAt{}}
	for _, entry := range t.pending {
		if entry.Rollback != nil {
			r.All = append(r.All, RollbackAt{entry.Version, *entry.Rollback})
		}
	}
	for i, each := range r.All {
		r.byAt[each.At] = i
		if each.Run != "" {
			r.byRun[each.Run] = append(r.byRun[each.Run], i)
		} else if each.Version != 0 {
			r.byVersion[each.Version] = append(r.byVersion[each.Version], i)
		}
	}
	return r
}

// At returns the rollback that made a version, if one did.
func (r *Rollbacks) At(version int64) (RollbackAt, bool) {
	if i, found := r.byAt[version]; found {
		return r.All[i], true
	}
	return RollbackAt{}, false
}

// Of returns the reverts and undos that named a version.
func (r *Rollbacks) Of(version int64) (found []RollbackAt) {
	for _, i := range r.byVersion[version] {
		found = append(found, r.All[i])
	}
	actor := r.timeline.wholeActor(version)
	for _, i := range r.byRun[actor.Run] {
		undo := r.All[i]
		if undo.At > version && (undo.User == "" || undo.User == actor.User) && (undo.Agent == "" || undo.Agent == actor.Agent) && !r.TakesBackOwn(version) {
			found = append(found, undo)
		}
	}
	return found
}

// TakesBackOwn reports whether a run made a version to take back its own work. To undo the run must not bring that work back.
func (r *Rollbacks) TakesBackOwn(version int64) bool {
	rollback, found := r.At(version)
	if !found || rollback.IsRestore() {
		return false
	}
	actor := r.timeline.wholeActor(version)
	if rollback.Run == "" {
		return r.timeline.wholeActor(rollback.Version) == actor
	}
	return rollback.Run == actor.Run && (rollback.User == "" || rollback.User == actor.User) && (rollback.Agent == "" || rollback.Agent == actor.Agent)
}

// UndoneIn returns the revert or undo that took a version back and has not been taken back
// itself, or zero. Partly means that each such rollback left some of the version's files.
func (r *Rollbacks) UndoneIn(version int64) (by int64, partly bool) {
	for _, rollback := range r.standing(version) {
		if by, partly = rollback.At, slices.ContainsFunc(rollback.Skipped[version], r.timeline.scope.Shows); !partly {
			break
		}
	}
	return by, partly
}

func (r *Rollbacks) standing(version int64) []RollbackAt {
	if len(r.All) == 0 {
		return nil
	}
	found, known := r.undone[version]
	if !known {
		found = slices.DeleteFunc(r.Of(version), func(rollback RollbackAt) bool { return len(r.standing(rollback.At)) > 0 })
		r.undone[version] = found
	}
	return found
}
