package faults_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestACheckoutAheadOfARestoredHistoryKeepsItsWork(t *testing.T) {
	onBothBackendsIfLong(t, func(t *testing.T, r *rig) {
		server := r.start()
		// There is one project for each case: the restored history is shorter than the checkout's, or other
		// writers have since made it as long or longer. In "cut-off" the checkout never fetched the version that
		// it submitted.
		var sandboxes []*sandbox
		for _, project := range []string{"shorter", "as-long", "longer", "cut-off"} {
			r.admin.CreateProject(project)
			token := r.admin.CreateAgentToken(project, models.CreateAgentTokenRequest{Agent: "analyst"})
			s := newSandbox(t, server.As(token.Token), project)
			s.othersSubmit(contents{"kept.md": "old\n", "edited.md": "old\n", "unsent.md": "old\n"})
			s.run(0, "checkout", project, ".")
			sandboxes = append(sandboxes, s)
		}
		backup := filepath.Join(t.TempDir(), "backup")
		r.runBothyd("backup", backup)
		for _, s := range sandboxes {
			if s.project == "cut-off" {
				s.moveTo(withoutSnapshots(t, server.URL))
			}
			s.write(contents{"edited.md": "submitted\n", "new.md": "submitted\n", "new.bin": "\x00submitted"})
			s.run(0, "submit", "-m", "After the backup")
			s.write(contents{"unsent.md": "unsent\n", "draft.md": "unsent\n"})
		}
		server.Kill()

		restored := embedded(t)
		if r.redis != nil {
			restored = cell(t)
		}
		restored.runBothyd("restore", backup)
		server = harness.Start(t, restored.storage)
		for since, s := range sandboxes {
			s.moveTo(server.URL)
			want := s.files()
			theirs := contents{}
			for n := range since {
				theirs[fmt.Sprint("theirs-", n)] = "since the restore\n"
				s.othersSubmit(theirs)
			}
			require.Contains(t, s.run(3, "sync"), "bothy sync --reattach")
			require.Contains(t, s.run(3, "submit", "-m", "Refused"), "bothy sync --reattach")
			require.Equal(t, want, s.files(), s.project)

			require.Contains(t, s.run(3, "sync", "--reattach"), "edited.md")
			s.run(0, "resolve", "--mine", ".")
			s.run(0, "submit", "-m", "Again")
			maps.Copy(want, theirs)
			s.requireInSync(want)
		}
		restored.check()
	})
}

// withoutSnapshots returns the address of a proxy that refuses snapshots. To the CLI, the server seems to go away
// right after it accepts a submit.
func withoutSnapshots(t *testing.T, address string) string {
	target, err := url.Parse(address)
	require.NoError(t, err)
	relay := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/snapshot") {
			http.NotFound(w, r)
		} else {
			relay.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	return front.URL
}
