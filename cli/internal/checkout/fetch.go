package checkout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/snapshot"
)

// maxSnapshotPaths is the API's limit. Past it, the checkout takes everything and sifts it.
const maxSnapshotPaths = 100

// arrival is one path's state in a snapshot.
type arrival struct {
	path string
	blob state.Blob
	by   *snapshot.Author
}

// scope is the part of the repository that the checkout follows.
func (c *Checkout) scope() selection { return selectPaths(c.state.Only) }

// covers is contains, with the .gitignore files that apply to the selection.
func (s selection) covers(path string) bool {
	dir, name := split(path)
	return s.contains(path) || name == ".gitignore" && s.above[dir]
}

func pathsParam(paths []string) *[]string {
	if len(paths) == 0 || len(paths) > maxSnapshotPaths {
		return nil
	}
	return &paths
}

// fetch moves every head to the repository's latest version.
func (c *Checkout) fetch(ctx context.Context) error {
	if err := c.confirmLanding(ctx); err != nil {
		return c.explainHistory(err)
	}
	params := models.GetSnapshotParams{Path: pathsParam(c.state.Only)}
	if c.state.Tree != "" {
		params.RepoID, params.From, params.FromTree = new(c.state.RepoID), new(c.state.Version), new(c.state.Tree)
	}
	header, arrivals, err := c.download(ctx, params, c.scope().covers)
	if err != nil {
		return c.explainHistory(err)
	}
	if header.Version < c.state.Landed {
		return c.historyChanged(fmt.Sprintf("the repository is at version %d, but it had accepted version %d", header.Version, c.state.Landed))
	}
	c.accept(header, arrivals)
	return c.commitFetched()
}

// confirmLanding checks that history still has a submit that an earlier command made and could not
// follow. If a restore had dropped it, what it sent would pass for something that others had undone.
func (c *Checkout) confirmLanding(ctx context.Context) error {
	if c.state.Version >= c.state.Landed || len(c.report.Landings) > 0 {
		return nil
	}
	params := models.GetSnapshotParams{RepoID: new(c.state.RepoID), From: new(c.state.Landed), FromTree: new(c.state.LandedTree), Path: &[]string{".gitignore"}}
	_, _, err := c.download(ctx, params, never)
	return err
}

func (c *Checkout) commitFetched() error {
	if err := c.state.Commit(); err != nil {
		return err
	}
	c.reach(StageFetched)
	return nil
}

// widen adds paths to a partial checkout, at the version that it has. "" is everything.
func (c *Checkout) widen(ctx context.Context, paths []string) error {
	before := c.scope()
	paths = slices.DeleteFunc(slices.Clone(paths), before.contains)
	if len(paths) == 0 {
		return nil
	}
	added := selectPaths(paths)
	only := append(slices.DeleteFunc(slices.Clone(c.state.Only), added.contains), paths...)
	if added.named == nil {
		only, paths = nil, nil
	}
	params := models.GetSnapshotParams{Version: new(c.state.Version), Path: pathsParam(paths), RepoID: new(c.state.RepoID)}
	_, arrivals, err := c.download(ctx, params, func(path string) bool { return added.covers(path) && !before.covers(path) })
	if err != nil {
		return c.explainHistory(err)
	}
	c.state.Only = only
	c.moveHeads(arrivals)
	return c.commitFetched()
}

// reattach follows a repository that was restored or made anew. Which side is
// newer cannot be known, so no file that differs from it counts as made from it:
// what it lacks becomes new work, and what it has otherwise becomes a conflict.
func (c *Checkout) reattach(ctx context.Context) error {
	header, arrivals, err := c.download(ctx, models.GetSnapshotParams{Path: pathsParam(c.state.Only)}, c.scope().covers)
	if err != nil {
		return err
	}
	c.state.WakeAll()
	for _, entry := range c.state.Select(tracked) {
		c.state.Edit(entry.Path).Head, entry.By = state.Blob{}, nil
	}
	c.accept(header, arrivals)
	for entry := range c.state.Entries() {
		if !entry.Base.Same(entry.Head.Content) {
			entry.Standing = state.Standing{Conflict: entry.Conflict}
		}
	}
	c.state.Pending, c.state.Landed, c.state.DocumentsChanged = state.Blob{}, 0, true
	return c.commitFetched()
}

