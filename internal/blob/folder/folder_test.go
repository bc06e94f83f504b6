package folder_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/blobtest"
	"bothy.example/bothy/internal/blob/folder"
)

func open(t *testing.T) (*folder.Store, string) {
	dir := filepath.Join(t.TempDir(), "not yet", "there")
	store, err := folder.Open(dir)
	require.NoError(t, err)
	return store, dir
}

func glob(t *testing.T, dir, pattern string) []string {
	matches, err := filepath.Glob(filepath.Join(dir, pattern))
	require.NoError(t, err)
	return matches
}

func TestConformance(t *testing.T) {
	store, _ := open(t)
	blobtest.RunStore(t, store)
}

func TestTheLayoutOfFormat1(t *testing.T) {
	store, dir := open(t)
	require.NoError(t, store.Put(t.Context(), "lfs/0123456789/abcdefghijklmnopqrstuvwxyz", bytes.NewReader(nil), blob.DigestOf(nil)))
	require.FileExists(t, filepath.Join(dir, "lfs/+c6/0123456789/+bd/abcdefghijklmnopqrstuvwxyz"))
}

func TestFoldersFanOutAndGoWhenEmpty(t *testing.T) {
	store, dir := open(t)
	for n := range 40 {
		key := "artifacts/" + blob.DigestOf(fmt.Append(nil, n)).SHA256 + ".txt"
		require.NoError(t, store.Put(t.Context(), key, bytes.NewReader(nil), blob.DigestOf(nil)))
	}
	require.Greater(t, len(glob(t, dir, "artifacts/*")), 30)
	require.Len(t, glob(t, dir, "artifacts/*/*.txt"), 40)

	for info, err := range store.List(t.Context(), "artifacts/") {
		require.NoError(t, err)
		require.NoError(t, store.Delete(t.Context(), info.Key))
	}
	require.NoDirExists(t, filepath.Join(dir, "artifacts"))
}

func TestASweepTakesOnlyAbandonedUploads(t *testing.T) {
	store, dir := open(t)
	abandoned := filepath.Join(dir, ".uploads", "abandoned")
	yesterday := time.Now().Add(-24 * time.Hour)
	require.NoError(t, os.WriteFile(abandoned, []byte("half"), 0o600))
	require.NoError(t, os.Chtimes(abandoned, yesterday, yesterday))
	require.ErrorIs(t, store.Put(t.Context(), "refused", bytes.NewReader([]byte("x")), blob.DigestOf(nil)), blob.ErrMismatch)

	body, sender := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- store.Put(t.Context(), "running", body, blob.DigestOf([]byte("content"))) }()
	fmt.Fprint(sender, "con")
	require.NoError(t, store.SweepUploads(t.Context(), time.Now().Add(-time.Hour)))
	fmt.Fprint(sender, "tent")
	require.NoError(t, sender.Close())
	require.NoError(t, <-done)
	require.Empty(t, glob(t, dir, ".uploads/*"))
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, dir := open(t)
	_, err := folder.Open(dir)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".format"), []byte("2\n"), 0o600))
	_, err = folder.Open(dir)
	require.ErrorContains(t, err, "run a newer bothyd")
}
