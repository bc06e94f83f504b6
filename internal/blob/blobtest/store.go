// Package blobtest is the conformance suite that every blob store and linker must pass.
package blobtest

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
)

// large is greater than any size that a store would buffer in memory.
const large = 1<<20 + 1

// fixture gives a test its own folder in a store.
type fixture struct {
	*testing.T
	store  blob.Store
	prefix string
}

func newFixture(t *testing.T, store blob.Store) fixture {
	t.Parallel()
	return fixture{T: t, store: store, prefix: "lfs/" + rand.Text() + "/"}
}

// RunStore tests a store, which may hold other objects.
func RunStore(t *testing.T, store blob.Store) {
	for name, test := range map[string]func(fixture){
		"objects read back from any offset": objectsReadBack,
		"missing objects are not found":     missingObjectsAreNotFound,
		"wrong bytes change nothing":        wrongBytesChangeNothing,
		"readers see all of a put or none":  readersSeeAllOrNone,
		"list yields one folder":            listYieldsOneFolder,
		"puts and deletes share a folder":   putsAndDeletesShareAFolder,
		"keys cannot leave the store":       keysCannotLeaveTheStore,
		"a sweep spares stored objects":     sweepSparesStoredObjects,
	} {
		t.Run(name, func(t *testing.T) { test(newFixture(t, store)) })
	}
}

func random(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	return content
}

// put hides the reader's Seek method, since a request's body has none.
func (f fixture) put(name string, content []byte) {
	f.Helper()
	assert.NoError(f, f.store.Put(f.Context(), f.prefix+name, io.MultiReader(bytes.NewReader(content)), blob.DigestOf(content)))
}

func (f fixture) read(name string, offset int64) ([]byte, blob.Info) {
	f.Helper()
	stream, info, err := f.store.Open(f.Context(), f.prefix+name, offset)
	require.NoError(f, err)
	defer stream.Close()
	content, err := io.ReadAll(stream)
	require.NoError(f, err)
	return content, info
}

func (f fixture) requireContent(name string, want []byte) {
	f.Helper()
	require.NoError(f, f.store.Verify(f.Context(), f.prefix+name, blob.DigestOf(want)))
	content, _ := f.read(name, 0)
	require.Equal(f, blob.DigestOf(want), blob.DigestOf(content))
}

func (f fixture) requireMissing(name string) {
	f.Helper()
	_, _, err := f.store.Open(f.Context(), f.prefix+name, 0)
	require.ErrorIs(f, err, blob.ErrNotFound)
}

func (f fixture) sizes(folder string) map[string]int64 {
	f.Helper()
	sizes := map[string]int64{}
	for info, err := range f.store.List(f.Context(), f.prefix+folder) {
		require.NoError(f, err)
		require.WithinDuration(f, time.Now(), info.Modified, time.Hour)
		sizes[info.Key] += info.Size
	}
	return sizes
}

func objectsReadBack(f fixture) {
	for _, size := range []int{0, 1, 5000, large} {
		content := random(size)
		f.put("object", content)
		f.requireContent("object", content)
		for _, offset := range []int{size / 2, size, size + 1} {
			rest, info := f.read("object", int64(offset))
			require.True(f, bytes.Equal(content[min(offset, size):], rest), "%d bytes from %d", size, offset)
			require.Equal(f, blob.Info{Key: f.prefix + "object", Size: int64(size), Modified: info.Modified}, info)
			require.WithinDuration(f, time.Now(), info.Modified, time.Hour)
		}
		stream, _, err := f.store.Open(f.Context(), f.prefix+"object", int64(size/2))
		require.NoError(f, err)
		_, err = stream.Seek(0, io.SeekStart)
		require.NoError(f, err)
		_, err = io.Copy(io.Discard, blob.Checked(stream, blob.DigestOf(content)))
		require.NoError(f, errors.Join(err, stream.Close()))
		longer := blob.Digest{SHA256: blob.DigestOf(content).SHA256, Size: int64(size) + 1}
		require.ErrorIs(f, f.store.Verify(f.Context(), f.prefix+"object", longer), blob.ErrMismatch)
	}
}

func missingObjectsAreNotFound(f fixture) {
	f.put("deleted", []byte("content"))
	for _, name := range []string{"deleted", "deleted", "never"} {
		require.NoError(f, f.store.Delete(f.Context(), f.prefix+name))
		f.requireMissing(name)
		require.ErrorIs(f, f.store.Verify(f.Context(), f.prefix+name, blob.DigestOf([]byte("content"))), blob.ErrNotFound)
	}
}

