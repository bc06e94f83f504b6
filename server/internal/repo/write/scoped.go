package write

import (
	"cmp"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/lfsstore"
)

// checkScope refuses a submission that names a path outside the caller's read paths. It runs before
// anything is looked up, so that the refusal is the same whether or not a file is there.
func checkScope(grant access.Grant, submission models.Submission) error {
	scope := grant.Scope()
	if scope == nil {
		return nil
	}
	for _, change := range submission.Changes {
		if err := grant.CheckWrite(change.Path, cmp.Or(change.To, change.Path)); err != nil {
			return err
		}
	}
	for _, path := range submission.Reads {
		if path = pathrule.Clean(path); !scope.Shows(path) && len(scope.Below(path)) == 0 {
			return grant.Unreadable(path)
		}
	}
	return nil
}

// claimant is nil for a caller who may read the whole repository.
func (s *Service) claimant(grant access.Grant) *lfsstore.Claimant {
	scope := grant.Scope()
	if scope == nil {
		return nil
	}
	return &lfsstore.Claimant{ID: grant.UserID + "-" + repo.ScopeID(scope), Reads: func(pointer lfs.Pointer) (bool, error) {
		return s.repos.Shows(s.repos.Open(grant.Repo.ID), scope, pointer)
	}}
}
