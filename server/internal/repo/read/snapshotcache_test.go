package read

import (
	"errors"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/snapshot"
)

func granted() error { return nil }

func TestSandboxesShareASnapshotWhileItIsBuilt(t *testing.T) {
	cache, builds, goOn := newSnapshotCache(1<<20, nil), 0, make(chan struct{})
	stream := cache.shared(snapshot.Header{}, 1, granted, func(w io.Writer) error {
		builds++
		_, _ = io.WriteString(w, "start, ")
		<-goOn
		_, err := io.WriteString(w, "end")
		return err
	})
	var serving sync.WaitGroup
	request := func() *io.PipeReader {
		body, w := io.Pipe()
		serving.Go(func() { w.CloseWithError(stream(w)) })
		_, err := io.ReadFull(body, make([]byte, len("start")))
		require.NoError(t, err)
		return body
	}
	stalled, second := request(), request()
	close(goOn)

	rest, err := io.ReadAll(second)
	require.NoError(t, err)
	assert.Equal(t, ", end", string(rest))
	require.NoError(t, stalled.Close())
	serving.Wait()
	var later strings.Builder
	require.NoError(t, stream(&later))
	assert.Equal(t, "start, end", later.String())
	assert.Equal(t, 1, builds)
}

func TestAFailedSnapshotIsNotKept(t *testing.T) {
	cache, failure := newSnapshotCache(1<<20, nil), errors.New("the disk failed")
	send := func(build Stream) error { return cache.shared(snapshot.Header{}, 1, granted, build)(io.Discard) }

	require.ErrorIs(t, send(func(io.Writer) error { return failure }), failure)
	require.Panics(t, func() { _ = send(func(io.Writer) error { panic(failure) }) })
	require.NoError(t, send(func(io.Writer) error { return nil }))
}

func TestASnapshotReplacesOnlyItsRepositorysLast(t *testing.T) {
	cache := newSnapshotCache(1<<20, nil)
	builds := func(repoID string, version int64) (built bool) {
		stream := cache.shared(snapshot.Header{RepoID: repoID, Version: version}, 1, granted, func(io.Writer) error { built = true; return nil })
		require.NoError(t, stream(io.Discard))
		return built
	}
	require.True(t, builds("a", 1) && builds("b", 1) && builds("a", 2))
	assert.False(t, builds("a", 2))
	assert.False(t, builds("b", 1))
	assert.True(t, builds("a", 1))
}

func TestStalledClientsKeepOnlySoManySnapshotsInMemory(t *testing.T) {
	cache, refused := newSnapshotCache(1<<20, nil), errors.New("no memory")
	isShared := func(version int64) bool {
		build := func(w io.Writer) error { _, err := io.WriteString(w, "content"); return err }
		header := snapshot.Header{Version: version}
		require.NoError(t, cache.shared(header, 1<<20, granted, build)(io.Discard))
		return cache.shared(header, 1<<20, func() error { return refused }, build)(io.Discard) == nil
	}
	require.True(t, isShared(1))
	stalled, w := io.Pipe()
	ended := make(chan error)
	go func() { ended <- cache.shared(snapshot.Header{Version: 1}, 1<<20, granted, nil)(w) }()
	_, err := stalled.Read(make([]byte, 1))
	require.NoError(t, err)

	assert.True(t, isShared(1))
	assert.False(t, isShared(2))
	require.NoError(t, stalled.Close())
	require.Error(t, <-ended)
	assert.True(t, isShared(2))
}
