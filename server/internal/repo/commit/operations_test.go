package commit_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

// twoSteps proposes two versions that each add a file.
func twoSteps(c Cell, secondMessage string, after func() error) commit.Write {
	return commit.Write{Grant: c.Grant, Holds: c.LFS.NewHolds(RepoID), Plan: func(_ context.Context, view commit.View) (commit.Proposal, error) {
		var proposal commit.Proposal
		tree := view.State.Tree
		for _, step := range [][2]string{{"first", "fine"}, {"second", secondMessage}} {
			editor := view.Scratch.Edit(tree)
			if err := editor.Set(step[0], gitstore.NewFile(gitstore.Regular, []byte(step[0]))); err != nil {
				return proposal, err
			}
			tree = editor.Write()
			proposal.Steps = append(proposal.Steps, commit.Step{Tree: tree, Message: step[1]})
		}
		return proposal, after()
	}}
}

func TestAJobThatFailsLateLeavesNothingInItsBatch(t *testing.T) {
	c, interrupt := Interruptible(NewCell(t))
	c.State()
	fails := func(write commit.Write, want string) func() {
		return func() {
			_, err := c.Commits.Propose(c.Ctx(), write)
			assert.ErrorContains(t, err, want)
		}
	}
	together(c, interrupt, func() {},
		// This one passes every check, and fails only when its second commit is made.
		fails(twoSteps(c, "a NUL \x00", func() error { return nil }), "NUL"),
		fails(twoSteps(c, "fine", func() error { return errors.New("the planner failed") }), "the planner failed"),
		fails(twoSteps(c, "fine", func() error { panic("the planner panicked") }), "the planner panicked"),
		func() {
			_, err := c.Commits.SetContract(c.Ctx(), c.Grant, func(contract.Contract) (contract.Contract, error) {
				return contract.Contract{}, errors.New("no such contract")
			})
			assert.ErrorContains(t, err, "no such contract")
		},
		func() {
			_, err := c.Replay(0, Put("kept", "1"))
			assert.NoError(t, err)
		})

	require.Equal(t, Content{"gate": "x", "kept": "1"}, c.Files())
	require.Equal(t, []int64{0, 1, 2}, c.Outbox())
	require.Equal(t, contract.Preset("files"), c.State().Contract)
	require.Empty(t, c.Git("fsck", "--strict", "--unreachable"))
	c.Verify()
}

func TestARewriteCannotChangeTheContentOfTheHead(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a", "1"))
	older := c.State().Commit
	c.Land(Put("a", "2"))
	before := c.State()

	err := c.Commits.RewriteHistory(c.Ctx(), c.Repo(), func(commit.View) (*commit.Rewrite, error) {
		return &commit.Rewrite{Oldest: 1, Tip: older}, nil
	})

	require.ErrorContains(t, err, "does not lead to the content of version 2")
	require.Equal(t, before, c.State())
}
