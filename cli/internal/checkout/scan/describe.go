package scan

import (
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/internal/rename"
)

// Describe returns the change that each edit makes. A deletion and an addition of the same content become one move.
// A rename with edits stays a deletion and an addition, which the server pairs.
func Describe(edits []*state.Entry) []feedback.Change {
	moves := findMoves(edits)
	origins := map[string]string{}
	for from, to := range moves {
		origins[to] = from
	}
	changes := make([]feedback.Change, 0, len(edits))
	for _, entry := range edits {
		change := feedback.Change{Op: feedback.Modify, Path: entry.Path, From: origins[entry.Path]}
		switch {
		case moves[entry.Path] != "":
			continue
		case change.From != "":
			change.Op = feedback.Move
		case !entry.Disk.Exists():
			change.Op = feedback.Delete
		case !entry.Base.Exists():
			change.Op = feedback.Add
		}
		changes = append(changes, change)
	}
	return changes
}

func findMoves(edits []*state.Entry) map[string]string {
	var removed, added []rename.File
	deleted, parentsOfDeleted := map[string]bool{}, map[string]bool{}
	for _, entry := range edits {
		if entry.Disk.Exists() {
			continue
		}
		removed = append(removed, identified(entry.Path, entry.Base.Content))
		deleted[entry.Path] = true
		for dir := range pathset.Parents(entry.Path) {
			parentsOfDeleted[dir] = true
		}
	}
	for _, entry := range edits {
		// A move never overwrites, so its target cannot be where the repository still has a file or folder.
		if !entry.Base.Exists() && !parentsOfDeleted[entry.Path] && !pathset.Within(entry.Path, deleted) {
			added = append(added, identified(entry.Path, entry.Disk.Content))
		}
	}
	moves := map[string]string{}
	for _, move := range pairIdentical(removed, added) {
		moves[move.From] = move.To
	}
	return moves
}
