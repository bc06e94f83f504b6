//go:build nfs

package catalog

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/storage/fence"
	"bothy.example/bothy/tests/harness"
)

func TestOnNFSAReplicaThatWaitsForTheLockSeesTheJournalsEnd(t *testing.T) {
	a, b := harness.FolderOnTwoClients(t)
	writer, reader := &journal{path: a + "/journal"}, &journal{path: b + "/journal"}
	held, err := fence.Acquire(t.Context(), writer.path, nil, 0o600)
	require.NoError(t, err)
	defer held.Close()
	waiting, err := os.OpenFile(reader.path, os.O_RDWR, 0)
	require.NoError(t, err)
	defer waiting.Close()

	for sequence := int64(1); sequence < 4; sequence++ {
		last, err := writer.end()
		require.NoError(t, err)
		require.NoError(t, appendCommit(held, last, position{Sequence: sequence}, nil))
		seen, err := reader.end()
		require.NoError(t, err)
		require.Equal(t, sequence, seen.Sequence)
	}
}
