package bothy_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// cellMock is a front that forwards, and a cell that refuses the credential "expired".
type cellMock struct {
	front, cell *mock
	located     atomic.Int32
}

func newCellMock(t *testing.T) *cellMock {
	m := &cellMock{}
	m.cell = newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.Header.Get("Authorization") == "Bearer expired" {
			refuse(w, http.StatusUnauthorized, "unauthorized")
			return
		}
		answer(w, models.Head{})
	})
	m.front = newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if strings.HasSuffix(r.URL.Path, "/locate") {
			answer(w, m.location(fmt.Sprint("credential-", m.located.Add(1)), 5*time.Minute))
			return
		}
		w.Header().Set("Bothy-Forwarded", "east")
		answer(w, models.Head{})
	})
	return m
}

func (m *cellMock) location(credential string, left time.Duration) models.Location {
	return models.Location{URL: m.cell.URL, Credential: credential, ExpiresAt: time.Now().Add(left)}
}

type mapCache map[string]models.Location

func (c mapCache) Store(repo string, location models.Location) { c[repo] = location }
func (c mapCache) Load(repo string) (models.Location, bool) {
	location, ok := c[repo]
	return location, ok
}

func heads(t *testing.T, repo *bothy.Repo, times int) {
	for range times {
		_, err := repo.Head(t.Context())
		require.NoError(t, err)
	}
}

func TestAServerThatHoldsTheRepositoryCostsOneRoundTrip(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { answer(w, models.Head{}) })
	heads(t, server.repo(t), 2)
	assert.Equal(t, []string{"Bearer " + token, "Bearer " + token}, server.headers("Authorization"))
}

func TestAForwardedReplyLeadsStraightToTheCell(t *testing.T) {
	m, cache := newCellMock(t), mapCache{}
	heads(t, m.front.repo(t, bothy.WithCredentialCache(cache)), 3)
	assert.Equal(t, 2, m.front.count())

	m.front.Close()
	heads(t, m.front.repo(t, bothy.WithCredentialCache(cache)), 1)
	assert.Equal(t, []string{"Bearer credential-1"}, distinct(m.cell.headers("Authorization")))
	assert.Equal(t, 3, m.cell.count())
}

func TestAlwaysLocateKeepsTheTokenFromRepositoryRoutes(t *testing.T) {
	m := newCellMock(t)
	heads(t, m.front.repo(t, bothy.WithAlwaysLocate()), 2)
	assert.Equal(t, 1, m.front.count())
	assert.Equal(t, []string{"Bearer credential-1", "Bearer credential-1"}, m.cell.headers("Authorization"))
}

func TestCredentialsAreRenewedUnnoticed(t *testing.T) {
	m := newCellMock(t)
	// By the clock, and where the cell's clock disagrees.
	for _, left := range []time.Duration{time.Second, time.Hour} {
		heads(t, m.front.repo(t, bothy.WithCredentialCache(mapCache{"acme/files": m.location("expired", left)})), 1)
	}
	assert.Equal(t, []string{"Bearer credential-1", "Bearer expired", "Bearer credential-2"}, m.cell.headers("Authorization"))
}

func TestAHeldCredentialIsUsedToItsEndWhileTheControlPlaneIsDown(t *testing.T) {
	m := newCellMock(t)
	m.front.Close()
	heads(t, m.front.repo(t, bothy.WithCredentialCache(mapCache{"acme/files": m.location("held", 29*time.Second)})), 1)

	_, err := m.front.repo(t, impatient(), bothy.WithCredentialCache(mapCache{"acme/files": m.location("held", -time.Second)})).Submit(t.Context(), note())
	var unreachable *bothy.UnreachableError
	require.ErrorAs(t, err, &unreachable)
	assert.Equal(t, m.front.Listener.Addr().String(), unreachable.Host)
}

func TestACellThatCannotBeReachedIsReachedThroughTheFront(t *testing.T) {
	m := newCellMock(t)
	m.cell.Close()
	heads(t, m.front.repo(t), 3)
	assert.Equal(t, 4, m.front.count())
	assert.EqualValues(t, 1, m.located.Load())
}
