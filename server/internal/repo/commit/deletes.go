package commit

import (
	"path"

	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// deletions counts the files that were there before a write's steps and are gone after them. It does not go by the
// moves in the journal. Those leave out identical files that cannot be told apart, and include files that are only similar.
type deletions struct{ added, deleted map[string]bool }

func newDeletions() deletions { return deletions{map[string]bool{}, map[string]bool{}} }

func (d deletions) count() int { return len(d.deleted) }

// add takes in the next step, with the moves that its writer stated.
func (d deletions) add(differences []gitstore.Difference, stated map[string]string) {
	for _, change := range journal.Describe(differences, carriedOver(differences, stated)) {
		switch {
		case change.Op == journal.Delete && !d.added[change.Path]:
			d.deleted[change.Path] = true
		case change.Op == journal.Add && d.deleted[change.Path]:
			delete(d.deleted, change.Path)
		case change.Op == journal.Add, change.Op == journal.Move && d.added[change.From]:
			d.added[change.Path] = true
		}
	}
}

// carriedOver adds to the stated moves one from a deleted file to each added file with the same content.
func carriedOver(differences []gitstore.Difference, stated map[string]string) map[string]string {
	type likeness struct {
		content gitstore.ID
		// name is set for an empty file, which has nothing else.
		name string
	}
	likenessOf := func(filePath string, entry gitstore.Entry) likeness {
		if entry.ID == gitstore.EmptyBlob() {
			return likeness{entry.ID, path.Base(filePath)}
		}
		return likeness{content: entry.ID}
	}
	moved := journal.ValidMoves(differences, stated)
	taken := map[string]bool{}
	for _, from := range moved {
		taken[from] = true
	}
	deleted := map[likeness][]string{}
	for _, d := range differences {
		if !d.After.Exists() && !taken[d.Path] {
			key := likenessOf(d.Path, d.Before)
			deleted[key] = append(deleted[key], d.Path)
		}
	}
	for _, d := range differences {
		if key := likenessOf(d.Path, d.After); !d.Before.Exists() && moved[d.Path] == "" && len(deleted[key]) > 0 {
			moved[d.Path], deleted[key] = deleted[key][0], deleted[key][1:]
		}
	}
	return moved
}
