package fsync_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/fsync"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	require.NoError(t, os.WriteFile(path, []byte("the first content"), 0o644))
	require.NoError(t, fsync.ReplaceFile(path, dir, 0o600, strings.NewReader("second")))

	broken := io.MultiReader(strings.NewReader("third"), iotest.ErrReader(io.ErrClosedPipe))
	require.ErrorIs(t, fsync.ReplaceFile(path, dir, 0o600, broken), io.ErrClosedPipe)
	require.ErrorIs(t, fsync.ReplaceFile(filepath.Join(dir, "absent", "file"), dir, 0o600, strings.NewReader("")), fs.ErrNotExist)
	require.ErrorIs(t, fsync.CreateFile(path, 0o600, fsync.From(strings.NewReader("fourth"))), fs.ErrExist)

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "second", string(content))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.EqualValues(t, 0o600, info.Mode())
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1, "no temporary file is left")
}
