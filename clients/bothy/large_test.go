package bothy_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"path"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// lfsMock is a server and its store. Each batch of links has a number, and those below good have expired.
type lfsMock struct {
	api, store    *mock
	objects       sync.Map
	batches, good atomic.Int64
}

func newLFSMock(t *testing.T, serve func(w http.ResponseWriter, r *http.Request, content []byte)) *lfsMock {
	m := &lfsMock{}
	m.store = newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		assert.Empty(t, r.Header.Get("Authorization"))
		if batch, _ := strconv.ParseInt(r.URL.Query().Get("signature"), 10, 64); batch < m.good.Load() {
			w.WriteHeader(http.StatusForbidden)
		} else if r.Method == http.MethodGet {
			content, _ := m.objects.Load(path.Base(r.URL.Path))
			serve(w, r, content.([]byte))
		} else if content, err := io.ReadAll(r.Body); err == nil && assert.Equal(t, "signed", r.Header.Get("X-Checksum")) {
			m.objects.Store(path.Base(r.URL.Path), content)
			serve(w, r, nil)
		}
	})
	m.api = newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		batch := m.batches.Add(1)
		link := func(oid string) string { return fmt.Sprintf("%s/%s?signature=%d", m.store.URL, oid, batch) }
		var request models.LFSBatchRequest
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		var reply models.LFSBatchReply
		for _, object := range request.Objects {
			answer := models.LFSTransfer{OID: object.OID, Size: object.Size}
			if _, stored := m.objects.Load(object.OID); object.Size > 1<<20 {
				answer.Error = &models.LFSError{Code: http.StatusUnprocessableEntity, Message: "over the limit"}
			} else if stored == (request.Operation == models.LFSBatchRequestOperationDownload) {
				answer.Actions = map[string]models.LFSAction{string(request.Operation): {Href: link(object.OID), ExpiresIn: 900, Header: map[string]string{"X-Checksum": "signed"}}}
			}
			reply.Objects = append(reply.Objects, answer)
		}
		answer(w, reply)
	})
	return m
}

func serveWhole(w http.ResponseWriter, _ *http.Request, content []byte) { _, _ = w.Write(content) }

func randomUpload(t *testing.T, seed byte, size int) (bothy.Upload, []byte) {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(content)
	upload, err := bothy.NewUpload(fmt.Sprint("file-", seed), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil })
	require.NoError(t, err)
	return upload, content
}

func download(t *testing.T, repo *bothy.Repo, object models.LFSObject) (got []byte, err error) {
	err = repo.Download(t.Context(), []bothy.Download{{Name: "wanted", Object: object, Save: func(content io.Reader) (err error) {
		got, err = io.ReadAll(content)
		return err
	}}}, nil)
	return got, err
}

func TestUploadsOutliveTheirLinks(t *testing.T) {
	var m *lfsMock
	m = newLFSMock(t, func(http.ResponseWriter, *http.Request, []byte) { m.good.Store(2) })
	var uploads []bothy.Upload
	want := map[string][]byte{}
	for seed := range byte(20) {
		upload, content := randomUpload(t, seed, 100_000)
		uploads = append(uploads, upload, upload)
		want[upload.Object.OID] = content
	}
	var last [2]int64
	require.NoError(t, m.api.repo(t).Upload(t.Context(), uploads, func(done, total int64) { last = [2]int64{done, total} }))

	assert.Greater(t, m.api.count(), 1, "links were renewed")
	assert.Equal(t, [2]int64{2_000_000, 2_000_000}, last)
	for oid, content := range want {
		stored, _ := m.objects.Load(oid)
		assert.Equal(t, content, stored)
	}
	before := m.store.count()
	require.NoError(t, m.api.repo(t).Upload(t.Context(), uploads, nil))
	assert.Equal(t, before, m.store.count(), "what is stored is not sent again")
}

func TestAFileThatChangesIsNeverSentWhole(t *testing.T) {
	m := newLFSMock(t, serveWhole)
	for _, size := range []int{99_999, 100_000, 100_001} {
		upload, _ := randomUpload(t, 1, 100_000)
		other, _ := randomUpload(t, 2, size)
		upload.Open = other.Open
		assert.ErrorIs(t, m.api.repo(t).Upload(t.Context(), []bothy.Upload{upload}, nil), bothy.ErrContentMismatch)
		_, stored := m.objects.Load(upload.Object.OID)
		assert.False(t, stored)
	}
}

func TestARefusedUploadIsAViolationThatNamesItsFile(t *testing.T) {
	upload, _ := randomUpload(t, 3, 1<<20+1)
	err := newLFSMock(t, serveWhole).api.repo(t).Upload(t.Context(), []bothy.Upload{upload}, nil)
	assert.True(t, bothy.HasCode(err, bothy.CodeContractViolation))
	assert.ErrorContains(t, err, "file-3: over the limit")
}

func TestAStoreThatRefusesEveryLinkIsNamedWithoutThem(t *testing.T) {
	m := newLFSMock(t, serveWhole)
	m.good.Store(1000)
	upload, _ := randomUpload(t, 4, 10)
	err := m.api.repo(t).Upload(t.Context(), []bothy.Upload{upload}, nil)
	require.ErrorContains(t, err, m.store.Listener.Addr().String())
	assert.NotContains(t, err.Error(), "signature")
}

// cutting breaks the connection after a given number of bytes.
type cutting struct {
	http.ResponseWriter
	left int
}

func (c *cutting) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	c.left -= n
	if n < len(p) {
		hangUp(c.ResponseWriter, true)
	}
	return n, err
}

func TestADownloadIsTakenUpWhereItBroke(t *testing.T) {
	upload, want := randomUpload(t, 5, 300_000)
	for _, ranges := range []bool{true, false} {
		var m *lfsMock
		m = newLFSMock(t, func(w http.ResponseWriter, r *http.Request, content []byte) {
			m.good.Store(m.batches.Load() + 1)
			if ranges {
				http.ServeContent(&cutting{w, 70_000}, r, "", time.Time{}, bytes.NewReader(content))
			} else {
				serveWhole(&cutting{w, 70_000 * m.store.count()}, r, content)
			}
		})
		m.objects.Store(upload.Object.OID, want)
		got, err := download(t, m.api.repo(t), upload.Object)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestADamagedDownloadNeverEndsWell(t *testing.T) {
	upload, right := randomUpload(t, 6, 1000)
	m := newLFSMock(t, serveWhole)
	for _, wrong := range [][]byte{right[:999], append([]byte{^right[0]}, right[1:]...), {}} {
		m.objects.Store(upload.Object.OID, wrong)
		_, err := download(t, m.api.repo(t), upload.Object)
		assert.ErrorIs(t, err, bothy.ErrContentMismatch)
	}
}
