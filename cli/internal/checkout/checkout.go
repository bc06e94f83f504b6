// Package checkout keeps a folder of ordinary files in step with a repository,
// and never loses work that has not been sent.
//
// Each path has a head (what the repository holds), a base (what the working
// file was made from) and whatever is on disk. Three things move them, and each
// is saved before the next begins, so a command may die anywhere:
//
//   - fetch moves heads, and touches no working file;
//   - update merges each head into its working file, which makes it the base;
//   - a submit that has landed makes what it sent the base.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/pathrule"
)

// Config is what a checkout needs from its surroundings. Only Connect is required.
type Config struct {
	// Connect returns a client of the checkout's server. Commands that work offline never call it.
	Connect func(Location) (*bothy.Client, error)
	// Progress starts the display of a transfer, and returns the function that ends it.
	Progress func(label string) (bothy.Progress, func())
	// Waiting is called when another command has held the checkout for a while.
	Waiting func()
	// Show returns a path as the user would type it.
	Show func(path string) string
	// AtStage is called at each stage after which dying leaves something different behind.
	AtStage func(Stage)
}

// Stage names a point between two changes to what is on disk or on the server.
type Stage string

// The stages of a submit, in order. A sync starts at StageFetched.
const (
	StageUploaded  Stage = "uploaded"
	StageSaved     Stage = "saved"
	StageSent      Stage = "sent"
	StageLanded    Stage = "landed"
	StageFetched   Stage = "fetched"
	StageStaged    Stage = "staged"
	StagePlanned   Stage = "planned"
	StageChecked   Stage = "checked"
	StageSwapped   Stage = "swapped"
	StageConcluded Stage = "concluded"
	StageCreated   Stage = "created"
	// Taking theirs, or discarding, has two more.
	StageGivenUp  Stage = "given-up"
	StageSetAside Stage = "set-aside"
)

// Error is a refusal that the user can act on.
type Error struct {
	Cause string
	// Hint is the next step, as a sentence.
	Hint string
	// Code is the API's name for the same trouble, if it has one.
	Code string
}

func (e *Error) Error() string { return e.Cause }

// Checkout is an open, locked checkout, good for one command.
type Checkout struct {
	config Config
	root   string
	tree   *worktree.Tree
	state  *state.Store
	client *bothy.Client
	report Report
}

// Run waits for the checkout at root, takes up what an interrupted command left, and calls do.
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
	if err := tree.Lock(ctx, config.Waiting); err != nil {
		return Report{}, err
	}
	store, err := open(tree)
	if err != nil {
		return Report{}, explainDamage(root, err)
	}
	defer store.Close()
	c := &Checkout{config: config, root: root, tree: tree, state: store, report: Report{Previous: store.Version}}
	if err = c.recover(); err == nil {
		err = do(c)
	}
	c.report.Version = store.Version
	if err == nil {
		if err := store.Tidy(); err != nil {
			c.warn("the checkout's state could not be tidied", err)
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

func (c *Checkout) repo() (*bothy.Repo, error) {
	if c.client == nil {
		client, err := c.config.Connect(locate(c.root, c.state.Origin))
		if err != nil {
			return nil, err
		}
		c.client = client
	}
	return c.client.Repo(c.state.Project, c.state.Repo), nil
}

func (c *Checkout) reach(stage Stage) {
	if c.config.AtStage != nil {
		c.config.AtStage(stage)
	}
}

func (c *Checkout) show(path string) string {
	if c.config.Show == nil {
		return path
	}
	return c.config.Show(path)
}

func (c *Checkout) progress(label string) (bothy.Progress, func()) {
	if c.config.Progress == nil {
		return func(int64, int64) {}, func() {}
	}
	return c.config.Progress(label)
}

func (c *Checkout) warn(what string, err error) {
	c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("%s: %v", what, err))
}
