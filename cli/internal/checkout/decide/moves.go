package decide

import (
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// File is content at a path.
type File struct {
	Path    string
	Content worktree.Content
}

// PairMoves detects renames. It maps the path of each removed file to that of the added file with
// the same content, if only one pairing is possible. Files that kept their name are paired first.
// Empty files are never paired, since all are alike, nor are links, whose target depends on their folder.
func PairMoves(removed, added []File) map[string]string {
	type key struct {
		sum  worktree.Sum
		name string
	}
	moves, taken := map[string]string{}, map[string]bool{}
	if len(removed) == 0 || len(added) == 0 {
		return moves
	}
	for _, byName := range []bool{true, false} {
		group := func(files []File) map[key][]string {
			groups := map[key][]string{}
			for _, file := range files {
				if file.Content.Size == 0 || file.Content.Mode == worktree.Symlink || taken[file.Path] {
					continue
				}
				k := key{sum: file.Content.Sum}
				if byName {
					_, k.name = pathset.Split(file.Path)
				}
				groups[k] = append(groups[k], file.Path)
			}
			return groups
		}
		targets := group(added)
		for k, sources := range group(removed) {
			if len(sources) == 1 && len(targets[k]) == 1 {
				moves[sources[0]] = targets[k][0]
				taken[sources[0]], taken[targets[k][0]] = true, true
			}
		}
	}
	return moves
}
