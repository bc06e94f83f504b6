package openfiles

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestThePoolClosesEveryFileThatItDoesNotKeep(t *testing.T) {
	dir, pool := t.TempDir(), New()
	pool.limit = 2
	put := func(name string) *os.File {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
		file, err := os.Create(path)
		require.NoError(t, err)
		pool.Put(file)
		return file
	}
	isOpen := func(files ...*os.File) (open []bool) {
		for _, file := range files {
			open = append(open, file.Sync() == nil)
		}
		return open
	}

	oldest, below, twin, beside := put("first"), put("a/file"), put("a/file"), put("ab/file")
	require.Equal(t, []bool{false, true, false, true}, isOpen(oldest, below, twin, beside))

	pool.CloseBelow(filepath.Join(dir, "a"))
	require.Equal(t, []bool{false, true}, isOpen(below, beside))

	require.Same(t, beside, pool.Take(beside.Name()))
	require.Nil(t, pool.Take(beside.Name()), "a file has one user at a time")
	pool.Put(beside)
	pool.CloseIdle(time.Now().Add(time.Second))
	require.Equal(t, []bool{false}, isOpen(beside))
}
