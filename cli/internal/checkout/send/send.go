// Package send turns local edits into a submit request, saves it, sends it, and records the outcome.
// If a command ends before it knows the outcome, the next one resends the saved request with the same key.
//
// It reads working files, and never writes one.
package send

import (
	"context"
	"errors"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// Options are the choices that go into a request. checkout.SubmitOptions describes them.
type Options struct {
	Message         string
	Reads           []string
	Reject          bool
	AllowMassDelete bool
	RequestBytes    int
}

// Landing is a submit that the server accepted.
type Landing struct {
	Version int64  `json:"version"`
	Commit  string `json:"commit"`
	// Changed is false if the repository already had all of the changes.
	Changed bool              `json:"changed"`
	Changes []feedback.Change `json:"changes"`
	// Merged lists the paths whose result also holds someone else's change.
	Merged []string `json:"merged"`
	// KeptBoth lists the paths in which someone else inserted at the same place, and both insertions stay.
	KeptBoth []string `json:"kept_both,omitempty"`
	// Resent means that an earlier command began the submit.
	Resent bool `json:"resent,omitempty"`
}

// Fetcher is what a Sender needs of fetch.Fetcher.
type Fetcher interface {
	Fetch(ctx context.Context) error
	TrustLanded()
}

// Sender submits the edits of a locked checkout.
type Sender struct {
	tree         *worktree.Tree
	store        *state.Store
	connect      func() (*bothy.Client, error)
	fetcher      Fetcher
	office       *remote.Office
	hooks        feedback.Hooks
	landings     []Landing
	refusedReads []string
}

// New returns a Sender, which calls connect whenever it needs the server.
func New(tree *worktree.Tree, store *state.Store, connect func() (*bothy.Client, error), fetcher Fetcher, office *remote.Office, hooks feedback.Hooks) *Sender {
	return &Sender{tree: tree, store: store, connect: connect, fetcher: fetcher, office: office, hooks: hooks}
}

// Landings returns the submits that the server has accepted from this Sender.
func (s *Sender) Landings() []Landing { return s.landings }

// RefusedReads returns the reads of the saved request, if Resend met a refusal.
func (s *Sender) RefusedReads() []string { return s.refusedReads }

// Send submits as many edits as one request holds, and reports whether any are left.
func (s *Sender) Send(ctx context.Context, edits []*state.Entry, options Options) (more bool, err error) {
	client, err := s.connect()
	if err != nil {
		return false, err
	}
	repo := client.Repo(s.store.Project, s.store.Repo)
	b := newBuilder(s.tree, s.store, s.hooks.Show, options)
	b.office = s.office
	more, err = b.addAll(edits)
	r := b.request
	if err != nil || len(r.Summary) == 0 {
		return false, err
	}
	if len(b.uploads) > 0 {
		progress, finish := s.hooks.Progress("Uploading")
		err := repo.Upload(ctx, b.uploads, progress)
		finish()
		if err != nil {
			return false, err
		}
		s.hooks.AtStage(feedback.StageUploaded)
	}
	if err := r.save(s.store, s.hooks.Token()); err != nil {
		return false, s.clearPending(err)
	}
	s.hooks.AtStage(feedback.StageSaved)
	result, err := r.submit(ctx, repo, s.store)
	switch _, unknown := errors.AsType[*bothy.OutcomeUnknownError](err); {
	case unknown:
		return false, err
	case err != nil && ctx.Err() != nil:
		return false, outcomeUnknown(client, r, err)
	case err != nil:
		return false, s.clearPending(err)
	}
	result.KeptBoth = append(result.KeptBoth, b.keptBoth...)
	s.recordLanding(r, result, false)
	// If the new version is the checkout's version plus exactly the new bases, no fetch is needed.
	// That is not so for a file that was merged in memory, whose base is not what was sent.
	if result.Verbatim && !b.mergedInMemory {
		s.store.Version, s.store.Tree = result.Version, result.Tree
		for path, after := range r.After {
			s.store.SetHead(path, after.Base, nil)
		}
	}
	return more, s.commitLanding(ctx, repo, result)
}

// recordLanding makes what was sent the base of each path.
func (s *Sender) recordLanding(r *request, result models.WriteResult, resent bool) {
	s.hooks.AtStage(feedback.StageSent)
	s.landings = append(s.landings, Landing{
		Version: result.Version, Commit: result.Commit, Changed: result.Changed, Changes: r.changes(),
		Merged: result.Merged, KeptBoth: result.KeptBoth, Resent: resent,
	})
	s.fetcher.TrustLanded()
	for path, after := range r.After {
		entry := s.store.Edit(path)
		entry.SyncState = after
		entry.Withheld = entry.Withheld && !after.Base.Exists()
		entry.SettleRefreshes()
	}
	s.store.Pending = state.Blob{}
	s.store.Landed, s.store.LandedTree = result.Version, result.Tree
	s.store.LandedReads = DigestReads(r.Submission.Reads)
}

// DigestReads identifies a list of paths without keeping their names. It is "" for none.
func DigestReads(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return state.PathKey(strings.Join(paths, "\x00"))
}

func (s *Sender) commitLanding(ctx context.Context, repo *bothy.Repo, result models.WriteResult) error {
	if err := s.store.Commit(); err != nil {
		return err
	}
	s.hooks.AtStage(feedback.StageLanded)
	if result.CompactionNeeded {
		// The server also starts compaction by itself, so a failure here does not matter.
		_, _ = repo.StartCompaction(ctx)
	}
	return nil
}

// clearPending forgets the saved request. It returns cause, which is why the request failed and may be nil.
func (s *Sender) clearPending(cause error) error {
	s.store.Pending = state.Blob{}
	if err := s.store.Commit(); err != nil {
		return err
	}
	return feedback.ExplainHistory(cause)
}
