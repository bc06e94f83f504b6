package control

import (
	"context"
	"maps"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// checkUserNameFree refuses a name that history may use, since its new holder would seem to have
// written those versions.
func (s *Service) checkUserNameFree(tx *catalog.Tx, name string) error {
	if _, taken := tx.Users().Get(name); taken {
		return nameTaken("user", name)
	}
	if _, retired := tx.RetiredNames().Get(name); retired {
		return problem.New(problem.AlreadyExists, "the name %q was a deleted user's, and history keeps it", name).WithHint("Choose another name.")
	}
	for _, cell := range tx.Cells().All() {
		// A cell that is down may never come back, and so is not waited for.
		if !cell.AuthorsKnown && cell.Repos > 0 && s.isLive(tx, cell) {
			return problem.New(problem.Unavailable, "the cell %s has not yet said which user names its history has", cell.Name).
				WithHint("Nothing was changed. Try again shortly. If this lasts, that cell's bothyd needs an upgrade.")
		}
	}
	return nil
}

// recordAuthors retires the names in a cell's history whose users are gone.
func (s *Service) recordAuthors(ctx context.Context, cellName string, request models.HeartbeatRequest) error {
	names := request.Authors
	if request.AuthorsDone {
		creators, err := view(ctx, s, repoCreators)
		if err != nil {
			return err
		}
		names = slices.Concat(names, creators)
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		cell, found := tx.Cells().Get(cellName)
		if !found || cell.AuthorsKnown {
			return nil
		}
		for _, name := range names {
			if _, exists := tx.Users().Get(name); !exists && CheckName("user", name) == nil {
				tx.RetiredNames().Put(name, struct{}{})
			}
		}
		cell.AuthorsKnown = request.AuthorsDone
		tx.Cells().Put(cellName, cell)
		return nil
	})
}

// repoCreators lists the authors of every version 0. A cell writes that version only when its
// repository is first used, and so may not know of them.
func repoCreators(tx *catalog.Tx) ([]string, error) {
	names := map[string]bool{}
	for id := range tx.Projects().All() {
		for _, repo := range tx.AllRepos(id) {
			names[repo.CreatedBy] = true
		}
	}
	return slices.Collect(maps.Keys(names)), nil
}
