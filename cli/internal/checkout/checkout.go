// Package checkout keeps a folder of ordinary files in step with a repository,
// and never loses work that has not been sent.
//
// Each path has a head (what the repository holds), a base (what the working file was made from)
// and whatever is on disk. This package only puts the steps of each command in order. The work is
// done by the packages below it, which share the saved state and the working files and nothing else:
//
//   - fetch moves the heads, and touches no working file;
//   - scan finds the local edits;
//   - decide says, without any I/O, what should happen to a path given its base, head and disk;
//   - apply carries that out on the working files, which makes each head the base;
//   - authors asks history who wrote their side of a conflict;
//   - remote has the server merge and compare Office files;
//   - send submits the edits, and makes what the server accepted the base.
//
// Each step is saved before the next begins, so a command can be killed at any point.
package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bothy.example/bothy/cli/internal/checkout/apply"
	"bothy.example/bothy/cli/internal/checkout/authors"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/fetch"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/send"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

// Config is what a checkout needs from its caller. Only Connect is required.
type Config struct {
	// Connect returns a client of the checkout's server. Commands that work offline never call it.
	Connect func(Location) (*bothy.Client, error)
	// Token returns the token that Connect uses, so that a resend can tell whether it has changed. It is never stored.
	Token func() string
	// Progress starts the display of a transfer, and returns the function that ends it.
	Progress func(label string) (bothy.Progress, func())
	// Waiting is called when another command has held the checkout's lock for a while.
	Waiting func()
	// Show returns a path as the user would type it.
	Show func(path string) string
	// AtStage is for tests. It is called at each point where being killed leaves something different behind.
	AtStage func(feedback.Stage)
	// NoLeases is for tests. It hides which files are open, as macOS and NFS do.
	NoLeases bool
}

// hooks fills in the callbacks that are not set.
func (c Config) hooks() feedback.Hooks {
	hooks := feedback.Hooks{Progress: c.Progress, Show: c.Show, Token: c.Token, AtStage: c.AtStage}
	if hooks.Progress == nil {
		hooks.Progress = func(string) (bothy.Progress, func()) { return func(int64, int64) {}, func() {} }
	}
	if hooks.Show == nil {
		hooks.Show = func(path string) string { return path }
	}
	if hooks.Token == nil {
		hooks.Token = func() string { return "" }
	}
	if hooks.AtStage == nil {
		hooks.AtStage = func(feedback.Stage) {}
	}
	return hooks
}

// Checkout is an open, locked checkout, valid for one command.
type Checkout struct {
	tree  *worktree.Tree
	store *state.Store
	// connect returns the same client every time.
	connect func() (*bothy.Client, error)
	hooks   feedback.Hooks
	report  Report

	scanner    *scan.Scanner
	applier    *apply.Applier
	office     *remote.Office
	fetcher    *fetch.Fetcher
	sender     *send.Sender
	downloader *downloader
}

func newCheckout(ctx context.Context, root string, config Config, tree *worktree.Tree, store *state.Store) *Checkout {
	c := &Checkout{tree: tree, store: store, hooks: config.hooks(), report: Report{Previous: store.Version}}
	c.connect = sync.OnceValues(func() (*bothy.Client, error) { return config.Connect(locate(root, store.Origin)) })
	c.scanner = scan.New(tree, store)
	finder := authors.New(store, c.connect)
	findAuthors := func(question authors.Question) []*snapshot.Author { return finder.Find(ctx, question) }
	c.office = remote.New(ctx, tree, store, c.connect)
	c.applier = apply.New(tree, store, c.hooks, findAuthors, c.office, &c.report.Effects)
	c.fetcher = fetch.New(store, c.connect, c.hooks)
	c.sender = send.New(tree, store, c.connect, c.fetcher, c.office, c.hooks)
	c.downloader = &downloader{tree: tree, store: store, scanner: c.scanner, applier: c.applier, connect: c.connect, hooks: c.hooks}
	return c
}

// Run locks the checkout at root, recovers from any interrupted command, and calls do.
// The report says what was done, even if there is an error too.
func Run(ctx context.Context, root string, config Config, do func(*Checkout) error) (Report, error) {
	return run(ctx, root, config, state.Open, do)
}

func run(ctx context.Context, root string, config Config, open func(*worktree.Tree) (*state.Store, error), do func(*Checkout) error) (Report, error) {
	tree, err := worktree.Open(root)
	if err != nil {
		return Report{}, err
	}
	defer tree.Close()
	tree.NoLeases = config.NoLeases
	if err := tree.Lock(ctx, config.Waiting); err != nil {
		return Report{}, err
	}
	store, err := open(tree)
	if err != nil {
		return Report{}, explainDamage(root, err)
	}
	defer store.Close()
	c := newCheckout(ctx, root, config, tree, store)
	readPaths := store.ReadPaths
	err = c.applier.Recover()
	if err == nil {
		err = do(c)
	}
	if !slices.Equal(readPaths, store.ReadPaths) && !c.report.Created {
		c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("the token's read paths have changed, and this checkout now has %s. Unsent work stays here",
			cmp.Or(strings.Join(store.ReadPaths, ", "), "the whole repository")))
	}
	c.report.Version = store.Version
	c.report.Landings = c.sender.Landings()
	if err == nil {
		err = c.dropPurged()
	}
	if err == nil {
		if err := store.Tidy(); err != nil {
			c.report.warn("the checkout's state could not be tidied", err)
		}
	}
	return c.report, explainDamage(root, err)
}

func explainDamage(root string, err error) error {
	if !errors.Is(err, state.ErrDamaged) {
		return err
	}
	return &Error{
		Cause: fmt.Sprintf("%v, though your files are as they were", err),
		Hint:  fmt.Sprintf("Move %s out of the checkout, then run bothy checkout on this folder again.", filepath.Join(root, pathrule.StateDir)),
	}
}

// finishInterrupted completes the part of an interrupted command that needs the server. Usually there is none.
func (c *Checkout) finishInterrupted(ctx context.Context) error {
	if err := c.sender.Resend(ctx); err != nil {
		return err
	}
	if c.store.HeadsCurrent() && c.store.Tree != "" {
		return nil
	}
	if err := c.fetcher.Fetch(ctx); err != nil {
		return err
	}
	// A conflict is left for a command that is about that file.
	return c.applier.Update(apply.NoConflicts)
}
