package purge

import (
	"path"
	"slices"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/journal"
)

type namedFile struct {
	path string
	file *file
}

// succession is the binary files of one kind that a version deleted and added. History cannot
// tell whether one was moved and edited, as a draft is that is saved under its final name.
type succession struct{ deleted, added []namedFile }

// noteSuccessions is for a version whose changes have been followed.
func (s *survey) noteSuccessions(entry journal.Entry) {
	byKind := map[string]succession{}
	for _, change := range entry.Changes {
		kind, each := pathrule.Fold(path.Ext(change.Path)), namedFile{change.Path, s.files.at(change.Path, entry.Version)}
		found := byKind[kind]
		switch {
		case !artifact.IsBinaryFormat(change.Path):
			continue
		case change.Op == journal.Delete:
			found.deleted = append(found.deleted, each)
		case change.Op == journal.Add:
			found.added = append(found.added, each)
		}
		byKind[kind] = found
	}
	for _, found := range byKind {
		if len(found.deleted) > 0 && len(found.added) > 0 {
			s.successions = append(s.successions, found)
		}
	}
}

// findOtherNames notes each file that stays, and that may be a purged one under an earlier or a later name.
func (s *survey) findOtherNames() {
	isPurged := func(each namedFile) bool { return each.file.purged }
	for _, found := range s.successions {
		for _, sides := range [][2][]namedFile{{found.deleted, found.added}, {found.added, found.deleted}} {
			if !slices.ContainsFunc(sides[0], isPurged) {
				continue
			}
			for _, other := range sides[1] {
				if !isPurged(other) {
					s.block(other.path, reasonMayBeMoved)
				}
			}
		}
	}
}
