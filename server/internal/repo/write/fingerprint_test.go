package write

import (
	"crypto/sha256"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/journal"
)

func TestFingerprintsAreThoseOfFormat1(t *testing.T) {
	for hashed, body := range map[string]resendBody{
		`models.Submission{"base":0,"changes":[{"op":"put","path":"a","text":"\u003c"}],"on_stale":"replay"}`: submissionBody(models.Submission{
			Base: new(int64(0)), OnStale: "replay", Changes: []models.Change{{Op: "put", Path: "a", Text: new("<")}},
		}),
		`models.Submission{"base_tree":"\"changes\":[","changes":[{"op":"delete","path":"a"},{"op":"move","path":"b","to":"a"}]}`: submissionBody(models.Submission{
			BaseTree: `"changes":[`, Changes: []models.Change{{Op: "delete", Path: "a"}, {Op: "move", Path: "b", To: "a"}},
		}),
		`models.Submission{"changes":[]}`:                         submissionBody(models.Submission{}),
		`models.RestoreRequest{"paths":["a"],"version":1}`:        restoreBody(models.RestoreRequest{Version: 1, Paths: []string{"a"}}),
		`models.RevertRequest{"skip_conflicts":true,"version":2}`: revertBody(models.RevertRequest{Version: 2, SkipConflicts: true}),
		`models.UndoRequest{"run":"r","user":"ann"}`:              undoBody(models.UndoRequest{Run: "r", User: "ann"}),
	} {
		resend, err := newResend(access.Grant{UserID: "u"}, "key", body)
		require.NoError(t, err)
		want := sha256.Sum256([]byte(hashed + "\n"))
		require.Equal(t, journal.ShortHash(want[:]), resend.Fingerprint, hashed)
	}
}

func TestEveryFieldOfARequestIsInItsFingerprint(t *testing.T) {
	requireAllFields(t, submissionBody)
	requireAllFields(t, restoreBody)
	requireAllFields(t, revertBody)
	requireAllFields(t, undoBody)
}

func requireAllFields[T any](t *testing.T, bodyOf func(T) resendBody) {
	request := testenv.Filled[T]()
	sent, err := json.Marshal(request)
	require.NoError(t, err)
	hashed, err := json.Marshal(bodyOf(request).fields)
	require.NoError(t, err)
	require.JSONEq(t, string(sent), string(hashed))
}
