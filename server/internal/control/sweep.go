package control

import (
	"context"
	"time"

	"bothy.example/bothy/server/internal/control/catalog"
)

const (
	// An expired token is kept a while, so that its holder is told what happened.
	expiredTokenMemory = 7 * day
	// sweepBatch keeps each transaction short, since other writes wait for it.
	sweepBatch = 200
)

// Sweep forgets long-expired tokens, and projects that can no longer be undeleted.
// Their cells learn from the next heartbeat which repositories to remove.
func (s *Service) Sweep(ctx context.Context) error {
	for more := true; more; {
		var err error
		more, err = update(ctx, s, func(tx *catalog.Tx) (bool, error) { return s.sweepTokens(tx) || s.sweepProject(tx), nil })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) sweepTokens(tx *catalog.Tx) (swept bool) {
	horizon, count := s.now().Add(-expiredTokenMemory).Format(time.RFC3339), 0
	for key, hash := range tx.Expiries().All() {
		if key > horizon || count == sweepBatch {
			break
		}
		if token, found := tx.Tokens().Get(hash); found {
			forget(tx, token)
			count++
		}
	}
	return count > 0
}

func (s *Service) sweepProject(tx *catalog.Tx) (swept bool) {
	for id, deletedAt := range tx.Deletions().All() {
		if s.now().Sub(deletedAt) >= s.config.UndeleteWindow {
			project, _ := tx.Projects().Get(id)
			purge(tx, project)
			tx.Deletions().Delete(id)
			return true
		}
	}
	return false
}

func purge(tx *catalog.Tx, project catalog.Project) {
	for name, repo := range tx.Repos(project.ID).All() {
		cell, _ := tx.Cells().Get(repo.Cell)
		cell.Repos--
		tx.Cells().Put(repo.Cell, cell)
		tx.Removals(repo.Cell).Put(repo.ID, struct{}{})
		tx.Repos(project.ID).Delete(name)
	}
	for user := range tx.Members(project.ID).All() {
		tx.Members(project.ID).Delete(user)
		tx.Memberships(user).Delete(nameKey(project))
	}
	forgetHeld(tx, agentTokens(project.ID), anyToken)
	forgetHeld(tx, invitations(project.ID), anyToken)
	tx.ProjectsByName().Delete(nameKey(project))
	tx.Projects().Delete(project.ID)
}
