package artifact_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/folder"
)

func hashOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func keyOf(version int, hash, suffix string) string {
	return fmt.Sprintf("artifacts/v%d/%s/%s%s", version, hash[:2], hash, suffix)
}

func textSuffix(text string) string { return "." + hashOf(text) + ".txt" }

func newBlobs(t *testing.T) blob.Store {
	blobs, err := folder.Open(t.TempDir())
	require.NoError(t, err)
	return blobs
}

func putRaw(t *testing.T, blobs blob.Store, key, content string) {
	require.NoError(t, blobs.Put(t.Context(), key, strings.NewReader(content), blob.Digest{SHA256: hashOf(content), Size: int64(len(content))}))
}

func putReady(t *testing.T, store *artifact.Store, hash string) {
	require.NoError(t, store.Put(t.Context(), hash, artifact.Artifact{Status: artifact.Ready}, strings.NewReader("text\n")))
}

func status(t *testing.T, store *artifact.Store, hash string) artifact.Status {
	found, err := store.Get(t.Context(), hash)
	require.NoError(t, err)
	return found.Status
}

func TestAnotherProcessSeesAnArtifactAtOnce(t *testing.T) {
	blobs, hash := newBlobs(t), hashOf("a")
	reader := artifact.NewStore(blobs)
	assert.Equal(t, artifact.Pending, status(t, reader, hash))

	putReady(t, artifact.NewStore(blobs), hash)
	found, err := reader.Get(t.Context(), hash)
	require.NoError(t, err)
	assert.Equal(t, artifact.Artifact{Status: artifact.Ready, TextSize: 5, TextSHA256: hashOf("text\n")}, found)
	text, err := reader.OpenText(t.Context(), hash, found)
	require.NoError(t, err)
	defer text.Close()
	content, err := io.ReadAll(text)
	require.NoError(t, err)
	assert.Equal(t, "text\n", string(content))

	require.NoError(t, blobs.Delete(t.Context(), keyOf(2, hash, ".json")))
	assert.Equal(t, artifact.Ready, status(t, reader, hash), "a stored description is cached")
}

func TestADocumentThatLostItsTextIsPendingAgain(t *testing.T) {
	blobs, ready, scan := newBlobs(t), hashOf("a"), hashOf("b")
	store := artifact.NewStore(blobs)
	putReady(t, store, ready)
	require.NoError(t, store.Put(t.Context(), scan, artifact.Artifact{Status: artifact.NoText}, nil))
	require.NoError(t, blobs.Delete(t.Context(), keyOf(2, ready, textSuffix("text\n"))))

	for hash, want := range map[string]artifact.Status{ready: artifact.Pending, scan: artifact.NoText} {
		_, err := store.OpenText(t.Context(), hash, artifact.Artifact{TextSHA256: hashOf("text\n")})
		assert.ErrorIs(t, err, blob.ErrNotFound)
		assert.Equal(t, want, status(t, store, hash))
	}
}

func TestRefusals(t *testing.T) {
	blobs, hash := newBlobs(t), hashOf("a")
	store := artifact.NewStore(blobs)
	putRaw(t, blobs, keyOf(2, hash, ".json"), `{"format_version":3,"status":"ready"}`)
	_, err := store.Get(t.Context(), hash)
	assert.ErrorContains(t, err, "upgrade")
	_, err = store.Get(t.Context(), "../lfs")
	assert.ErrorContains(t, err, "not a SHA-256")
	assert.Error(t, store.Put(t.Context(), hash, artifact.Artifact{Status: artifact.Pending}, nil))
}

func TestSweep(t *testing.T) {
	blobs, used, unused := newBlobs(t), hashOf("a"), hashOf("b")
	store := artifact.NewStore(blobs)
	require.NoError(t, store.Put(t.Context(), used, artifact.Artifact{Status: artifact.Ready}, strings.NewReader("replaced\n")))
	putReady(t, store, used)
	putReady(t, store, unused)
	newer := keyOf(3, used, ".json")
	for _, key := range []string{keyOf(1, used, ".json"), keyOf(1, used, ".txt"), newer} {
		putRaw(t, blobs, key, "{}")
	}
	sweep := func(before time.Time) (left []string) {
		require.NoError(t, store.Sweep(t.Context(), before, func(hash string) bool { return hash == used }))
		for object, err := range blobs.List(t.Context(), "artifacts/") {
			require.NoError(t, err)
			left = append(left, object.Key)
		}
		return left
	}

	assert.Len(t, sweep(time.Now().Add(-time.Hour)), 8, "young artifacts stay")
	assert.ElementsMatch(t,
		[]string{keyOf(2, used, ".json"), keyOf(2, used, textSuffix("text\n")), newer},
		sweep(time.Now().Add(time.Hour)))
	assert.Equal(t, artifact.Pending, status(t, store, unused))
}

func TestAnExtractorsUpgradeReachesOnlyItsOwnDocuments(t *testing.T) {
	blobs := newBlobs(t)
	for extractors, want := range map[string]artifact.Status{
		`{"pdf":1}`:           artifact.Pending,
		`{"mail":99,"pdf":1}`: artifact.Pending,
		`{"zip":1}`:           artifact.Ready,
		`{"pdf":99,"next":1}`: artifact.Ready,
	} {
		hash := hashOf(extractors)
		putRaw(t, blobs, keyOf(2, hash, ".json"), `{"format_version":2,"status":"ready","extractors":`+extractors+`}`)
		assert.Equal(t, want, status(t, artifact.NewStore(blobs), hash), extractors)
	}

	mail := artifact.Artifact{Status: artifact.NoText, Metadata: artifact.Metadata{Format: "eml"}, NestedFormats: []string{"xlsm"}, OCR: artifact.OCRDone}
	require.NoError(t, artifact.NewStore(blobs).Put(t.Context(), hashOf("mail"), mail, nil))
	stored, _, err := blobs.Open(t.Context(), keyOf(2, hashOf("mail"), ".json"), 0)
	require.NoError(t, err)
	defer stored.Close()
	description, err := io.ReadAll(stored)
	require.NoError(t, err)
	assert.Regexp(t, `"extractors":\{"mail":\d+,"ocr":\d+,"xlsx":\d+\}`, string(description))
}

func TestAwaitSeesWhatThisOrAnotherProcessStores(t *testing.T) {
	blobs := newBlobs(t)
	waiter := artifact.NewStore(blobs)
	for name, writer := range map[string]*artifact.Store{"this": waiter, "another": artifact.NewStore(blobs)} {
		looks := 0
		err := waiter.Await(t.Context(), hashOf(name), func(a artifact.Artifact) bool {
			looks++
			if a.Unfinished() {
				putReady(t, writer, hashOf(name))
			}
			return !a.Unfinished()
		})
		require.NoError(t, err)
		assert.Equal(t, 2, looks, name)
	}
}
