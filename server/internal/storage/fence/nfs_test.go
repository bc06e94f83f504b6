//go:build nfs

package fence

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func fileOnTwoClients(t *testing.T, content string) (a, b string) {
	a, b = harness.FolderOnTwoClients(t)
	require.NoError(t, os.WriteFile(a+"/journal", []byte(content), 0o640))
	return a + "/journal", b + "/journal"
}

func TestOnNFSACopyHasWhatItsClientHasNotCached(t *testing.T) {
	a, b := fileOnTwoClients(t, "one\n")
	// This stands for a second process that waits for the lock.
	reader, err := os.OpenFile(b, os.O_RDWR, 0)
	require.NoError(t, err)
	defer reader.Close()
	_, err = io.ReadAll(reader)
	require.NoError(t, err)
	kept, err := os.OpenFile(b, os.O_RDWR, 0)
	require.NoError(t, err)
	paused := acquire(t, a)
	require.NoError(t, errors.Join(paused.Write([]byte("two\n"), paused.Size), paused.Check()))
	paused.pulse.stop()

	held, err := Acquire(t.Context(), b, kept, 0)
	require.NoError(t, err)
	held.Close()

	require.ErrorIs(t, paused.Check(), ErrFenced)
	requireOnly(t, a, "one\ntwo\n")
}

func TestOnNFSAHolderThatLostItsLockReplacesNothing(t *testing.T) {
	a, b := fileOnTwoClients(t, "one\n")
	lost := acquire(t, a)
	reconnect := harness.CutOffUntilUnlocked(t, a, b)
	require.NoError(t, add(t, b, "two\n"))
	reconnect()

	require.Error(t, lost.Replace(t.Context(), text("one\n")))

	require.NoError(t, add(t, a, "three\n"))
	requireOnly(t, b, "one\ntwo\nthree\n")
}

func TestOnNFSNoCheckedWriteIsLost(t *testing.T) {
	a, b := fileOnTwoClients(t, "")
	raceAndPassOver(t, 30, a, b)
}

// Each client has the old file open, which is when a plain rename by the slower one deletes the new file.
func TestOnNFSTwoClientsInstallOneFileAtOnce(t *testing.T) {
	a, b := fileOnTwoClients(t, "")
	for round := range 20 {
		content := fmt.Sprintln("round", round)
		prepare(t, a, content)
		var installers sync.WaitGroup
		for _, path := range []string{a, b} {
			reader, err := Open(path)
			require.NoError(t, err)
			installers.Go(func() {
				defer reader.Close()
				assert.NoError(t, Install(t.Context(), path, "ID"))
			})
		}
		installers.Wait()
		requireOnly(t, b, content)
	}
}
