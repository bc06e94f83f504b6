package read

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const defaultLimit = 100

// Reader is one caller's look at one version of a repository, for one goroutine. It carries the
// caller's grant, and hands out answers but never the objects or the journal. It must be closed.
//
// Its state, objects and history are cut down to the caller's read paths when it is opened. A method that reads
// through them needs no check of its own, but a cache that it shares with other callers must have the scope in its key.
type Reader struct {
	// Version is the one that was asked for, that a cursor pinned, or else the head.
	Version int64

	service    *Service
	grant      access.Grant
	scope      *pathrule.Scope
	repository *repo.Repository
	// rules is the whole contract, whose patterns a scope may not see.
	rules    contract.Contract
	state    repo.State
	objects  *gitstore.Reader
	history  *journal.Timeline
	meter    *budget.Meter
	outdated <-chan struct{}
	// rollbacks is made on its first use.
	rollbacks *journal.Rollbacks
	// proposed is the file that DiffProposed is comparing.
	proposed gitstore.File

	limit  int
	cursor cursor
}

// Open starts a read that sees every write that has been acknowledged, by any replica.
func (s *Service) Open(ctx context.Context, grant access.Grant, page Page) (*Reader, error) {
	// The channel is taken before the state is read, so that no write between the two is missed.
	outdated := s.repos.Open(grant.Repo.ID).Journal.Grown()
	repository, state, err := s.opener.Open(ctx, grant)
	if err != nil {
		return nil, err
	}
	r := &Reader{
		Version: *cmp.Or(page.Version, &state.Version), limit: *cmp.Or(page.Limit, new(defaultLimit)),
		service: s, grant: grant, scope: grant.Scope(), repository: repository, rules: state.Contract, outdated: outdated,
	}
	if page.Cursor != nil && *page.Cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(*page.Cursor)
		if err != nil || json.Unmarshal(decoded, &r.cursor) != nil || r.cursor.Number < 0 {
			return nil, problem.New(problem.InvalidRequest, "the cursor is not one that this server gave").WithHint(`Pass the "next" of the page before, unchanged.`)
		}
		if r.cursor.Epoch != state.Epoch {
			return nil, problem.New(problem.HistoryChanged, "content has been purged since the page before").WithHint("Start the list again, without a cursor.")
		}
		r.Version = r.cursor.Version
		r.cursor.given = true
	}
	if err := state.CheckExists(r.Version); err != nil {
		return nil, err
	}
	r.meter = budget.NewMeter(budget.Step{Bytes: largeComparisonBytes, Kind: budget.ComputingLarge})
	r.objects = repository.Store.NewReader().Within(r.scope)
	r.history = repository.Journal.Timeline(state.Version).Within(r.scope)
	if r.history.Epoch() != state.Epoch {
		r.Close()
		return s.Open(ctx, grant, page)
	}
	r.state = state.Within(r.history)
	if r.scope != nil {
		r.state.Commit, r.state.Tree = r.state.Alias, r.state.Alias
		r.state.Contract.KeepBoth, r.state.Contract.AllowSecrets = nil, nil
	}
	return r, nil
}

// Close releases the reader's files and turns.
func (r *Reader) Close() {
	r.meter.Close()
	r.objects.Close()
	r.history.Close()
}

// Explain returns the error of a read, unless a purge has taken its content away meanwhile. The read may then be repeated.
func (r *Reader) Explain(ctx context.Context, err error) error {
	if err == nil || problem.From(err).Code != problem.Internal {
		return err
	}
	if now, _ := r.repository.Current(ctx); now.Epoch > r.state.Epoch {
		return problem.New(problem.Unavailable, "content was purged during the read").WithHint("Try again.")
	}
	return err
}

// Work runs a read in its turn, and stops it at the time limit.
func (r *Reader) Work(ctx context.Context, kind budget.Kind, work func(context.Context) error) error {
	return budget.Work(ctx, kind, func(ctx context.Context) error {
		r.objects.OnLoad = func(int) error { return ctx.Err() }
		defer func() { r.objects.OnLoad = nil }()
		return work(ctx)
	})
}

// Head returns the head, with the caller's read paths.
func (r *Reader) Head() models.Head {
	head := r.state.Summary()
	head.ReadPaths = r.scope.Paths()
	return head
}

// State returns the head and the contract, as they were when the reader was opened.
func (r *Reader) State() repo.State { return r.state }

// Outdated returns a channel that is closed once this process knows of a later state.
func (r *Reader) Outdated() <-chan struct{} { return r.outdated }

// CheckKnown refuses a version that a client claims to have, if this history lacks it.
func (r *Reader) CheckKnown(version int64) error {
	return r.history.CheckKnown(r.state.HeadState, version, "")
}

// Compaction says how far back content reaches, and whether it is time to fold some history.
func (r *Reader) Compaction() models.Compaction {
	return models.Compaction{
		Needed: r.state.CompactionNeeded(r.history), Retained: r.state.Retained(),
		OldestVersion: r.state.Oldest, OldestTime: r.history.Time(r.state.Oldest),
	}
}

// Page says which version to read, and where in a list. All of it is optional.
type Page struct {
	Version *int64
	Limit   *int
	Cursor  *string
}

// cursor is where the previous page ended.
type cursor struct {
	Version int64  `json:"v"`
	Epoch   int64  `json:"e,omitempty"`
	Path    string `json:"p,omitempty"`
	// Number is a line, or a version in history.
	Number int64 `json:"n,omitempty"`
	given  bool
}

func (r *Reader) next(path string, number int64) string {
	encoded, _ := json.Marshal(cursor{Version: r.Version, Epoch: r.state.Epoch, Path: path, Number: number})
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func (r *Reader) treeAt(version int64) (gitstore.ID, error) {
	if err := r.history.CheckReadable(r.state.HeadState, version); err != nil {
		return gitstore.ID{}, err
	}
	return r.history.Tree(version), nil
}

// commitOf returns the commit id that the caller is shown for a version.
func (r *Reader) commitOf(entry journal.Entry) (gitstore.ID, error) {
	if r.scope != nil {
		return entry.Commit, nil
	}
	return r.repository.CommitOf(r.objects, r.state, entry)
}

// find returns the file or folder at a path, which must exist.
func (r *Reader) find(path string) (gitstore.Entry, error) {
	tree, err := r.treeAt(r.Version)
	if err != nil {
		return gitstore.Entry{}, err
	}
	entry, err := r.objects.Lookup(tree, path)
	if err != nil || entry.Exists() {
		return entry, err
	}
	missing := problem.New(problem.NotFound, "there is no %.300q at version %d", path, r.Version).WithHint("List the folder to see what is there.")
	if !r.scope.Shows(path) {
		missing = missing.WithHint("This token can read only: %s.", strings.Join(r.scope.Paths(), ", "))
	}
	if similar, ok := r.lookAlike(path, func(typed, name string) bool {
		return pathrule.Confusable(typed) == pathrule.Confusable(name)
	}); ok {
		return entry, missing.WithHint("There is %q.", similar)
	}
	if by := r.history.ChangedBy(path, r.Version); by != nil {
		return entry, missing.WithHint("It was deleted or moved in version %d, by %s. Read version %d, or the path's history.", by.Version, by.User, by.Version-1)
	}
	return entry, missing
}

func (r *Reader) findFile(path string) (listedFile, error) {
	entry, err := r.find(path)
	if err != nil {
		return listedFile{}, err
	}
	if entry.IsFolder() {
		return listedFile{}, problem.New(problem.NotFound, "%q is a folder, not a file", path).WithHint("List it to see its files.")
	}
	return r.describe(path, entry)
}
