package bothy_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func TestAProxysPageNamesTheCauseAndTheFix(t *testing.T) {
	for status, fix := range map[int]string{
		200: "BOTHY_URL", 302: "sign-in page", 401: "Authorization header", 403: "firewall", 404: "BOTHY_URL", 407: "HTTPS_PROXY",
		411: "chunks", 414: "headers", 502: "bothyd is running", 504: "timeouts", 520: "bothyd is running",
	} {
		proxy := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.Header().Set("Location", "https://sso.invalid/start?state=secret")
			w.WriteHeader(status)
			fmt.Fprint(w, "<html>secret</html>")
		})
		_, err := proxy.repo(t, bothy.WithPatience(0)).Head(t.Context())
		var failure *bothy.UnreachableError
		require.ErrorAs(t, err, &failure, status)
		assert.Contains(t, failure.Hint, fix, status)
		assert.NotContains(t, err.Error(), "cannot reach", status)
		assert.NotContains(t, err.Error(), "secret", status)
	}
}

// reset ends a request as a proxy does that closes a connection with unread bytes, so that no reply arrives.
func reset(t *testing.T, w http.ResponseWriter) {
	connection, _, err := http.NewResponseController(w).Hijack()
	if assert.NoError(t, err) {
		assert.NoError(t, errors.Join(connection.(*net.TCPConn).SetLinger(0), connection.Close()))
	}
}

// uploads are the three ways in which much is sent, each larger than any socket's buffers.
func uploads(t *testing.T) map[string]func(*bothy.Repo) error {
	large := bytes.Repeat([]byte("x"), 24<<20)
	return map[string]func(*bothy.Repo) error{
		"file": func(repo *bothy.Repo) error {
			_, err := repo.PutFile(t.Context(), models.PutFileParams{Path: "a"}, bytes.NewReader(large))
			return err
		},
		"stream": func(repo *bothy.Repo) error {
			_, err := repo.SubmitStream(t.Context(), models.Submission{}, func(yield func(models.Change, error) bool) {
				for yield(bothy.Put("a", large[:1<<20]), nil) {
				}
			})
			return err
		},
		"link": func(repo *bothy.Repo) error {
			open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(large)), nil }
			upload, err := bothy.NewUpload("a", open)
			return errors.Join(err, repo.Upload(t.Context(), []bothy.Upload{upload}, nil))
		},
	}
}

// newLimitingProxy gives out upload links, and passes every other request to limit.
func newLimitingProxy(t *testing.T, limit func(w http.ResponseWriter, first bool)) *mock {
	var uploadsSeen atomic.Int64
	return newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if strings.HasSuffix(r.URL.Path, "/lfs/batch") {
			link := models.LFSAction{Href: "http://" + r.Host + "/blobs/a", ExpiresIn: 900}
			answer(w, models.LFSBatchReply{Objects: []models.LFSTransfer{{Actions: map[string]models.LFSAction{"upload": link}}}})
			return
		}
		first := uploadsSeen.Add(1) == 1
		if first {
			_, _ = io.CopyN(io.Discard, r.Body, 1<<20)
		}
		limit(w, first)
	})
}

func TestAProxysLimitIsNamedEvenIfItsReplyIsLost(t *testing.T) {
	for name, upload := range uploads(t) {
		for _, lost := range []bool{false, true} {
			proxy := newLimitingProxy(t, func(w http.ResponseWriter, first bool) {
				if lost && first {
					reset(t, w)
					return
				}
				w.Header().Set("Connection", "close")
				w.WriteHeader(http.StatusRequestEntityTooLarge)
			})
			var problem *bothy.Problem
			require.ErrorAs(t, upload(proxy.repo(t)), &problem, name)
			assert.Equal(t, bothy.CodeTooLarge, problem.Code, name)
			assert.Contains(t, problem.Hint, "client_max_body_size", name)
		}
	}
}

func TestAnUploadThatIsCutOffCannotHaveLanded(t *testing.T) {
	for name, upload := range uploads(t) {
		proxy := newLimitingProxy(t, func(w http.ResponseWriter, _ bool) { reset(t, w) })
		var failure *bothy.UnreachableError
		require.ErrorAs(t, upload(proxy.repo(t, bothy.WithPatience(0))), &failure, name)
		assert.ErrorContains(t, failure, "closed before the whole request was sent", name)
		assert.Contains(t, failure.Hint, "proxy", name)
	}
}
