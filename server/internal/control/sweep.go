package control

import (
	"context"
	"errors"
	"time"

	"bothy.example/bothy/server/internal/control/catalog"
)

const (
	// expiredTokenRetention keeps an expired token for a while, so that its user is told that it
	// expired and not that it is unknown.
	expiredTokenRetention = 7 * day
	// sweepBatch keeps each transaction short, since other writes wait for it.
	sweepBatch = 200
)

// Sweep deletes long-expired tokens, old revocations, and projects and repositories that can no longer be undeleted.
// Each cell learns from its next heartbeat which repositories to remove. It also compacts the catalog's journal.
func (s *Service) Sweep(ctx context.Context) error {
	for more := true; more; {
		var err error
		more, err = update(ctx, s, func(tx *catalog.Tx) (bool, error) {
			return s.sweepTokens(tx) || s.sweepProject(tx) || s.sweepRevocations(tx), nil
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(s.sweepRepos(ctx), s.config.Catalog.Compact(ctx))
}

func (s *Service) sweepTokens(tx *catalog.Tx) (swept bool) {
	cutoff := s.now().Add(-expiredTokenRetention).Format(time.RFC3339)
	count := 0
	for key, hash := range tx.Expiries().All() {
		if key > cutoff || count == sweepBatch {
			break
		}
		if token, found := tx.Tokens().Get(hash); token.First || token.SetUp {
			tx.Expiries().Delete(key)
			count++
		} else if found {
			s.deleteToken(tx, token)
			count++
		}
	}
	return count > 0
}

func (s *Service) sweepProject(tx *catalog.Tx) (swept bool) {
	for id, deletedAt := range tx.Deletions().All() {
		if s.now().Sub(deletedAt) >= s.config.UndeleteWindow {
			if dropEntries(tx.TokenAudit(id), "") || dropEntries(tx.Audit(id), "") {
				return true
			}
			project, _ := tx.Projects().Get(id)
			s.eraseProject(tx, project)
			tx.Deletions().Delete(id)
			return true
		}
	}
	return false
}

func (s *Service) eraseProject(tx *catalog.Tx, project catalog.Project) {
	for _, repo := range tx.AllRepos(project.ID) {
		s.eraseRepo(tx, project.ID, repo)
	}
	for user := range tx.Members(project.ID).All() {
		tx.Members(project.ID).Delete(user)
		tx.MemberReadPaths(project.ID).Delete(user)
		tx.Memberships(user).Delete(nameKey(project))
	}
	s.deleteTokens(tx, agentTokens(project.ID), anyToken)
	s.deleteTokens(tx, invitations(project.ID), anyToken)
	tx.ProjectsByName().Delete(nameKey(project))
	tx.Projects().Delete(project.ID)
}
