package repotest

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/problem"
)

// Changes is the changes of one submit.
type Changes = []models.Change

// Content maps paths to the text of their files.
type Content = map[string]string

// Put writes a whole file.
func Put(path, text string) models.Change {
	return models.Change{Op: models.ChangeOpPut, Path: path, Text: &text}
}

// Link writes a symbolic link.
func Link(path, target string) models.Change {
	return models.Change{Op: models.ChangeOpPut, Path: path, Text: &target, Mode: models.ChangeModeSymlink}
}

// AppendTo adds text at the end of a file.
func AppendTo(path, text string) models.Change {
	return models.Change{Op: models.ChangeOpAppend, Path: path, Text: &text}
}

// Replace edits one place in a file.
func Replace(path, old, with string) models.Change {
	return models.Change{Op: models.ChangeOpEdit, Path: path, Old: old, New: &with}
}

// Move renames a file or a folder.
func Move(path, to string) models.Change {
	return models.Change{Op: models.ChangeOpMove, Path: path, To: to}
}

// Remove deletes a file or a folder.
func Remove(path string) models.Change { return models.Change{Op: models.ChangeOpDelete, Path: path} }

// Replay submits on a base, and asks for a merge if the base is stale.
func (c Cell) Replay(base int64, changes ...models.Change) (models.WriteResult, error) {
	return c.Submit(c.Ctx(), c.Grant, "", models.Submission{Base: &base, OnStale: models.OnStaleReplay, Changes: changes})
}

// Land submits on the head, and returns the new version.
func (c Cell) Land(changes ...models.Change) int64 {
	c.T.Helper()
	result, err := c.Replay(c.State().Version, changes...)
	require.NoError(c.T, err)
	return result.Version
}

// Seed lands files as one version, and returns it.
func (c Cell) Seed(files Content) int64 {
	c.T.Helper()
	var all Changes
	for _, path := range slices.Sorted(maps.Keys(files)) {
		all = append(all, Put(path, files[path]))
	}
	return c.Land(all...)
}

// SetContract patches the contract.
func (c Cell) SetContract(patch models.ContractPatch) {
	c.T.Helper()
	_, err := c.PatchContract(c.Ctx(), c.Grant, patch)
	require.NoError(c.T, err)
}

// Refused requires a problem with the given code, and returns its facts.
func Refused(t testing.TB, err error, code problem.Code) models.Problem {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, problem.From(err).Code, "%v", err)
	return problem.From(err).Facts
}

// Rules requires a contract violation, and returns "rule path" for each broken rule.
func Rules(t testing.TB, err error) (found []string) {
	t.Helper()
	for _, violation := range Refused(t, err, problem.ContractViolation).Violations {
		require.NotEmpty(t, violation.Fix)
		found = append(found, violation.Rule+" "+violation.Path)
	}
	return found
}

// Interruptible returns another process, and a function that wraps its next swap.
func Interruptible(c Cell) (Cell, func(around func(swap func() error) error)) {
	wrapped := interrupted{c.Config.Ledger, make(chan func(func() error) error, 1)}
	return c.Replica(func(config *Config) { config.Ledger = wrapped }), func(around func(func() error) error) { wrapped.next <- around }
}

type interrupted struct {
	ledger.Ledger
	next chan func(swap func() error) error
}

func (l interrupted) Swap(ctx context.Context, swap ledger.Swap) error {
	select {
	case around := <-l.next:
		return around(func() error { return l.Ledger.Swap(ctx, swap) })
	default:
		return l.Ledger.Swap(ctx, swap)
	}
}
