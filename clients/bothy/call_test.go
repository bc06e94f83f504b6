package bothy_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func note() models.Submission {
	return models.Submission{Changes: []models.Change{bothy.Put("note.md", []byte("text"))}}
}

func TestLostRepliesAreResentUnderOneKey(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, _ *http.Request, earlier int) {
		switch earlier {
		case 0:
			hangUp(w, false)
		case 1:
			fmt.Fprint(w, `{"version":`)
			hangUp(w, true)
		case 2:
			refuse(w, http.StatusServiceUnavailable, "outcome_unknown")
		case 3:
			w.WriteHeader(http.StatusBadGateway)
		default:
			answer(w, models.WriteResult{Version: 8})
		}
	})
	repo := server.repo(t)
	result, err := repo.Submit(t.Context(), note())
	require.NoError(t, err)
	assert.EqualValues(t, 8, result.Version)
	assert.Len(t, distinct(server.headers("Idempotency-Key")), 1)

	_, err = repo.Submit(t.Context(), note())
	require.NoError(t, err)
	assert.Len(t, distinct(server.headers("Idempotency-Key")), 2, "another call has another key")
}

func TestOnlyAVerdictEndsTheDoubtOfALostReply(t *testing.T) {
	for status, code := range map[int]string{
		http.StatusConflict: "conflict", http.StatusUnauthorized: "unauthorized", http.StatusServiceUnavailable: "unavailable", http.StatusTooManyRequests: "overloaded",
	} {
		server := newMock(t, func(w http.ResponseWriter, _ *http.Request, earlier int) {
			if earlier == 0 {
				hangUp(w, false)
			}
			refuse(w, status, code)
		})
		_, err := server.repo(t, impatient()).Submit(t.Context(), note(), bothy.WithKey("mine"))
		if status == http.StatusConflict {
			assert.True(t, bothy.HasCode(err, bothy.CodeConflict), "%v", err)
			continue
		}
		var unknown *bothy.OutcomeUnknownError
		require.ErrorAs(t, err, &unknown, code)
		assert.Equal(t, "mine", unknown.Key)
		assert.False(t, bothy.HasCode(err, code))
	}
}

func TestWhatCannotHaveLandedIsUnreachable(t *testing.T) {
	dropping := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { hangUp(w, false) })
	var unreachable *bothy.UnreachableError
	_, err := dropping.repo(t, impatient()).Head(t.Context())
	require.ErrorAs(t, err, &unreachable)
	_, err = dropping.repo(t, impatient()).Undo(t.Context(), models.UndoRequest{Run: "night-7", DryRun: true})
	require.ErrorAs(t, err, &unreachable)

	dropping.Close()
	_, err = dropping.repo(t, impatient()).Submit(t.Context(), note())
	require.ErrorAs(t, err, &unreachable)
	assert.Equal(t, dropping.Listener.Addr().String(), unreachable.Host)
}

func TestWritesThatCannotBeRepeatedAreSentOnce(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { hangUp(w, false) })
	var unknown *bothy.OutcomeUnknownError
	_, err := server.client(t).CreateAgentToken(t.Context(), "acme", models.CreateAgentTokenRequest{Agent: "analyst"})
	require.ErrorAs(t, err, &unknown)
	_, err = server.repo(t).PutFile(t.Context(), models.PutFileParams{Path: "a"}, iotest.OneByteReader(strings.NewReader("once")))
	require.ErrorAs(t, err, &unknown)
	assert.Equal(t, 2, server.count())
}

func TestPutFileResendsFromWhereItsReaderStood(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, earlier int) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, "content", string(body))
		if earlier == 0 {
			hangUp(w, false)
		}
		answer(w, models.WriteResult{})
	})
	content := strings.NewReader("skipped content")
	_, _ = content.Seek(8, io.SeekStart)
	_, err := server.repo(t).PutFile(t.Context(), models.PutFileParams{Path: "a"}, content)
	require.NoError(t, err)
	assert.Equal(t, 2, server.count())
}

func TestRetryAfterIsHonoured(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, _ *http.Request, earlier int) {
		if earlier == 1 {
			answer(w, models.WriteResult{})
			return
		}
		w.Header().Set("Retry-After", map[bool]string{true: "1", false: "3600"}[earlier == 0])
		refuse(w, http.StatusTooManyRequests, "overloaded")
	})
	start := time.Now()
	_, err := server.repo(t).Submit(t.Context(), note())
	require.NoError(t, err)
	assert.GreaterOrEqual(t, time.Since(start), time.Second)

	_, err = server.repo(t).Submit(t.Context(), note())
	assert.True(t, bothy.HasCode(err, bothy.CodeOverloaded), "a wait beyond its patience is not begun: %v", err)
}

