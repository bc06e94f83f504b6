package control

import (
	"context"
	"fmt"
	"strconv"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/credential"
)

const (
	revocationCounter = "revocations"
	revocationBatch   = 1000
)

// membership is the subject that stands for a user's role in a project.
func membership(projectID, user string) string { return projectID + "/" + user }

// naming is the subject that stands for a name leading to a project.
func naming(projectID, name string) string { return projectID + "=" + name }

// basis lists everything whose revocation must end the caller's grant in a repository.
func (c Caller) basis(projectID, projectName, repoID string) access.Basis {
	subjects := []string{c.token.ID, c.user.ID, projectID, membership(projectID, c.user.Name), naming(projectID, projectName), repoID}
	if c.sessionID != "" {
		subjects = append(subjects, c.sessionID)
	}
	return access.Basis{Subjects: subjects, Serial: c.lastRevocation, Until: c.expiresAt}
}

func lastRevocation(tx *catalog.Tx) int64 {
	serial, _ := tx.Counters().Get(revocationCounter)
	return serial
}

func revocationKey(serial int64) string { return fmt.Sprintf("%019d", serial) }

// endCredentials makes cells refuse the credentials that have been issued on a subject so far.
func (s *Service) endCredentials(tx *catalog.Tx, subject string) {
	// Serials follow the clock, so that a restored catalog repeats none that a cell has seen.
	serial := max(lastRevocation(tx)+1, s.now().UnixMicro())
	tx.Counters().Put(revocationCounter, serial)
	tx.Revocations().Put(revocationKey(serial), subject)
}

// Revocations lists the oldest revocations after a serial, for an authenticated cell.
func (s *Service) Revocations(ctx context.Context, _ string, after int64) (models.Revocations, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.Revocations, error) {
		list := models.Revocations{Items: []models.Revocation{}, Latest: lastRevocation(tx)}
		if list.Latest <= after {
			return list, nil
		}
		for key, subject := range tx.Revocations().After(revocationKey(after)) {
			serial, err := strconv.ParseInt(key, 10, 64)
			if err != nil || serial > list.Latest || len(list.Items) == revocationBatch {
				return list, err
			}
			list.Items = append(list.Items, models.Revocation{Serial: serial, Subject: subject})
		}
		return list, nil
	})
}

func (s *Service) sweepRevocations(tx *catalog.Tx) (swept bool) {
	cutoff := revocationKey(s.now().Add(-credential.RevocationRetention).UnixMicro())
	count := 0
	for key := range tx.Revocations().All() {
		if key > cutoff || count == sweepBatch {
			break
		}
		tx.Revocations().Delete(key)
		count++
	}
	return count > 0
}
