package fence

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/fsync"
)

func fileWith(t *testing.T, content string) string {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "journal")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o640))
	return path
}

func acquire(t *testing.T, path string) *Lock {
	held, err := Acquire(t.Context(), path, nil, 0)
	require.NoError(t, err)
	t.Cleanup(held.Close)
	return held
}

func add(t *testing.T, path, line string) error {
	held, err := Acquire(t.Context(), path, nil, 0)
	if err != nil {
		return err
	}
	defer held.Close()
	return errors.Join(held.Write([]byte(line), held.Size), held.Check())
}

func text(content string) func(io.Writer) error { return fsync.From(strings.NewReader(content)) }

// requireOnly also expects nothing else in the folder.
func requireOnly(t *testing.T, path, content string) {
	t.Helper()
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, string(stored))
	now, err := statusAt(path)
	require.NoError(t, err)
	require.EqualValues(t, 0o640, now.mode)
	all, err := filepath.Glob(path + "*")
	require.NoError(t, err)
	require.Equal(t, []string{path}, all)
}

func TestAPausedHolderIsPassedOverAndChangesNothingAfterwards(t *testing.T) {
	path := fileWith(t, "one\n")
	paused := acquire(t, path)
	paused.pulse.stop()
	_, err := paused.WriteSpare(nil, 0o600)
	require.NoError(t, err)

	require.NoError(t, add(t, path, "two\n"))

	require.NoError(t, paused.Write([]byte("late\n"), paused.Size))
	require.NoError(t, paused.File.Truncate(1))
	require.ErrorIs(t, paused.Replace(t.Context(), text("late\n")), ErrFenced)
	_, err = paused.Release()
	require.ErrorIs(t, err, ErrFenced)
	requireOnly(t, path, "one\ntwo\n")
}

func TestASlowHolderThatIsAliveIsWaitedFor(t *testing.T) {
	path := fileWith(t, "")
	slow := acquire(t, path)
	var waiter sync.WaitGroup
	waiter.Go(func() { assert.NoError(t, add(t, path, "two\n")) })
	time.Sleep(Patience + pulseInterval)

	require.NoError(t, errors.Join(slow.Write([]byte("one\n"), 0), slow.Check()))
	slow.Close()
	waiter.Wait()
	requireOnly(t, path, "one\ntwo\n")
}

func TestAPausedCopierIsPassedOverAndCannotPublish(t *testing.T) {
	path := fileWith(t, "one\n")
	old, err := os.Open(path)
	require.NoError(t, err)
	defer old.Close()
	require.NoError(t, seal(old))
	paused, err := takeTurn(t.Context(), path)
	require.NoError(t, err)
	paused.pulse.stop()

	require.NoError(t, add(t, path, "two\n"))

	_, err = paused.publish(old, fsync.From(old))
	require.ErrorIs(t, err, ErrFenced)
	paused.end()
	requireOnly(t, path, "one\ntwo\n")
}

func TestAKeptFileThatWasReplacedIsNotUsed(t *testing.T) {
	path := fileWith(t, "one\n")
	kept := acquire(t, path).Unlock()
	// A second name stands for the one that NFS gives to a file which is replaced while it is open.
	require.NoError(t, os.Link(path, filepath.Join(filepath.Dir(path), ".nfs0001")))
	other := acquire(t, path)
	require.NoError(t, other.Replace(t.Context(), text("new\n")))
	require.NoError(t, errors.Join(other.Write([]byte("two\n"), other.Size), other.Check()), "the lock has moved to the new file")
	other.Close()

	held, err := Acquire(t.Context(), path, kept, 0)
	require.NoError(t, err)
	require.NoError(t, held.Write([]byte("three\n"), held.Size))
	held.Close()
	requireOnly(t, path, "new\ntwo\nthree\n")
}

func prepare(t *testing.T, path, content string) {
	prepared, err := Prepare(path, "ID")
	require.NoError(t, err)
	require.NoError(t, errors.Join(text(content)(prepared), prepared.Keep(), prepared.Close()))
}

