// Package commit is the only code that changes a repository's state in the ledger. Writes wait
// in a queue, pass the acceptance checks in batches, and each batch lands with one swap.
//
// The batch is private. A caller picks one of the named operations and passes a function,
// which gets a read-only View and returns what it wants. That is applied whole or not at all.
package commit

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/secrets"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	attributesCacheBytes = 8 << 20
	// largeRehearsalBytes is how much a planner may load before it needs a turn for large files.
	largeRehearsalBytes = 4 << 20
)

// Ledger is the part of the ledger that landing a write needs.
type Ledger interface {
	ledger.Swapper
	ledger.Heads
	ledger.Eraser
}

// Config is what a Service works with.
type Config struct {
	Repos   *repo.Registry
	Ledger  Ledger
	Disk    *space.Guard
	Metrics prometheus.Registerer
	// CrashAt is for tests.
	CrashAt *crashpoint.Trap
}

// Service is safe for concurrent use.
type Service struct {
	// Scanner is shared with the callers that search large files before they join the queue.
	Scanner *secrets.Scanner

	config     Config
	attributes *contract.AttributesCache
	metrics    metrics
	onWritten  func(*repo.Repository)

	mu sync.Mutex
	// queues has an entry for each repository whose writes a goroutine is serving.
	queues map[*repo.Repository]*queue
	// idleServers is read by the goroutines that have just emptied a queue.
	idleServers chan *repo.Repository
}

// New returns a service that commits to the registry's repositories.
func New(config Config) *Service {
	s := &Service{
		Scanner:     secrets.NewScanner(),
		config:      config,
		attributes:  contract.NewAttributesCache(attributesCacheBytes),
		metrics:     newMetrics(config.Metrics),
		onWritten:   func(*repo.Repository) {},
		queues:      map[*repo.Repository]*queue{},
		idleServers: make(chan *repo.Repository),
	}
	config.Repos.OnPurge(s.attributes.Clear)
	return s
}

// OnWritten sets a function to call after each attempt at a swap. Set it before the first write. It must not block.
func (s *Service) OnWritten(notify func(*repo.Repository)) { s.onWritten = notify }

// View is a repository as the writes before this one in the batch have left it.
// It is valid only until the function that was given it returns.
type View struct {
	State   repo.State
	History *journal.Timeline
	// Objects reads both stored objects and those that the batch is about to store.
	Objects *gitstore.Reader
	// WholeObjects is Objects without the caller's read paths. It is for attributes, and nothing that it reads may reach a reply.
	WholeObjects *gitstore.Reader
	Scratch      Scratch
	Attributes   *contract.AttributesCache
}

// Scratch is where a planner builds new objects. They are dropped unless its proposal is accepted.
type Scratch interface {
	Edit(root gitstore.ID) *gitstore.Editor
	PutCommit(commit gitstore.Commit) (gitstore.ID, error)
	// Sent reports whether an object came in a pushed pack.
	Sent(id gitstore.ID) bool
}

// Rehearsal is slow planning that is done on the head outside the queue, where it holds nobody up.
type Rehearsal struct {
	// Needed, if set, says whether there is anything slow to do.
	Needed func(*journal.Timeline) bool
	// Run may build objects, but none is kept.
	Run func(context.Context, View)
}

// Rehearse runs a rehearsal in its turn. After an error, such as the time limit, the write must not join the queue.
func (s *Service) Rehearse(ctx context.Context, grant access.Grant, rehearsal Rehearsal) error {
	r, state, err := s.Open(ctx, grant)
	if err != nil {
		return err
	}
	history := r.Journal.Timeline(state.Version)
	defer history.Close()
	if rehearsal.Needed != nil && !rehearsal.Needed(history) {
		return nil
	}
	return budget.Work(ctx, budget.Computing, func(ctx context.Context) (stopped error) {
		draft := r.Store.NewDraft()
		meter := budget.NewMeter(budget.Step{Bytes: largeRehearsalBytes, Kind: budget.ComputingLarge})
		defer draft.Close()
		defer meter.Close()
		draft.OnLoad = func(bytes int) error {
			if stopped == nil {
				stopped = cmp.Or(ctx.Err(), meter.Loaded(ctx, bytes))
			}
			return stopped
		}
		view, closeView := View{State: state, History: history, Objects: draft.Reader, Scratch: draft, Attributes: s.attributes}.within(grant.Scope())
		defer closeView()
		rehearsal.Run(ctx, view)
		return stopped
	})
}

// Open returns the repository of a grant and its state, creating the repository on its first use.
func (s *Service) Open(ctx context.Context, grant access.Grant) (*repo.Repository, repo.State, error) {
	r := s.config.Repos.Open(grant.Repo.ID)
	state, err := r.Current(ctx)
	if !errors.Is(err, ledger.ErrNoHead) {
		return r, state, err
	}
	// Any batch creates a missing repository, so a job that does nothing is enough.
	if _, err := s.run(ctx, r, &job{grant: grant, decide: func(context.Context, *acceptor) (verdict, error) { return verdict{}, nil }}); err != nil {
		return r, state, err
	}
	state, err = r.Current(ctx)
	return r, state, err
}
