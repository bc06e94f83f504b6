package gitimport

import (
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// landed finds the steps that an earlier import made. history is given oldest first. No record of that
// import is needed: a step is recognised by its date, its message and one of its paths. It returns how
// many steps are done, how many versions they made, and the paths that hold someone else's work.
func landed(steps []step, history []models.HistoryItem) (done, made int, others theirs) {
	type identity struct {
		time    int64
		message string
	}
	candidates := map[identity][]int{}
	for i, step := range steps {
		key := identity{step.time.Unix(), step.message}
		candidates[key] = append(candidates[key], i)
	}
	others = theirs{}
	for _, item := range history {
		found := -1
		if item.AuthoredAt != nil {
			alike := candidates[identity{item.AuthoredAt.Unix(), strings.TrimSpace(item.Message)}]
			first, _ := slices.BinarySearch(alike, done)
			if i := slices.IndexFunc(alike[first:], func(i int) bool { return steps[i].sharesPath(item) }); i >= 0 {
				found = alike[first+i]
			}
		}
		if found < 0 {
			others.add(item)
			continue
		}
		done = found + 1
		made++
		// An edit that the step was merged with is still someone's work.
		for _, change := range item.Changes {
			if !others[change.Path].exists {
				delete(others, change.Path)
			}
		}
	}
	return done, made, others
}

// withoutIdleDeletions drops the deletions of files that the repository does
// not have, as when an earlier import skipped them.
func withoutIdleDeletions(steps []step, head []models.TreeItem) (kept []step) {
	present := map[string]bool{}
	for _, file := range head {
		present[file.Path] = true
	}
	for _, step := range steps {
		step.changes = slices.DeleteFunc(slices.Clone(step.changes), func(c change) bool { return c.deletes() && !present[c.path] })
		for _, change := range step.changes {
			present[change.path] = !change.deletes()
		}
		if len(step.changes) > 0 {
			kept = append(kept, step)
		}
	}
	return kept
}

func (s step) sharesPath(item models.HistoryItem) bool {
	changed := map[string]bool{}
	for _, change := range item.Changes {
		changed[change.Path] = true
	}
	return slices.ContainsFunc(s.changes, func(c change) bool { return changed[c.path] })
}

// theirs holds the paths that someone else changed last.
type theirs map[string]theirChange

type theirChange struct {
	by     models.Author
	exists bool
}

func (t theirs) add(item models.HistoryItem) {
	by := models.Author{Version: item.Version, User: item.User, Agent: item.Agent, Run: item.Run, Time: item.Time}
	for _, change := range item.Changes {
		if change.Op == "move" {
			t[change.From] = theirChange{by: by}
		}
	}
	for _, change := range item.Changes {
		t[change.Path] = theirChange{by: by, exists: change.Op != "delete"}
	}
}

// conflicts returns the failure of steps that would replace someone's work, or nil.
func (t theirs) conflicts(steps []step) error {
	var conflicts []models.PathConflict
	seen := map[string]bool{}
	for _, step := range steps {
		for _, change := range step.changes {
			other, changed := t[change.path]
			if !changed || seen[change.path] || isShared(change.path) {
				continue
			}
			seen[change.path] = true
			if other.exists || !change.added {
				conflicts = append(conflicts, models.PathConflict{
					Path: change.path, Reason: "both_edited", ChangedBy: &other.by,
					Message: fmt.Sprintf("%s: commit %s changes it", change.path, step.commit[:10]),
					Mine:    models.ConflictSide{Exists: !change.deletes()}, Theirs: models.ConflictSide{Exists: other.exists},
				})
			}
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	failure := shell.Explain(&bothy.Problem{Problem: models.Problem{Code: bothy.CodeConflict, Conflicts: conflicts}})
	failure.Detail = "the import would replace other work in " + phrase.Count(len(conflicts), "file")
	return failure.WithHint("Leave those out with --exclude PATH, or import into a new repository.")
}
