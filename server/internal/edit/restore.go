package edit

import (
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/gitstore"
	"bothy.example/bothy/server/internal/problem"
)

// Restore plans making files or folders, or with no paths everything, what they were in a version.
func Restore(site Site, request models.RestoreRequest) (Plan, error) {
	if err := site.Head.CheckRetained(request.Version); err != nil {
		return Plan{}, err
	}
	w := newWorkspace(site)
	differences, err := w.differencesTo(request.Version, request.Paths)
	if err != nil {
		return Plan{}, err
	}
	// Removals come first, since a file may take the place of a folder.
	for _, d := range differences {
		if request.Base != nil && w.History.LastChange(d.Path, w.Head.Version) > *request.Base {
			err = w.conflict(d.Path, "read_changed", fmt.Sprintf("has changed since version %d, which the preview showed", *request.Base), file{Entry: d.After})
		} else if !d.After.Exists() {
			err = w.remove(d.Path)
		}
		if err != nil {
			return Plan{}, err
		}
	}
	for _, d := range differences {
		if d.After.Exists() {
			if _, err := w.set(d.Path, file{Entry: d.After}); err != nil {
				return Plan{}, err
			}
		}
	}
	if err := w.refusal("Look at those paths, then restore again."); err != nil {
		return Plan{}, err
	}
	return w.finish()
}

func (w *workspace) differencesTo(version int64, scopes []string) ([]gitstore.Difference, error) {
	if len(scopes) == 0 {
		scopes = []string{""}
	}
	var differences []gitstore.Difference
	listed := map[string]bool{}
	for _, scope := range scopes {
		scope = strings.Trim(scope, "/")
		then, err := w.at(version, scope)
		if err != nil {
			return nil, err
		}
		if now, err := w.get(scope); err != nil {
			return nil, err
		} else if !then.Exists() && !now.Exists() {
			return nil, problem.New(problem.NotFound, "there is no %q, in version %d or now", scope, version).
				WithHint("Ask for the history of that path to find a version that has it.")
		}
		err = w.Draft.DiffFiles(w.Head.Tree, w.History.Tree(version), scope, "", func(d gitstore.Difference) error {
			if !listed[d.Path] {
				differences, listed[d.Path] = append(differences, d), true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return differences, nil
}
