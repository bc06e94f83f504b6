package harness

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Mounts returns the paths at which separate clients have mounted one filesystem. Only "make nfs" sets any.
func Mounts() []string { return filepath.SplitList(os.Getenv("BOTHY_TEST_MOUNTS")) }

// SharedData returns a new data folder for a cell. If there are Mounts, it is on the first, and
// the servers that Start is given it for take the mounts in turn.
func SharedData(t testing.TB) string {
	t.Helper()
	mounts := Mounts()
	if len(mounts) == 0 {
		return filepath.Join(t.TempDir(), "data")
	}
	// The folder is at the top of the mount, since each part of a path costs a call.
	data := filepath.Join(mounts[0], rand.Text())
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(data)) })
	return data
}

// FolderOnTwoClients returns the paths by which two of the Mounts reach one new folder.
func FolderOnTwoClients(t testing.TB) (a, b string) {
	t.Helper()
	mounts := Mounts()
	require.Len(t, mounts, 2, "run this with make nfs")
	a = SharedData(t)
	require.NoError(t, os.Mkdir(a, 0o700))
	return a, mounts[1] + strings.TrimPrefix(a, mounts[0])
}

// onNextMount returns the path by which a new server reaches a data folder. It counts the servers
// in marks beside the folder, since tests copy Options freely.
func onNextMount(t testing.TB, data string) string {
	mounts := Mounts()
	if len(mounts) == 0 || !strings.HasPrefix(data, mounts[0]) {
		return data
	}
	for n := 0; ; n++ {
		if err := os.Mkdir(fmt.Sprint(data, ".server-", n), 0o700); !errors.Is(err, fs.ErrExist) {
			require.NoError(t, err)
			return mounts[n%len(mounts)] + strings.TrimPrefix(data, mounts[0])
		}
	}
}

// CutOff takes away the network of the client that a path is on, until reconnect is called or the test ends.
func CutOff(t testing.TB, path string) (reconnect func()) {
	t.Helper()
	mounts := Mounts()
	mount := slices.IndexFunc(mounts, func(mount string) bool { return strings.HasPrefix(path, mount) })
	require.NotEqual(t, -1, mount, "%s is on none of the mounts: run this with make nfs", path)
	set := func(state string) {
		// The guest names each client's link after its mount.
		output, err := exec.Command("ip", "link", "set", filepath.Base(mounts[mount]), state).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	set("down")
	reconnect = func() { set("up") }
	t.Cleanup(reconnect)
	return reconnect
}

// CutOffUntilUnlocked is CutOff for a client that holds the lock on a file. It returns once the
// client's lease has expired, so that another can lock the file by its own path.
func CutOffUntilUnlocked(t testing.TB, holdersPath, othersPath string) (reconnect func()) {
	t.Helper()
	file, err := os.OpenFile(othersPath, os.O_RDWR, 0)
	require.NoError(t, err)
	defer file.Close()
	isFree := func() bool { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil }
	require.False(t, isFree(), "nobody holds the lock")
	reconnect = CutOff(t, holdersPath)
	require.Eventually(t, isFree, Patience, 10*Tick)
	return reconnect
}
