// Package purge removes files and texts from all of a repository's history.
//
// A survey finds what must change, and a rewriter builds the new history beside the real one while writes go on. One swap
// then replaces history. Until that swap nothing has happened, so the texts are never stored. After it, package
// upkeep erases whatever is no longer reachable, which it can resume after a crash without knowing what was purged.
package purge

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/upkeep"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	// maxAtOnce bounds the memory of the purges and previews of one process.
	maxAtOnce = 2
	// maxQueuedVersions is how many versions may be left to rewrite while writers wait, unless maxCatchUps did not get there.
	maxQueuedVersions, maxCatchUps = 50, 10

	defaultParsingPatience = 30 * time.Second
	// erasurePatience is how long a caller waits for the stores to be cleared, before that is left to upkeep.
	erasurePatience = 10 * time.Minute

	noteErasing = "No version has the content any more, but the server has not yet erased it from its storage. It keeps trying, and its log says what is in the way."
	noteUnwiped = "Redis does not let the server rewrite its files, which may still hold names, messages and excerpts. Tell whoever runs the server: the runbook says what to do."
)

// Config is what a Service works with.
type Config struct {
	Commits *commit.Service
	Upkeep  *upkeep.Service
	// Blobs must not refuse writes that would use the disk's reserve.
	Blobs     blob.Store
	Artifacts *artifact.Store
	Outbox    ledger.Outbox
	Disk      *space.Guard
	Logger    *slog.Logger
	// ParsingPatience is how long to wait for unparsed documents. Zero means 30 seconds.
	ParsingPatience time.Duration
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	turns  chan struct{}
}

// New returns a service that purges the repositories which Commits writes.
func New(config Config) *Service {
	config.ParsingPatience = cmp.Or(config.ParsingPatience, defaultParsingPatience)
	return &Service{config: config, turns: make(chan struct{}, maxAtOnce)}
}

// State says whether the last purge still has to be erased from storage.
func (s *Service) State(ctx context.Context, grant access.Grant) (models.PurgeState, error) {
	if err := grant.CheckOwn(); err != nil {
		return models.PurgeState{}, err
	}
	_, state, err := s.config.Commits.Open(ctx, grant)
	return models.PurgeState{Purges: state.Epoch, Erasing: state.Erasures == journal.ErasuresPerPurge}, err
}

// Purge removes files and texts from every version or, in a dry run, says what that would do.
func (s *Service) Purge(ctx context.Context, grant access.Grant, request models.PurgeRequest) (result models.PurgeResult, _ error) {
	if err := grant.CheckOwn(); err != nil {
		return result, err
	}
	texts, textsErr := newTexts(request.Texts)
	named, namedErr := cleanPaths(request.Paths)
	spared, sparedErr := cleanPaths(request.Keep)
	if err := cmp.Or(textsErr, namedErr, sparedErr); err != nil {
		return result, err
	}
	if len(named)+len(request.Texts) == 0 {
		return result, problem.New(problem.InvalidRequest, "there is nothing to purge").WithHint(`Give "paths", "texts" or both.`)
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	r, state, err := s.config.Commits.Open(ctx, grant)
	if err != nil {
		return result, err
	}
	found := newSurvey(s.config, grant, r, texts, named, spared)
	defer found.objects.Close()
	if request.DryRun {
		if err := found.extend(ctx, state); err != nil {
			return result, err
		}
		result = found.result()
		result.DryRun = true
		return result, found.checkNamed()
	}
	// The lock keeps collections away from the new objects, which no head reaches yet.
	err = r.WithPacksLocked(ctx, func() error {
		version, err := s.rewrite(ctx, found)
		if err == nil {
			result = found.result()
			result.Version = version
			s.erase(ctx, r, &result)
		}
		return err
	})
	return result, err
}

func cleanPaths(typed []string) (paths []string, _ error) {
	for _, each := range typed {
		cleaned := pathrule.Clean(each)
		if cleaned == "" {
			return nil, problem.New(problem.InvalidRequest, "a purge cannot name the top folder").WithHint("Name files or folders in it, or delete the repository.")
		}
		paths = append(paths, cleaned)
	}
	return paths, nil
}

// rewrite replaces history, and returns the version that records that.
func (s *Service) rewrite(ctx context.Context, found *survey) (int64, error) {
	r := found.repository
	state, err := r.Current(ctx)
	if err == nil {
		err = found.extend(ctx, state)
	}
	if err == nil {
		err = cmp.Or(found.checkNamed(), found.refusal())
	}
	if err != nil {
		return 0, err
	}
	fences := state.Collections
	w, err := newRewriter(found, state)
	if err != nil {
		return 0, err
	}
	defer w.close()
	for range maxCatchUps {
		if _, err := w.extend(ctx, state); err != nil {
			return 0, err
		}
		done := state
		if state, err = r.Current(ctx); err != nil {
			return 0, err
		}
		if state.Version-done.Version <= maxQueuedVersions && state.Oldest == done.Oldest {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	ctx = context.WithoutCancel(ctx)
	return s.config.Commits.Purge(ctx, found.grant, r, w.journal, func(state repo.State) (commit.Purged, error) {
		// An NFS client that is cut off loses its lock, so a collection may have freed the new objects.
		if state.Collections != fences {
			return commit.Purged{}, problem.Outage("the repository's storage", errors.New("a collection ran during the purge"))
		}
		return w.extend(ctx, state)
	})
}

// erase cannot fail a purge that has landed, so it says in the result how far it came.
func (s *Service) erase(ctx context.Context, r *repo.Repository, result *models.PurgeResult) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), erasurePatience)
	defer cancel()
	unwiped, err := s.config.Upkeep.Erase(ctx, r)
	result.Erased = err == nil
	if err != nil {
		s.config.Logger.Error("erasure failed", "repo", r.ID, "error", err)
		result.Notes = append(result.Notes, noteErasing)
	}
	if unwiped {
		result.Notes = append(result.Notes, noteUnwiped)
	}
}
