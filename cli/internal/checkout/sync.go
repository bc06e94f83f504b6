package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"bothy.example/bothy/cli/internal/checkout/parsed"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// documentsPatience is short, so that an outage of the server's bucket hardly holds up the files.
const documentsPatience = 3 * time.Second

// SyncOptions are the choices of checkout and sync.
type SyncOptions struct {
	// Only limits a new checkout to these paths, and adds them to a partial one.
	Only []string
	// All fetches every large file, now and in later syncs.
	All bool
	// WaitParsed is how long to wait for the text of documents.
	WaitParsed time.Duration
	// Reattach carries on with a repository whose history has changed.
	Reattach bool
}

// Create makes target.Root a checkout of target's repository, or syncs it if it already is one.
// Files that are in the folder stay as they are.
func Create(ctx context.Context, target Location, config Config, options SyncOptions) (Report, error) {
	existing, err := locationAt(target.Root)
	if err == nil && (existing.Project != target.Project || existing.Repo != target.Repo) {
		return Report{}, &Error{
			Cause: fmt.Sprintf("%s is a checkout of %s/%s", target.Root, existing.Project, existing.Repo),
			Hint:  fmt.Sprintf("Name another folder: bothy checkout %s/%s DIR", target.Project, target.Repo),
		}
	}
	if err == nil {
		return Run(ctx, target.Root, config, func(c *Checkout) error { return c.Sync(ctx, options) })
	}
	if !worktree.IsMissing(err) {
		return Report{}, err
	}
	return create(ctx, target, config, options)
}

// create asks the server first, so that a refusal leaves no folder behind.
func create(ctx context.Context, target Location, config Config, options SyncOptions) (Report, error) {
	client, err := config.Connect(target)
	if err != nil {
		return Report{}, err
	}
	header := state.Header{Origin: state.Origin{URL: client.URL(), Project: target.Project, Repo: target.Repo}, All: options.All}
	if selectPaths(options.Only).named != nil {
		header.Only = options.Only
	}
	stream, err := client.Repo(target.Project, target.Repo).Snapshot(ctx, models.GetSnapshotParams{Path: pathsParam(header.Only)})
	if err != nil {
		return Report{}, err
	}
	defer stream.Close()
	if err := os.MkdirAll(target.Root, 0o777); err != nil {
		return Report{}, err
	}
	open := func(tree *worktree.Tree) (*state.Store, error) {
		switch mode, _, err := tree.Stat(worktree.StateFile); {
		case err != nil:
			return nil, err
		case mode == worktree.Symlink:
			return nil, state.ErrDamaged
		case mode != worktree.Absent:
			return nil, errCreatedMeanwhile
		}
		return state.Create(tree, header)
	}
	report, err := run(ctx, target.Root, config, open, func(c *Checkout) error {
		c.client, c.report.Created = client, true
		header, arrivals, err := c.receive(stream, c.scope().covers)
		if err != nil {
			return err
		}
		c.accept(header, arrivals)
		if err := c.commitFetched(); err != nil {
			return err
		}
		return c.finishSync(ctx, options)
	})
	if errors.Is(err, errCreatedMeanwhile) {
		return Create(ctx, target, config, options)
	}
	return report, err
}

var errCreatedMeanwhile = errors.New("another command made the checkout")

// Sync brings the checkout up to the repository's head, merging with what is on disk.
func (c *Checkout) Sync(ctx context.Context, options SyncOptions) error {
	err := c.resend(ctx)
	if err == nil {
		err = c.fetch(ctx)
	}
	if isHistoryChanged(err) && options.Reattach {
		err = c.reattach(ctx)
	}
	if err != nil {
		return err
	}
	if err := c.widen(ctx, options.Only); err != nil {
		return err
	}
	if options.All {
		c.state.All = true
		for _, entry := range c.state.Select(func(e *state.Entry) bool { return e.Base.Pointer }) {
			c.state.Edit(entry.Path).Wanted = true
		}
	}
	return c.finishSync(ctx, options)
}

func (c *Checkout) finishSync(ctx context.Context, options SyncOptions) error {
	if err := c.update(selection{}.contains); err != nil {
		return err
	}
	if options.All {
		if _, err := c.hydrate(ctx, isWanted); err != nil {
			return err
		}
	} else {
		c.hydrateIfPossible(ctx)
	}
	for _, path := range selectPaths(options.Only).unmatched(c.trackedPaths) {
		c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("the repository has nothing in %s yet", path))
	}
	c.refreshDocuments(ctx, options.WaitParsed)
	c.takeStock(selection{})
	return c.state.Commit()
}

// refreshDocuments cannot fail: the files are what matters, and the next sync tries again.
func (c *Checkout) refreshDocuments(ctx context.Context, wait time.Duration) {
	repo, err := c.repo()
	if err == nil {
		repo = c.client.With(bothy.WithPatience(max(wait, documentsPatience))).Repo(repo.Project(), repo.Name())
		c.report.Documents, err = parsed.Refresh(ctx, c.tree, repo, parsed.Request{
			Version: c.state.Version, Extractor: c.state.Extractor, Changed: c.state.DocumentsChanged, Only: c.state.Only, Wait: wait,
			Holds:        func(path string) bool { return c.state.Peek(path).Head.Exists() },
			HasDocuments: c.hasDocuments,
		})
	}
	if err != nil {
		c.warn("the text of documents is not up to date", err)
		return
	}
	c.state.DocumentsChanged = false
}

func (c *Checkout) hasDocuments() bool {
	for path := range c.trackedPaths {
		if isDocument(path, c.state.Peek(path).Head) {
			return true
		}
	}
	return false
}

// takeStock fills in what the report says of the checkout as it now is.
func (c *Checkout) takeStock(chosen selection) {
	c.report.Files, c.report.Pointers, c.report.Held = c.state.SettledCount(), 0, nil
	for entry := range c.state.Entries() {
		if entry.Head.Exists() {
			c.report.Files++
		}
		if entry.Base.Pointer && (entry.Disk.Pointer || !entry.Seen) {
			c.report.Pointers++
		}
	}
	for _, entry := range c.state.Select(isDue) {
		if c.caughtUp() && !c.isNested(entry.Path) {
			c.report.Held = append(c.report.Held, entry.Path)
		}
	}
	c.report.Conflicts = c.conflicts(chosen)
}
