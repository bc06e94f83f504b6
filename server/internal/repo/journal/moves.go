package journal

import (
	"path"

	"bothy.example/bothy/server/internal/repo/gitstore"
)

// Describe turns differences between files into changes. A deleted path and an added
// one are a move if the writer said so (moved maps the new path to the old), or if
// they have the same content.
func Describe(differences []gitstore.Difference, moved map[string]string) []Change {
	sources := findMoves(differences, moved)
	taken := make(map[string]bool, len(sources))
	for _, from := range sources {
		taken[from] = true
	}
	changes := make([]Change, 0, len(differences))
	for _, d := range differences {
		switch from := sources[d.Path]; {
		case from != "":
			changes = append(changes, Change{Op: Move, Path: d.Path, From: from})
		case !d.Before.Exists():
			changes = append(changes, Change{Op: Add, Path: d.Path})
		case d.After.Exists():
			changes = append(changes, Change{Op: Modify, Path: d.Path})
		case !taken[d.Path]:
			changes = append(changes, Change{Op: Delete, Path: d.Path})
		}
	}
	return changes
}

// likeness is what two files must share to be taken for one that moved.
type likeness struct {
	name    string
	content gitstore.ID
}

func findMoves(differences []gitstore.Difference, moved map[string]string) map[string]string {
	deleted := map[string]bool{}
	candidates := map[likeness][]string{}
	for _, d := range differences {
		if !d.After.Exists() {
			deleted[d.Path] = true
			for _, key := range []likeness{{path.Base(d.Path), d.Before.ID}, {"", d.Before.ID}} {
				candidates[key] = append(candidates[key], d.Path)
			}
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	take := func(key likeness) (from string) {
		for ; !deleted[from] && len(candidates[key]) > 0; candidates[key] = candidates[key][1:] {
			from = candidates[key][0]
		}
		return from
	}
	sources := map[string]string{}
	for _, guess := range []func(gitstore.Difference) string{
		func(d gitstore.Difference) string { return moved[d.Path] },
		func(d gitstore.Difference) string { return take(likeness{path.Base(d.Path), d.After.ID}) },
		func(d gitstore.Difference) string {
			// Having no content in common is no sign of a move.
			if d.After.ID == gitstore.EmptyBlob() {
				return ""
			}
			return take(likeness{"", d.After.ID})
		},
	} {
		for _, d := range differences {
			if d.Before.Exists() || sources[d.Path] != "" {
				continue
			}
			if from := guess(d); deleted[from] {
				sources[d.Path], deleted[from] = from, false
			}
		}
	}
	return sources
}
