package repo

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/internal/ledger/sqliteledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const testRepo = "r1"

// cell is a service on real storage, used by one caller.
type cell struct {
	*Service
	t     *testing.T
	grant access.Grant
}

func newCell(t *testing.T, adjust ...func(*Config)) cell {
	t.Helper()
	testenv.Program(t, "git", "apt-get install git")
	dir, log := t.TempDir(), slog.New(slog.NewTextHandler(failingLog{t}, &slog.HandlerOptions{Level: slog.LevelError}))
	heads, err := sqliteledger.Open(filepath.Join(dir, "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, heads.Close()) })
	blobs, err := folder.Open(filepath.Join(dir, "blobs"))
	require.NoError(t, err)
	config := Config{Dir: dir, Ledger: heads, Blobs: blobs, Links: signed.New(blobs, []byte("secret"), time.Minute, log), Artifacts: artifact.NewStore(blobs), Logger: log}
	c := cell{Service: &Service{config: config}, t: t, grant: access.Grant{
		Repo:  access.Repo{ID: testRepo, ProjectID: "p1", Project: "acme", Name: "files", Kind: "files", CreatedBy: "ann", CreatedAt: time.Now()},
		Actor: access.Actor{User: "ann"}, UserID: "u1", Write: true, Own: true,
	}}
	return c.replica(adjust...)
}

// failingLog turns an error in background work into a failure.
type failingLog struct{ t *testing.T }

func (l failingLog) Write(line []byte) (int, error) {
	l.t.Errorf("logged: %s", line)
	return len(line), nil
}

// replica is another process on the same storage.
func (c cell) replica(adjust ...func(*Config)) cell {
	config := c.config
	for _, change := range adjust {
		change(&config)
	}
	service, err := NewService(config)
	require.NoError(c.t, err)
	c.t.Cleanup(service.chores.stop)
	c.Service = service
	return c
}

func (c cell) asRun(run string) cell {
	c.grant.Actor, c.grant.Own = access.Actor{User: "ann", Agent: "bot", Run: run}, false
	return c
}

func (c cell) ctx() context.Context { return c.t.Context() }
func (c cell) repo() *repository    { return c.repository(testRepo) }

func put(path, text string) models.Change {
	return models.Change{Op: models.ChangeOpPut, Path: path, Text: &text}
}

func appendTo(path, text string) models.Change {
	return models.Change{Op: models.ChangeOpAppend, Path: path, Text: &text}
}

func replace(path, old, with string) models.Change {
	return models.Change{Op: models.ChangeOpEdit, Path: path, Old: old, New: &with}
}

func move(path, to string) models.Change {
	return models.Change{Op: models.ChangeOpMove, Path: path, To: to}
}

func remove(path string) models.Change { return models.Change{Op: models.ChangeOpDelete, Path: path} }

// replay submits on a base, asking the service to replay.
func (c cell) replay(base int64, changes ...models.Change) (models.WriteResult, error) {
	return c.Submit(c.ctx(), c.grant, "", models.Submission{Base: &base, OnStale: models.OnStaleReplay, Changes: changes})
}

// land submits on the head, and returns the new version.
func (c cell) land(changes ...models.Change) int64 {
	c.t.Helper()
	result, err := c.replay(c.state().Version, changes...)
	require.NoError(c.t, err)
	return result.Version
}

func (c cell) state() State {
	c.t.Helper()
	_, state, err := c.openFor(c.ctx(), c.grant)
	require.NoError(c.t, err)
	return state
}

func (c cell) setContract(patch models.ContractPatch) {
	c.t.Helper()
	_, err := c.PatchContract(c.ctx(), c.grant, patch)
	require.NoError(c.t, err)
}

// files returns the head's real content, without the two files of version 0.
func (c cell) files() map[string]string {
	c.t.Helper()
	files := c.filesAt(c.state().Version)
	delete(files, ".gitattributes")
	delete(files, ".gitignore")
	return files
}

func (c cell) filesAt(version int64) map[string]string {
	c.t.Helper()
	view, err := c.View(c.ctx(), c.grant)
	require.NoError(c.t, err)
	defer view.Close()
	files := map[string]string{}
	require.NoError(c.t, view.Objects.Files(view.History.Tree(version), "", "", func(path string, entry gitstore.Entry) error {
		content, err := view.Objects.Blob(entry.ID)
		if pointer, ok := lfs.Parse(content); ok {
			object, _, openErr := c.config.Blobs.Open(c.ctx(), lfs.Key(testRepo, pointer.OID), 0)
			require.NoError(c.t, openErr, path)
			defer object.Close()
			content, err = io.ReadAll(object)
		}
		files[path] = string(content)
		return err
	}))
	return files
}

func (c cell) git(args ...string) string {
	c.t.Helper()
	output, err := exec.Command("git", append([]string{"-C", c.repo().store.Dir()}, args...)...).CombinedOutput()
	require.NoError(c.t, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// verify checks with Git that the repository is whole and agrees with the ledger, and
// reads every retained version with its LFS objects.
func (c cell) verify() {
	c.t.Helper()
	state := c.state()
	c.git("fsck", "--strict")
	require.Equal(c.t, state.Commit.String(), c.git("rev-parse", "main"))
	view, err := c.View(c.ctx(), c.grant)
	require.NoError(c.t, err)
	defer view.Close()
	var want []string
	for version := state.Version; version >= state.Oldest; version-- {
		entry, err := view.History.Entry(version)
		require.NoError(c.t, err)
		commit, err := view.CommitOf(entry)
		require.NoError(c.t, err)
		want = append(want, fmt.Sprint(commit, entry.Tree))
		c.filesAt(version)
	}
	require.Equal(c.t, strings.Join(want, "\n"), c.git("log", "--format=%H %T", "main"))
}

func refused(t *testing.T, err error, code problem.Code) models.Problem {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, problem.From(err).Code, "%v", err)
	return problem.From(err).Facts
}
