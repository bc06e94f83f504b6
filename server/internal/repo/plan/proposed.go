package plan

import (
	"cmp"
	"slices"

	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const (
	maxProposed      = 20
	maxProposedBytes = 8 << 20
)

// Proposed copies out the next files that a plan changes after a path, since its new objects are gone once the queue has answered.
func Proposed(input Input, plan Plan, after string) (files []repo.ProposedFile, _ error) {
	var differences []gitstore.Difference
	results := map[string]gitstore.Entry{}
	err := input.Objects.DiffFiles(input.State.Tree, plan.Tree, "", "", func(d gitstore.Difference) error {
		differences, results[d.Path] = append(differences, d), d.After
		return nil
	})
	if err != nil {
		return nil, err
	}
	changes := journal.Describe(differences, plan.Moved)
	slices.SortFunc(changes, func(a, b journal.Change) int { return cmp.Compare(a.Path, b.Path) })
	copied := 0
	for _, change := range changes {
		if change.Path <= after {
			continue
		} else if len(files) == maxProposed || copied > maxProposedBytes {
			break
		}
		proposed := repo.ProposedFile{Change: change, Entry: results[change.Path]}
		if proposed.Entry.IsFile() {
			if proposed.Content, err = input.Objects.Blob(proposed.Entry.ID); err != nil {
				return nil, err
			}
		}
		files, copied = append(files, proposed), copied+len(proposed.Content)
	}
	return files, nil
}
