package journal

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// Within returns the history of a scope's files alone, which must be closed too. Versions keep their numbers. One that changed
// nothing in the scope has no author and no changes, and a move over the scope's edge is an addition or a deletion.
func (t *Timeline) Within(scope *pathrule.Scope) *Timeline {
	if scope == nil {
		return t
	}
	within := *t
	within.file, within.scope = nil, scope
	return &within
}

// Scope returns what the timeline is limited to.
func (t *Timeline) Scope() *pathrule.Scope { return t.scope }

// Shows reports whether a version is part of this history.
func (t *Timeline) Shows(version int64) bool {
	return t.scope == nil || t.LastChange("", version) == version
}

func (t *Timeline) lastChangeBelow(folder string, upTo int64) int64 {
	last := int64(-1)
	for _, root := range t.scope.Below(folder) {
		last = max(last, t.LastChange(root, upTo))
	}
	return last
}

// ShownTree returns the tree id that a caller is given for a version. A real id is a hash of all the content, against which
// guesses could be tested. So a scope has ids of its own, which only tell one version of one history from the others.
func (t *Timeline) ShownTree(version int64) gitstore.ID {
	if t.scope == nil || version < 0 {
		return t.Tree(version)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", version, t.Time(version).UnixMicro(), t.scope.Key()))
	if t.epoch > 0 {
		// A purge may have changed the version's content.
		sum = sha256.Sum256(fmt.Appendf(sum[:], " %d", t.epoch))
	}
	return gitstore.ID(sum[:])
}

// cutDown returns what the scope shows of an entry. It names each field that it keeps, so that a new field is left out.
func (t *Timeline) cutDown(whole Entry) Entry {
	id := t.ShownTree(whole.Version)
	entry := Entry{Version: whole.Version, Commit: id, Tree: id, Changes: ChangesWithin(t.scope, whole.Changes)}
	entry.Partial = slices.ContainsFunc(whole.Changes, func(c Change) bool {
		isManaged := whole.ManagedAttributes && c.Path == contract.AttributesFile
		return !isManaged && (!t.scope.Covers(c.Path) || c.From != "" && !t.scope.Covers(c.From))
	})
	if len(entry.Changes) == 0 {
		return entry
	}
	entry.Actor, entry.UserID, entry.Time, entry.AuthoredAt = whole.Actor, whole.UserID, whole.Time, whole.AuthoredAt
	entry.Message, entry.Rollback = whole.Message, whole.Rollback
	if entry.Partial {
		entry.Message = Summarise(entry.Changes)
	}
	return entry
}

// ChangesWithin returns some changes as a scope shows them.
func ChangesWithin(scope *pathrule.Scope, changes []Change) (shown []Change) {
	for _, change := range changes {
		switch to, from := scope.Shows(change.Path), scope.Shows(change.From); {
		case to && (from || change.From == ""):
			shown = append(shown, change)
		case to:
			shown = append(shown, Change{Op: Add, Path: change.Path, Crossed: true})
		case from && change.From != "":
			shown = append(shown, Change{Op: Delete, Path: change.From, Crossed: true})
		}
	}
	return shown
}

// WroteOutside reports whether a version after the given one, by an actor that matches, changed anything that the scope does not cover.
func (t *Timeline) WroteOutside(after int64, matches func(access.Actor) bool) (bool, error) {
	for version := after + 1; t.scope != nil && version <= t.Last(); version++ {
		if !matches(t.wholeActor(version)) {
			continue
		}
		if entry, err := t.Entry(version); err != nil || entry.Partial {
			return true, err
		}
	}
	return false, nil
}
