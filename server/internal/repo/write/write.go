// Package write turns each kind of write request into a proposal for package commit: submit,
// restore, revert, undo and push. It does the slow work first, such as storing large files,
// so that the work does not hold up the repository's other writers.
package write

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/storage/space"
)

// Config is what a Service works with.
type Config struct {
	Repos   *repo.Registry
	Commits *commit.Service
	LFS     *lfsstore.Store
	Disk    *space.Guard
	Metrics prometheus.Registerer
	// Office is office.NoWorkers if it is nil.
	Office office.Engine
	Differ Differ
}

// Service is safe for concurrent use.
type Service struct {
	repos   *repo.Registry
	commits *commit.Service
	lfs     *lfsstore.Store
	disk    *space.Guard
	metrics metrics
	office  office.Engine
	differ  Differ
	turns   fileTurns
}

// New returns a service that writes to the registry's repositories.
func New(config Config) *Service {
	if config.Office == nil {
		config.Office = office.NoWorkers
	}
	return &Service{
		repos: config.Repos, commits: config.Commits, lfs: config.LFS, disk: config.Disk, metrics: newMetrics(config.Metrics),
		office: config.Office, differ: config.Differ, turns: newFileTurns(),
	}
}

// PatchContract changes the contract for later writes.
func (s *Service) PatchContract(ctx context.Context, grant access.Grant, patch models.ContractPatch) (repo.State, error) {
	return s.commits.SetContract(ctx, grant, func(current contract.Contract) (contract.Contract, error) { return current.Patched(patch) })
}

// CreateTag names a version.
func (s *Service) CreateTag(ctx context.Context, grant access.Grant, request models.CreateTagRequest) (models.Tag, error) {
	return s.commits.CreateTag(ctx, grant, request.Name, request.Version)
}

// DeleteTag takes a name away.
func (s *Service) DeleteTag(ctx context.Context, grant access.Grant, name string) error {
	return s.commits.DeleteTag(ctx, grant, name)
}

// Outcome says whether a write has landed by the head, whose version it returns too. Any reader may ask.
func (s *Service) Outcome(ctx context.Context, grant access.Grant, query commit.OutcomeQuery) (models.Outcome, int64, error) {
	return s.commits.Outcome(ctx, grant, query)
}
