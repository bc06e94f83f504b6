// Package fetch downloads snapshots of the repository and moves the heads in the saved state.
// It never touches a working file.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/snapshot"
)

// maxSnapshotPaths is the API's limit. With more paths, the checkout downloads everything and filters it.
const maxSnapshotPaths = 100

// Fetcher moves the heads of a locked checkout.
type Fetcher struct {
	store   *state.Store
	connect func() (*bothy.Client, error)
	hooks   feedback.Hooks
	// trustLanded means that the server reported the state's Landed version during this command.
	trustLanded bool
}

// New returns a Fetcher, which calls connect whenever it needs the server.
func New(store *state.Store, connect func() (*bothy.Client, error), hooks feedback.Hooks) *Fetcher {
	return &Fetcher{store: store, connect: connect, hooks: hooks}
}

// newHead is one path's state in a snapshot. A deleted path has the zero blob.
type newHead struct {
	path string
	blob state.Blob
	by   *snapshot.Author
}

type receiver = func(path string, content worktree.Content, data []byte)

// WholeSnapshot returns the parameters that ask for all the files at or below paths.
func WholeSnapshot(paths []string) models.GetSnapshotParams {
	if len(paths) == 0 || len(paths) > maxSnapshotPaths {
		return models.GetSnapshotParams{}
	}
	return models.GetSnapshotParams{Path: &paths}
}

// Load sets the heads of a new checkout from the reply to a WholeSnapshot request. It gives each file to receive as it arrives.
func (f *Fetcher) Load(stream io.Reader, receive receiver) error {
	header, heads, err := f.read(stream, f.store.Scope().Needs, receive)
	if err != nil {
		return err
	}
	f.moveTo(header, heads)
	return f.commit()
}

// Fetch moves every head to the repository's latest version.
func (f *Fetcher) Fetch(ctx context.Context) error {
	refusal := f.fetch(ctx)
	if !feedback.IsHistoryChanged(refusal) {
		return refusal
	}
	switch followed, err := f.followNewTrees(ctx); {
	case err != nil:
		return feedback.ExplainHistory(err)
	case !followed:
		return refusal
	}
	return f.fetch(ctx)
}

func (f *Fetcher) fetch(ctx context.Context) error {
	if err := f.confirmLanded(ctx); err != nil {
		return feedback.ExplainHistory(err)
	}
	params := WholeSnapshot(f.store.Only)
	if f.store.Tree != "" {
		params.RepoID = new(f.store.RepoID)
		params.From, params.FromTree = new(f.store.Version), new(f.store.Tree)
		// A checkout that filters the stream itself lacks the files that some splices would change.
		params.Splices = new(len(f.store.Only) <= maxSnapshotPaths)
	}
	header, heads, err := f.download(ctx, params, f.store.Scope().Needs)
	if errors.Is(err, snapshot.ErrSplice) {
		params.Splices = nil
		header, heads, err = f.download(ctx, params, f.store.Scope().Needs)
	}
	if err != nil {
		return feedback.ExplainHistory(err)
	}
	if header.Version < f.store.Landed {
		return feedback.HistoryChanged(fmt.Sprintf("the repository is at version %d, but it had accepted version %d", header.Version, f.store.Landed))
	}
	f.moveTo(header, heads)
	return f.commit()
}

// TrustLanded says that the server has just accepted a submit, so Fetch need not check that history still has it.
func (f *Fetcher) TrustLanded() { f.trustLanded = true }

// confirmLanded checks that history still has a submit that an earlier command made but did not fetch.
// If a restore from backup had dropped that version, its changes would look as if others had undone them.
func (f *Fetcher) confirmLanded(ctx context.Context) error {
	if f.store.Version >= f.store.Landed || f.trustLanded {
		return nil
	}
	params := models.GetSnapshotParams{RepoID: new(f.store.RepoID), From: new(f.store.Landed), FromTree: new(f.store.LandedTree), Path: &[]string{".gitignore"}}
	_, _, err := f.download(ctx, params, func(string) bool { return false })
	return err
}

// Widen adds paths to a partial checkout, at the version that it already has. "" is the whole repository.
func (f *Fetcher) Widen(ctx context.Context, paths []string) error {
	before := f.store.Scope()
	paths = slices.DeleteFunc(slices.Clone(paths), before.Contains)
	if len(paths) == 0 {
		return nil
	}
	added := pathset.Of(paths)
	only := append(slices.DeleteFunc(slices.Clone(f.store.Only), added.Contains), paths...)
	if added.IsEverything() {
		only, paths = nil, nil
	}
	params := WholeSnapshot(paths)
	params.Version = new(f.store.Version)
	params.RepoID = new(f.store.RepoID)
	_, heads, err := f.download(ctx, params, func(path string) bool { return added.Needs(path) && !before.Needs(path) })
	if err != nil {
		return feedback.ExplainHistory(err)
	}
	f.store.Only = only
	f.setHeads(heads)
	return f.commit()
}

