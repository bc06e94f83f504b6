package checkout_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
)

// unpack extracts a checkout that an earlier build wrote.
// The files in testdata are never made again: a new format gets files of its own.
func unpack(t *testing.T, name string) *sandbox {
	archive, err := zip.OpenReader(name)
	require.NoError(t, err)
	defer archive.Close()
	s := (&project{t: t}).folder()
	require.NoError(t, os.CopyFS(s.root, archive))
	return s
}

func TestFormat1StillOpens(t *testing.T) {
	s := unpack(t, "testdata/format1.zip")

	location, err := checkout.Find(s.root)
	require.NoError(t, err)
	assert.Equal(t, "acme", location.Project)
	assert.Equal(t, []string{"modify edited.md", "delete gone.md", "modify held.py", "both_edited clash.py"}, s.status())

	assert.True(t, strings.HasPrefix(s.read(worktree.StateFile), "bothy checkout 2\n"), "an older program must refuse the frames that were added")

	_, err = s.try(func(c *checkout.Checkout) error {
		return c.Resolve(t.Context(), []string{"clash.py"}, checkout.Mine, false)
	})
	assert.ErrorContains(t, err, "an older bothy made the conflict in clash.py")
	assert.EqualValues(t, 4, s.resolve(checkout.WholeMine, "clash.py").Version)
	s.run(func(c *checkout.Checkout) error { return c.Discard(t.Context(), []string{"gone.md", "held.py"}) })
	for path, want := range (files{"clash.py": "mine\n", "gone.md": "bye\n", "held.py": "theirs\n"}) {
		assert.Equal(t, want, s.read(path))
	}
}

// The server recognises a resend by its key and its content, so both must be what the earlier build sent.
func TestARequestSavedInFormat1IsResentUnchanged(t *testing.T) {
	s := unpack(t, "testdata/pending1.zip")
	want, err := os.ReadFile("testdata/pending1-body.json")
	require.NoError(t, err)

	var keys, bodies []string
	stub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch path.Base(r.URL.Path) {
		case "outcome":
			fmt.Fprint(w, `{"status":"not_landed"}`)
		case "submit":
			body, err := io.ReadAll(r.Body)
			assert.NoError(t, err)
			keys = append(keys, r.Header.Get("Idempotency-Key"))
			bodies = append(bodies, string(body))
			fmt.Fprint(w, `{"version":2,"changed":true}`)
		default:
			http.NotFound(w, r)
		}
	}))
	config := checkout.Config{Connect: func(checkout.Location) (*bothy.Client, error) { return bothy.New(stub.URL, "token") }}
	report, err := checkout.Run(t.Context(), s.root, config, func(c *checkout.Checkout) error { return c.Sync(t.Context(), checkout.SyncOptions{}) })
	stub.Close()

	require.Error(t, err, "the stub has no snapshot to fetch after the resend")
	assert.Equal(t, []string{"W37VBAMQ7YSITK6CCDJQBMC76U"}, keys)
	assert.Equal(t, []string{string(want)}, bodies)
	require.Len(t, report.Landings, 1)
	assert.Contains(t, report.Landings[0].Changes, checkout.Change{Op: checkout.Move, Path: "to.md", From: "from.md"})
	assert.Empty(t, s.status(), "what was sent has become the base")
}

// The edits are those from which the earlier build made pending1.zip.
func TestARequestIsStillSavedInFormat1(t *testing.T) {
	t.Parallel()
	s := newServer(t).project(t, files{"edited.md": "old\n", "gone.md": "bye\n", "from.md": "moved\n"}).checkout()
	s.write(files{"edited.md": "new <b> & \"é\"\n", "empty.md": "", "latin1.txt": "M\xfcller\n", "run.sh": "echo hi\n", "big.bin": "\x00binary"})
	require.NoError(t, os.Chmod(s.abs("run.sh"), 0o755))
	s.remove("gone.md")
	s.move("from.md", "to.md")
	require.True(t, s.killedAt(at(feedback.StageSaved), func() {
		s.submitWith(checkout.SubmitOptions{Message: "Every kind of change", Reject: true, AllowMassDelete: true})
	}))

	// These values are random, or depend on the files that the server puts in a new repository.
	variable := regexp.MustCompile(`("(?:key|repo_id|base_tree|offset)":"?)\w+`)
	// Format 2 added this field.
	added := regexp.MustCompile(`,"signature":"[^"]*"`)
	saved := func(s *sandbox) (text string) {
		s.alter(func(_ *worktree.Tree, store *state.Store) {
			encoded, err := store.Bytes(store.Pending)
			require.NoError(t, err)
			text = variable.ReplaceAllString(added.ReplaceAllString(string(encoded), ""), "${1}0")
		})
		require.NotEmpty(t, text)
		return text
	}
	assert.Equal(t, saved(unpack(t, "testdata/pending1.zip")), saved(s))
}
