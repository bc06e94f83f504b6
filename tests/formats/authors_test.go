package formats_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestAnAuthorWhomTheFirstReleaseDeletedKeepsTheirName(t *testing.T) {
	t.Parallel()
	dir, known := unpack(t, "testdata/1.tar.gz")
	// That release kept nothing of a deleted user in its catalog.
	executeSQL(t, filepath.Join(dir, "data/catalog.db"), `DELETE FROM entries WHERE CAST(key AS TEXT) IN ('user mira', 'user rui')`)
	admin := harness.Start(t, harness.Options{Data: filepath.Join(dir, "data")}).As(known.Admin)
	admin.Do("POST", "/users", `{"name": "mira"}`).Want(http.StatusConflict)
	admin.CreateUser("rui") // He wrote nothing.

	admin.CreateProject("new")
	admin.Do("PUT", files+"/file?path=new.md", "text").Want(http.StatusOK)
	me := harness.Decode[models.Identity](admin.Do("GET", "/me", nil)).User
	history := harness.Decode[models.HistoryPage](admin.Do("GET", files+"/history", nil)).Items
	assert.Equal(t, []string{me.ID, ""}, []string{history[0].UserID, history[1].UserID})
	assert.Equal(t, me.ID, harness.Decode[models.HistoryPage](admin.Do("GET", "/repos/new/files/history", nil)).Items[0].UserID)
}

func TestAWriteToTheFirstReleaseIsFoundAfterItsKeyExpired(t *testing.T) {
	t.Parallel()
	dir, known := unpack(t, "testdata/1.tar.gz")
	executeSQL(t, filepath.Join(dir, "data/ledger.db"), "UPDATE receipts SET stored_at = 0")
	server := harness.Start(t, harness.Options{Data: filepath.Join(dir, "data")})
	ask := func(token, query string) models.OutcomeStatus {
		return harness.Decode[models.Outcome](server.As(token).Do("GET", files+"/outcome?"+query, nil).Want(http.StatusOK)).Status
	}
	assert.Equal(t, models.OutcomeStatusLanded, ask(known.Writer, "key=once"))
	assert.Equal(t, models.OutcomeStatusNotLanded, ask(known.Writer, "key=twice"))
	assert.Equal(t, models.OutcomeStatusUnknown, ask(known.Admin, "key=once&any_user=true"))
}