func TestAPreparedFileIsInstalledOnceAndFencesTheHolder(t *testing.T) {
	path := fileWith(t, "old\n")
	holder := acquire(t, path)
	prepare(t, path, "new\n")

	require.NoError(t, Install(t.Context(), path, "ID"))
	require.ErrorIs(t, holder.Check(), ErrFenced)

	next := acquire(t, path)
	require.NoError(t, Install(t.Context(), path, "ID"))
	require.NoError(t, next.Check())
	requireOnly(t, path, "new\n")
}

func TestAnInstallThatStopsHalfwayIsFinishedByACopier(t *testing.T) {
	path := fileWith(t, "old\n")
	prepare(t, path, "new\n")
	require.NoError(t, errors.Join(enter(t.Context(), path, readyPrefix+"ID"), os.Chmod(path, 0o440)))

	require.NoError(t, add(t, path, "two\n"))

	requireOnly(t, path, "new\ntwo\n")
}

func TestAReplacementThatDiedAfterTheOldFileLeftIsFinishedByAnyone(t *testing.T) {
	path := fileWith(t, "old\n")
	prepare(t, path, "new\n")
	require.NoError(t, enter(t.Context(), path, readyPrefix+"ID"))
	exit := exitFolder(turnFolder(path), "ID")
	require.NoError(t, errors.Join(os.MkdirAll(exit, 0o750), os.Rename(path, exit+"/old")))

	held, err := Acquire(t.Context(), path, nil, 0o640)
	require.NoError(t, err)
	held.Close()

	require.NoError(t, moveOldOut(path, exit), "a process that comes late")
	requireOnly(t, path, "new\n")
}

func TestNoCheckedWriteIsLostWhoeverIsPassedOverWhenever(t *testing.T) {
	path := fileWith(t, "")
	raceAndPassOver(t, 100, path, path)
}

// raceAndPassOver has four writers add lines to one file, which they reach by two paths.
func raceAndPassOver(t *testing.T, lines int, paths ...string) {
	var writers sync.WaitGroup
	var checked sync.Map
	for writer := range 4 {
		random := rand.New(rand.NewPCG(uint64(writer), 23))
		writers.Go(func() {
			path := paths[writer%2]
			for n := range lines {
				line := fmt.Sprintf("<%d.%d>\n", writer, n)
				if err := add(t, path, line); err == nil {
					checked.Store(line, true)
				} else {
					assert.ErrorIs(t, err, ErrFenced)
				}
				time.Sleep(time.Duration(random.IntN(500)) * time.Microsecond)
				if random.IntN(6) == 0 {
					assert.NoError(t, unlessGone(os.Chmod(path, 0o440)))
				}
				// Only a turn that is not ready has a name in capitals.
				if turns, _ := filepath.Glob(turnFolder(path) + "/[A-Z2-7]*"); len(turns) > 0 && random.IntN(2) == 0 {
					aside := waitingFolder(path, line)
					_, _ = os.Rename(turns[0], aside), os.Remove(aside) // The turn may have ended.
				}
			}
		})
	}
	writers.Wait()

	stored, err := os.ReadFile(paths[0])
	require.NoError(t, err)
	count := 0
	for line := range checked.Range {
		require.Equal(t, 1, strings.Count(string(stored), line.(string)), line)
		count++
	}
	require.Greater(t, count, lines)
}

func TestAFileThatTheDiskCannotCopyIsNotSealed(t *testing.T) {
	path := fileWith(t, "")
	var disk syscall.Statfs_t
	require.NoError(t, syscall.Statfs(path, &disk))
	// The file is sparse, so it takes no room itself.
	require.NoError(t, os.Truncate(path, int64(disk.Blocks*uint64(disk.Bsize))))
	paused := acquire(t, path)
	paused.pulse.stop()
	ctx, cancel := context.WithTimeout(t.Context(), Patience+pulseInterval)
	defer cancel()

	_, err := openLocked(ctx, path, 0)

	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.NoError(t, paused.Check())
}