// wrongVersions returns copies of content with the kinds of damage that a transfer can cause.
func wrongVersions(content []byte) map[string][]byte {
	flipped := bytes.Clone(content)
	flipped[len(flipped)-1] ^= 1
	return map[string][]byte{"flipped": flipped, "short": content[:len(content)-1], "empty": {}, "long": append(bytes.Clone(content), 0)}
}

func wrongBytesChangeNothing(f fixture) {
	kept := []byte("what was there")
	broken := errors.New("the sender broke off")
	f.put("kept", kept)
	for _, content := range [][]byte{random(100), random(large)} {
		for _, key := range []string{f.prefix + "kept", f.prefix + "new"} {
			for kind, wrong := range wrongVersions(content) {
				require.ErrorIs(f, f.store.Put(f.Context(), key, bytes.NewReader(wrong), blob.DigestOf(content)), blob.ErrMismatch, kind)
			}
			cut := io.MultiReader(bytes.NewReader(content[:50]), iotest.ErrReader(broken))
			require.ErrorIs(f, f.store.Put(f.Context(), key, cut, blob.DigestOf(content)), broken)
		}
	}
	require.ErrorIs(f, f.store.Put(f.Context(), f.prefix+"kept", bytes.NewReader(kept), blob.DigestOf(nil)), blob.ErrMismatch)
	f.requireContent("kept", kept)
	f.requireMissing("new")
	require.Len(f, f.sizes(""), 1)
}

func readersSeeAllOrNone(f fixture) {
	before, after := random(large), random(large)
	f.put("object", before)
	body, sender := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- f.store.Put(f.Context(), f.prefix+"object", body, blob.DigestOf(after)) }()
	defer sender.Close()

	_, err := sender.Write(after[:large-1])
	require.NoError(f, err)
	f.requireContent("object", before)

	_, err = sender.Write(after[large-1:])
	require.NoError(f, errors.Join(err, sender.Close()))
	require.NoError(f, <-done)
	f.requireContent("object", after)
}

func listYieldsOneFolder(f fixture) {
	require.Empty(f, f.sizes("a/"))
	id := blob.DigestOf(nil).SHA256
	want := map[string]int64{}
	for size, name := range []string{"a/short", "a/" + id, "a/" + id + ".txt", "a/deeper/" + id + "/v1.json"} {
		f.put(name, random(size+1))
		want[f.prefix+name] = int64(size + 1)
	}
	f.put("ab/beside", []byte("content"))
	require.Equal(f, want, f.sizes("a/"))
	for _, err := range f.store.List(f.Context(), f.prefix) {
		require.NoError(f, err)
		break // An iterator that kept yielding after this would panic.
	}
}

func putsAndDeletesShareAFolder(f fixture) {
	content := []byte("content")
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			name := fmt.Sprint("writer", writer)
			for range 10 {
				f.put(name, content)
				assert.NoError(f, f.store.Verify(f.Context(), f.prefix+name, blob.DigestOf(content)))
				assert.NoError(f, f.store.Delete(f.Context(), f.prefix+name))
			}
			f.put("same", content)
		})
	}
	group.Wait()
	require.Equal(f, map[string]int64{f.prefix + "same": 7}, f.sizes(""))
}

func keysCannotLeaveTheStore(f fixture) {
	for _, key := range []string{"", "/rooted", "../outside", "lfs/../x", "lfs//x", "lfs/", ".format", "a b", "a?b", "a\n"} {
		const refusal = "not a valid object key"
		require.ErrorContains(f, f.store.Put(f.Context(), key, bytes.NewReader(nil), blob.DigestOf(nil)), refusal)
		_, _, err := f.store.Open(f.Context(), key, 0)
		require.ErrorContains(f, err, refusal)
		require.ErrorContains(f, f.store.Verify(f.Context(), key, blob.DigestOf(nil)), refusal)
		require.ErrorContains(f, f.store.Delete(f.Context(), key), refusal)
	}
}

func sweepSparesStoredObjects(f fixture) {
	f.put("object", []byte("content"))
	require.NoError(f, f.store.SweepUploads(f.Context(), time.Now().Add(-time.Hour)))
	f.requireContent("object", []byte("content"))
}
