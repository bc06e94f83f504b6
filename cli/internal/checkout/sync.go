package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"bothy.example/bothy/cli/internal/checkout/apply"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/fetch"
	"bothy.example/bothy/cli/internal/checkout/parsed"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
)

// documentsTimeout is short, so that an outage of the server's blob store hardly delays a sync.
const documentsTimeout = 3 * time.Second

// SyncOptions are the choices of checkout and sync.
type SyncOptions struct {
	// Only limits a new checkout to these paths, and adds them to a partial one.
	Only []string
	// All downloads every large file, now and in later syncs.
	All bool
	// WaitParsed is how long to wait for the text of documents.
	WaitParsed time.Duration
	// Reattach switches to the repository as it is now, if its history has changed.
	Reattach bool
}

// Create makes target.Root a checkout of target's repository, or syncs it if it already is one.
// Files that are in the folder stay as they are.
func Create(ctx context.Context, target Location, config Config, options SyncOptions) (Report, error) {
	existing, err := locationAt(target.Root)
	if err == nil && (existing.Project != target.Project || existing.Repo != target.Repo) {
		_, err := Run(ctx, target.Root, config, func(c *Checkout) error { return c.followRename(ctx, target) })
		if err != nil {
			return Report{}, err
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
	header := state.Header{Origin: state.Origin{URL: client.URL(), Project: target.Project, Repo: target.Repo}, FetchAll: options.All}
	if !pathset.Of(options.Only).IsEverything() {
		header.Only = options.Only
	}
	stream, err := client.Repo(target.Project, target.Repo).Snapshot(ctx, fetch.WholeSnapshot(header.Only))
	if err != nil {
		return Report{}, err
	}
	defer stream.Close()
	if err := os.MkdirAll(target.Root, 0o777); err != nil {
		return Report{}, err
	}
	open := func(tree *worktree.Tree) (*state.Store, error) {
		switch mode, err := tree.ModeAt(worktree.StateFile); {
		case err != nil:
			return nil, err
		case mode == worktree.Symlink:
			return nil, state.ErrDamaged
		case mode != worktree.Absent:
			return nil, errCreatedMeanwhile
		}
		return state.Create(tree, header)
	}
	connected := config
	connected.Connect = func(Location) (*bothy.Client, error) { return client, nil }
	report, err := run(ctx, target.Root, connected, open, func(c *Checkout) error {
		c.report.Created = true
		if err := c.applier.WhileLoading(func(receive apply.Receiver) error { return c.fetcher.Load(stream, receive) }); err != nil {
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
	err := c.sender.Resend(ctx)
	if err == nil {
		err = c.fetcher.Fetch(ctx)
	}
	if feedback.IsHistoryChanged(err) && options.Reattach {
		err = c.fetcher.Reattach(ctx)
	}
	if err != nil {
		return err
	}
	if err := c.widen(ctx, options.Only); err != nil {
		return err
	}
	if options.All {
		c.store.WantAllContent()
	}
	return c.finishSync(ctx, options)
}

// widen adds paths to a partial checkout.
func (c *Checkout) widen(ctx context.Context, paths []string) error {
	before := c.store.Scope()
	if err := c.fetcher.Widen(ctx, paths); err != nil || len(paths) == 0 {
		return err
	}
	return c.applier.StopAtUnseenLogs(before)
}

// finishSync applies the fetched heads to the working files, and then gets large files and the text of documents.
func (c *Checkout) finishSync(ctx context.Context, options SyncOptions) error {
	var everything pathset.Set
	if err := c.applier.Update(everything.Contains); err != nil {
		return err
	}
	if options.All {
		if _, err := c.downloader.download(ctx, c.store.WantingContent()); err != nil {
			return err
		}
	} else {
		c.downloadWanted(ctx)
	}
	for _, path := range pathset.Of(options.Only).Unmatched(c.store.TrackedPaths()) {
		c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("the repository has nothing in %s yet", path))
	}
	c.refreshDocuments(ctx, options.WaitParsed)
	c.summarize(everything)
	return c.store.Commit()
}

// refreshDocuments updates _parsed/. A failure is only a warning, since the files matter more and the next sync tries again.
func (c *Checkout) refreshDocuments(ctx context.Context, wait time.Duration) {
	client, err := c.connect()
	if err == nil {
		repo := client.With(bothy.WithPatience(max(wait, documentsTimeout))).Repo(c.store.Project, c.store.Repo)
		c.report.Documents, err = parsed.Refresh(ctx, c.tree, repo, parsed.Request{
			Version: c.store.Version, Extractor: c.store.Extractor, Changed: c.store.DocumentsChanged, Only: c.store.Only, Wait: wait,
			HasFile:      func(path string) bool { return c.store.Peek(path).Head.Exists() },
			HasDocuments: c.store.HasDocuments,
			SetAside: func(path string) error {
				c.report.LeftOut = append(c.report.LeftOut, LeftOut{Path: path, Reason: Generated})
				return c.applier.BackUp(path)
			},
		})
	}
	if err != nil {
		c.report.warn("the text of documents is not up to date", err)
		return
	}
	c.store.DocumentsChanged = false
}

// hasAlteredText is also true if it cannot tell, so that a refresh reports why.
func (c *Checkout) hasAlteredText() bool {
	altered, err := parsed.Altered(c.tree, pathset.Set{})
	return len(altered) > 0 || err != nil
}