func TestARefusalKeepsItsFactsAndIsNotRetried(t *testing.T) {
	want := models.Problem{Status: http.StatusConflict, Code: "conflict", Detail: "both edited", Hint: "Read it.", Conflicts: []models.PathConflict{{Path: "note.md"}}}
	server := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.WriteHeader(want.Status)
		answer(w, want)
	})
	_, err := server.repo(t).Submit(t.Context(), note())
	var problem *bothy.Problem
	require.ErrorAs(t, err, &problem)
	assert.Equal(t, want, problem.Problem)
	assert.Equal(t, 1, server.count())
}

func TestAnotherKindOfServerIsNamedAndNotFollowed(t *testing.T) {
	elsewhere := newMock(t, func(http.ResponseWriter, *http.Request, int) {})
	for _, handle := range []http.HandlerFunc{
		http.NotFound,
		func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		},
	} {
		server := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) { handle(w, r) })
		_, err := server.repo(t).Head(t.Context())
		assert.ErrorContains(t, err, "not Bothy's API")
		assert.Equal(t, 1, server.count())
	}
	assert.Zero(t, elsewhere.count())
}

func TestAnUntrustedCertificateIsUnreachable(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { answer(w, models.WriteResult{}) }))
	defer server.Close()
	client, err := bothy.New(server.URL, token)
	require.NoError(t, err)
	_, err = client.Repo("acme", "files").Submit(t.Context(), note())
	var unreachable *bothy.UnreachableError
	require.ErrorAs(t, err, &unreachable)
	assert.ErrorContains(t, err, "certificate")
}

func TestAStallEndsAStreamButASlowReaderDoesNot(t *testing.T) {
	const stall = 500 * time.Millisecond
	goOn := make(chan struct{})
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		w.(http.Flusher).Flush()
		select {
		case <-goOn:
			fmt.Fprint(w, "late")
			w.(http.Flusher).Flush()
		case <-r.Context().Done():
		}
		<-r.Context().Done()
	})
	content, err := server.repo(t, bothy.WithStallTimeout(stall)).File(t.Context(), models.GetFileParams{Path: "a"})
	require.NoError(t, err)
	defer content.Close()
	time.Sleep(stall * 3 / 2)
	close(goOn)
	got, err := io.ReadAll(content)
	assert.Equal(t, "late", string(got))
	assert.ErrorContains(t, err, "stalled")
}

func TestCancellingASentWriteLeavesItUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := newMock(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	_, err := server.repo(t).Submit(ctx, note())
	var unknown *bothy.OutcomeUnknownError
	require.ErrorAs(t, err, &unknown)

	_, err = server.repo(t).Submit(ctx, note())
	assert.ErrorIs(t, err, context.Canceled, "this one never left")
}

func TestBytesThatAreNotUTF8AreNeverAltered(t *testing.T) {
	latin := []byte("caf\xe9")
	assert.Equal(t, &latin, bothy.Put("a", latin).Base64)

	server := newMock(t, func(http.ResponseWriter, *http.Request, int) {})
	_, err := server.repo(t).Submit(t.Context(), models.Submission{Changes: []models.Change{{Op: models.ChangeOpAppend, Path: "a", Text: new(string(latin))}}})
	assert.ErrorContains(t, err, "not UTF-8")
	assert.Zero(t, server.count())
}

func TestNewTakesAddressesAsTheyAreTyped(t *testing.T) {
	for _, typed := range []string{"https://bothy.example", " https://Bothy.example/\n", "HTTPS://bothy.example/api/v1/"} {
		client, err := bothy.New(typed, token+"\r\n")
		require.NoError(t, err)
		assert.Equal(t, "https://bothy.example", client.URL())
	}
	for _, wrong := range []string{"", "bothy.example:7420", "ftp://bothy.example", "https://me:" + token + "@bothy.example", "https://bothy.example/#/signin/" + token} {
		_, err := bothy.New(wrong, token)
		require.Error(t, err, wrong)
		assert.NotContains(t, err.Error(), token)
	}
}
