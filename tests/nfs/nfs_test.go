//go:build nfs

package nfs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func open(t *testing.T, path string) *os.File {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	require.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func tryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

func requireContent(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, string(content))
}

func TestEachClientHasACacheOfItsOwn(t *testing.T) {
	a, b := harness.FolderOnTwoClients(t)
	writer, reader := open(t, a+"/file"), open(t, b+"/file")
	_, err := writer.WriteString("unsent")
	require.NoError(t, err)
	requireContent(t, b+"/file", "")

	require.NoError(t, writer.Sync())
	stale, err := reader.Stat()
	require.NoError(t, err)
	require.Zero(t, stale.Size(), "the second client answers from its cache")
	requireContent(t, b+"/file", "unsent")
}

func TestEachClientHasALeaseOfItsOwn(t *testing.T) {
	a, b := harness.FolderOnTwoClients(t)
	lost, rival, kept := open(t, a+"/lost"), open(t, b+"/lost"), open(t, b+"/kept")
	require.NoError(t, tryLock(lost))
	require.NoError(t, tryLock(kept))
	require.ErrorIs(t, tryLock(rival), syscall.EWOULDBLOCK)

	reconnect := harness.CutOff(t, a)
	require.Eventually(t, func() bool { return tryLock(rival) == nil }, harness.Patience, harness.Tick)
	reconnect()

	_, err := lost.WriteString("late")
	if err == nil {
		err = lost.Sync()
	}
	require.ErrorIs(t, err, syscall.EIO, "a write under a lost lock")
	requireContent(t, b+"/lost", "")
	require.ErrorIs(t, tryLock(open(t, a+"/kept")), syscall.EWOULDBLOCK)
}

// Without lookupcache=positive and acdirmin=0, the second client remembers the missing name, or the replaced file.
func TestTheDocumentedOptionsShowEveryChangeOfANameAtOnce(t *testing.T) {
	a, b := harness.FolderOnTwoClients(t)
	for n := range 30 {
		name := fmt.Sprint("/", n)
		require.NoFileExists(t, b+name)
		require.NoError(t, os.WriteFile(a+name, []byte(name), 0o600))
		require.FileExists(t, b+name)
		listed, err := filepath.Glob(b + "/[0-9]*")
		require.NoError(t, err)
		require.Equal(t, []string{b + name}, listed)

		require.NoError(t, os.Rename(a+name, a+"/latest"))
		require.NoFileExists(t, b+name)
		requireContent(t, b+"/latest", name)
	}
}
