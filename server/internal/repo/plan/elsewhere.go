package plan

import (
	"cmp"
	"slices"

	"bothy.example/bothy/internal/provenance"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/journal"
)

// An undo looks this far for text that has gone to another file. Each change counts as at least changeCost.
const (
	maxElsewhereBytes = 64 << 20
	changeCost        = 8 << 10
)

// arrivals maps the key of each text that some changes added to those changes.
type arrivals map[provenance.Key][]journal.FileChange

// findElsewhere returns a file in which the writer who removed some of the text to take back has put it.
func (u *undoing) findElsewhere(t *fileRollback) (path string, err error) {
	if len(t.Lost) == 0 {
		return "", nil
	}
	// Whoever made a new file under a deleted one's name may have copied from it.
	successor := arrivals{}
	if t.location.DeletedIn != 0 && u.History.LastChange(t.location.Path, u.State.Version) > t.location.DeletedIn {
		changes, err := u.tracker.FileHistory(t.location.Path, u.State.Version, t.location.DeletedIn)
		if err := cmp.Or(err, u.addArrivals(successor, changes)); err != nil {
			return "", err
		}
	}
	for _, lost := range t.Lost {
		candidates := successor[lost.Key]
		for _, change := range t.lineage {
			if _, isRollback := u.rollbacks.At(change.Version); change.Version >= lost.First && change.Version <= lost.Last && !isRollback && !u.isTarget(change.Version) {
				added, err := u.arrivalsBy(u.History.Actor(change.Version), change.Version)
				if err != nil {
					return "", err
				}
				candidates = slices.Concat(candidates, added[lost.Key])
			}
		}
		for _, change := range candidates {
			if slices.Contains(t.lineage, change) {
				continue
			}
			if path, err := u.stillHolds(change, lost.Key); path != "" || err != nil {
				return path, err
			}
		}
	}
	return "", nil
}

// arrivalsBy reads an actor's versions since the first that is taken back, starting with those nearest to one.
func (u *undoing) arrivalsBy(actor access.Actor, near int64) (arrivals, error) {
	if known := u.arrivals[actor]; known != nil {
		return known, nil
	}
	var versions []int64
	for version := u.versions[0] + 1; version <= u.State.Version; version++ {
		if u.History.Actor(version) == actor && !u.isTarget(version) {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, func(a, b int64) int { return cmp.Compare(max(a-near, near-a), max(b-near, near-b)) })
	found := arrivals{}
	for _, version := range versions {
		if u.searched > maxElsewhereBytes {
			break
		}
		entry, err := u.History.Entry(version)
		changes := make([]journal.FileChange, len(entry.Changes))
		for i, change := range entry.Changes {
			changes[i] = journal.FileChange{Version: version, Change: change}
		}
		if err := cmp.Or(err, u.addArrivals(found, changes)); err != nil {
			return nil, err
		}
	}
	u.arrivals[actor] = found
	return found, nil
}

func (u *undoing) addArrivals(found arrivals, changes []journal.FileChange) error {
	for _, change := range changes {
		if change.Op == journal.Delete || u.searched > maxElsewhereBytes {
			continue
		}
		before, beforeErr := u.keysAt(change.Version-1, cmp.Or(change.From, change.Path))
		after, afterErr := u.keysAt(change.Version, change.Path)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return err
		}
		for key, count := range after {
			if count > before[key] {
				found[key] = append(found[key], change)
			}
		}
	}
	return nil
}

func (u *undoing) keysAt(version int64, path string) (map[provenance.Key]int, error) {
	found, err := u.at(version, path)
	if err != nil {
		return nil, err
	}
	if inline, err := u.isInline(found); !inline || !found.IsFile() || err != nil {
		return nil, err
	}
	text, err := u.content(found)
	u.searched += max(len(text), changeCost)
	return provenance.Keys(path, text), err
}

// stillHolds returns the present path of a file that gained some text, if it still has that text.
func (u *undoing) stillHolds(change journal.FileChange, key provenance.Key) (string, error) {
	location, err := u.tracker.Follow(change.Path, change.Version)
	if err != nil || location.DeletedIn != 0 {
		return "", err
	}
	if u.searched > maxElsewhereBytes {
		return location.Path, nil
	}
	keys, err := u.keysAt(u.State.Version, location.Path)
	if keys[key] == 0 {
		return "", err
	}
	return location.Path, err
}
