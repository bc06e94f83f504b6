package repotest

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// State returns the present state, and creates the repository if need be.
func (c Cell) State() repo.State {
	c.T.Helper()
	_, state, err := c.Commits.Open(c.Ctx(), c.Grant)
	require.NoError(c.T, err)
	return state
}

// Files returns the head's real content, without the two files of version 0.
func (c Cell) Files() Content {
	c.T.Helper()
	files := c.FilesAt(c.State().Version)
	delete(files, ".gitattributes")
	delete(files, ".gitignore")
	return files
}

// FilesAt returns a version's real content, with LFS objects in place of their pointers.
func (c Cell) FilesAt(version int64) Content {
	c.T.Helper()
	history, objects := c.Repo().Journal.Timeline(c.State().Version), c.Repo().Store.NewReader()
	defer history.Close()
	defer objects.Close()
	files := Content{}
	require.NoError(c.T, objects.Files(history.Tree(version), "", "", func(path string, entry gitstore.Entry) error {
		content, err := objects.Blob(entry.ID)
		if pointer, ok := lfs.Parse(content); ok {
			object, openErr := c.LFS.Open(c.Ctx(), RepoID, pointer)
			require.NoError(c.T, openErr, path)
			defer object.Close()
			content, err = io.ReadAll(object)
		}
		files[path] = string(content)
		return err
	}))
	return files
}

// Git runs real Git in the repository, and returns its output.
func (c Cell) Git(args ...string) string {
	c.T.Helper()
	c.State()
	require.NoError(c.T, c.Repo().ShowToGit(c.Ctx()))
	output, err := exec.Command("git", append([]string{"-C", c.Repo().Store.Dir()}, args...)...).CombinedOutput()
	require.NoError(c.T, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// Outbox claims all waiting events, and returns their versions.
func (c Cell) Outbox() (versions []int64) {
	c.T.Helper()
	deliveries, err := c.Config.Ledger.Claim(c.Ctx(), "test", 10_000, time.Hour)
	require.NoError(c.T, err)
	for _, delivery := range deliveries {
		versions = append(versions, delivery.Version)
	}
	return versions
}

// Verify checks with Git that the repository is whole and agrees with the ledger, and
// reads every retained version with its LFS objects.
func (c Cell) Verify() {
	c.T.Helper()
	state, r := c.State(), c.Repo()
	c.Git("fsck", "--strict")
	require.Equal(c.T, state.Commit.String(), c.Git("rev-parse", "main"))
	history, objects := r.Journal.Timeline(state.Version), r.Store.NewReader()
	defer history.Close()
	defer objects.Close()
	var want []string
	for version := state.Version; version >= state.Oldest; version-- {
		entry, err := history.Entry(version)
		require.NoError(c.T, err)
		commit, err := r.CommitOf(objects, state, entry)
		require.NoError(c.T, err)
		want = append(want, fmt.Sprint(commit, entry.Tree))
		c.FilesAt(version)
	}
	if end := r.Journal.End(); end.Head.Sequence == state.Sequence {
		require.Equal(c.T, state.HeadState, end.Head)
	}
	for _, tag := range r.Journal.Tags() {
		require.Equal(c.T, history.Tree(tag.Version).String(), c.Git("rev-parse", tag.Snapshot.String()+"^{tree}"))
		c.FilesAt(tag.Version)
	}
	require.Equal(c.T, strings.Join(want, "\n"), c.Git("log", "--format=%H %T", "main"))
}