// Reattach switches to a repository that was restored from a backup or created again. Nothing says which
// side is newer, so every file whose base differs from the new head loses its base. A file that the
// repository lacks then counts as new work, and one that it has with other content becomes a conflict.
func (f *Fetcher) Reattach(ctx context.Context) error {
	header, heads, err := f.download(ctx, WholeSnapshot(f.store.Only), f.store.Scope().Needs)
	if err != nil {
		return err
	}
	for _, entry := range f.store.All() {
		if entry.Tracked() {
			f.store.Edit(entry.Path).Head = state.Blob{}
			entry.By = nil
		}
	}
	f.moveTo(header, heads)
	for _, entry := range f.store.All() {
		if !entry.Base.Same(entry.Head.Content) {
			f.store.Edit(entry.Path).SyncState = state.SyncState{Conflict: entry.Conflict, MayOverlap: true}
		}
	}
	f.store.Pending = state.Blob{}
	f.store.Landed = 0
	f.store.DocumentsChanged = true
	return f.commit()
}

func (f *Fetcher) download(ctx context.Context, params models.GetSnapshotParams, keep func(path string) bool) (snapshot.Header, []newHead, error) {
	client, err := f.connect()
	if err != nil {
		return snapshot.Header{}, nil, err
	}
	stream, err := client.Repo(f.store.Project, f.store.Repo).Snapshot(ctx, params)
	if err != nil {
		return snapshot.Header{}, nil, err
	}
	defer stream.Close()
	return f.read(stream, keep, func(string, worktree.Content, []byte) {})
}

// read adds a snapshot's content to the pack. It changes no entry, since the stream may break off.
func (f *Fetcher) read(stream io.Reader, keep func(path string) bool, receive receiver) (snapshot.Header, []newHead, error) {
	reader, err := snapshot.NewReader(stream)
	if err != nil {
		return snapshot.Header{}, nil, err
	}
	defer reader.Close()
	reader.Earlier = func(path string) []byte {
		head, _ := f.store.Bytes(f.store.Peek(path).Head) // Without it the splice fails, and the whole file is fetched.
		return head
	}
	var heads []newHead
	seen := map[string]bool{}
	for {
		file, data, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return reader.Header, heads, nil
		case err != nil:
			return snapshot.Header{}, nil, err
		case seen[file.Path]:
			return snapshot.Header{}, nil, fmt.Errorf("the snapshot has %q twice", file.Path)
		}
		seen[file.Path] = true
		if !keep(file.Path) {
			continue
		}
		head := newHead{path: file.Path, by: file.By}
		if !file.Deleted {
			entry := f.store.Peek(file.Path)
			head.blob, err = f.store.AddSplice(worktree.Describe(data, worktree.ModeNamed(file.Mode)), data, entry.Head, file.Keep, entry.Base)
			if err != nil {
				return snapshot.Header{}, nil, err
			}
			receive(file.Path, head.blob.Content, data)
		}
		heads = append(heads, head)
	}
}

// moveTo puts the state at a snapshot's version.
func (f *Fetcher) moveTo(header snapshot.Header, heads []newHead) {
	if header.Epoch > f.store.Epoch && f.store.Tree != "" {
		f.store.Purged, f.store.CopiesUnchecked, f.store.DocumentsChanged = true, true, true
	}
	f.store.RepoID, f.store.Epoch = header.RepoID, header.Epoch
	f.store.Version, f.store.Tree = header.Version, header.Tree
	f.store.MaxInlineBytes = header.MaxInlineBytes
	f.store.KeepBoth = header.KeepBoth
	f.store.ReadPaths = header.ReadPaths
	f.store.Extractor = header.ExtractorVersion
	f.setHeads(heads)
}

func (f *Fetcher) setHeads(heads []newHead) {
	for _, head := range heads {
		f.store.SetHead(head.path, head.blob, head.by)
	}
}

func (f *Fetcher) commit() error {
	if err := f.store.Commit(); err != nil {
		return err
	}
	f.hooks.AtStage(feedback.StageFetched)
	return nil
}