func (c *Checkout) explainHistory(err error) error {
	if bothy.HasCode(err, bothy.CodeHistoryChanged) {
		return c.historyChanged(err.Error())
	}
	return err
}

func (c *Checkout) historyChanged(cause string) error {
	return &Error{Cause: cause, Code: bothy.CodeHistoryChanged, Hint: "It was restored or made anew, and your files are untouched. To keep them all and carry on with it, run: bothy sync --reattach"}
}

func isHistoryChanged(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == bothy.CodeHistoryChanged
}

func (c *Checkout) download(ctx context.Context, params models.GetSnapshotParams, keep func(path string) bool) (snapshot.Header, []arrival, error) {
	repo, err := c.repo()
	if err != nil {
		return snapshot.Header{}, nil, err
	}
	stream, err := repo.Snapshot(ctx, params)
	if err != nil {
		return snapshot.Header{}, nil, err
	}
	defer stream.Close()
	return c.receive(stream, keep)
}

// receive puts a snapshot's content in the pack. It changes no entry, since the stream may break off.
func (c *Checkout) receive(stream io.Reader, keep func(path string) bool) (snapshot.Header, []arrival, error) {
	reader, err := snapshot.NewReader(stream)
	if err != nil {
		return snapshot.Header{}, nil, err
	}
	defer reader.Close()
	var arrivals []arrival
	seen := map[string]bool{}
	for {
		file, data, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return reader.Header, arrivals, nil
		case err != nil:
			return snapshot.Header{}, nil, err
		case seen[file.Path]:
			return snapshot.Header{}, nil, fmt.Errorf("the snapshot has %q twice", file.Path)
		}
		if seen[file.Path] = true; !keep(file.Path) {
			continue
		}
		next := arrival{path: file.Path, by: file.By}
		if !file.Deleted {
			entry := c.state.Entry(file.Path)
			if next.blob, err = c.state.Add(worktree.Describe(data, modeNamed(file.Mode)), data, entry.Base, entry.Head); err != nil {
				return snapshot.Header{}, nil, err
			}
		}
		arrivals = append(arrivals, next)
	}
}

func (c *Checkout) accept(header snapshot.Header, arrivals []arrival) {
	c.state.RepoID, c.state.Version, c.state.Tree = header.RepoID, header.Version, header.Tree
	c.state.MaxInlineBytes, c.state.KeepBoth, c.state.Extractor = header.MaxInlineBytes, header.KeepBoth, header.ExtractorVersion
	c.moveHeads(arrivals)
}

func (c *Checkout) moveHeads(arrivals []arrival) {
	for _, next := range arrivals {
		entry := c.state.Edit(next.path)
		if entry.Head.Content != next.blob.Content && (isDocument(next.path, entry.Head) || isDocument(next.path, next.blob)) {
			c.state.DocumentsChanged = true
		}
		if entry.Head, entry.By = next.blob, next.by; !entry.Behind() {
			entry.By = nil
		}
	}
}

// isDocument reports whether the manifest lists a file.
func isDocument(path string, blob state.Blob) bool {
	return blob.Pointer || blob.Exists() && artifact.IsInlineDocument(path)
}

func modeNamed(name string) worktree.Mode {
	switch name {
	case snapshot.ModeExecutable:
		return worktree.Executable
	case snapshot.ModeSymlink:
		return worktree.Symlink
	}
	return worktree.Regular
}

func nameOfMode(mode worktree.Mode) string {
	switch mode {
	case worktree.Executable:
		return snapshot.ModeExecutable
	case worktree.Symlink:
		return snapshot.ModeSymlink
	}
	return snapshot.ModeFile
}
