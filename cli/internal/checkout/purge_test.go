package checkout_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/gen/models"
)

const leakedKey = "quokka-7731-zebra"

func (p *project) purge(paths ...string) {
	p.t.Helper()
	_, err := p.repo.Purge(p.t.Context(), models.PurgeRequest{Paths: paths, Texts: []string{leakedKey}})
	require.NoError(p.t, err)
}

func (s *sandbox) requireNowhere(words ...string) {
	s.t.Helper()
	for _, folder := range []files{s.disk(), s.disk(".bothy"), s.disk("_parsed")} {
		for path, content := range folder {
			for _, word := range words {
				require.False(s.t, strings.Contains(path+content, word), "%s has %s", path, word)
			}
		}
	}
}

func TestACheckoutFollowsAPurge(t *testing.T) {
	server := newServer(t)
	setup := "# Setup\n\nThe key is " + leakedKey + ".\n\nStart here.\n"
	purged := strings.ReplaceAll(setup, leakedKey, "[purged]")

	t.Run("its work is merged, and its copies go", func(t *testing.T) {
		p := server.project(t, files{"setup.md": setup, "anna.txt": "Passport 991234567\n", "undone.md": leakedKey + "\n", leakedKey + ".md": "Named.\n"})
		s := p.checkout()
		s.noLeases = true
		p.put(files{"undone.md": "Clean.\n"})
		s.sync()
		s.append("setup.md", "\nMine.\n")
		p.purge("anna.txt")
		s.submit()
		want := files{"setup.md": purged + "\nMine.\n", "undone.md": "Clean.\n", "[purged].md": "Named.\n"}
		require.Equal(t, want, p.head())
		require.Equal(t, want, s.disk())
		s.requireNowhere(leakedKey, "991234567", "anna.txt")

		// An editor saves what it had read before the purge.
		s.write(files{"setup.md": setup + "\nMine.\n\nMore.\n"})
		require.Equal(t, []string{"stale_save setup.md"}, reasons(s.submit()))
	})

	t.Run("its own version had the text", func(t *testing.T) {
		p := server.project(t, nil)
		s := p.checkout()
		s.write(files{"setup.md": setup})
		s.submit()
		p.purge()
		s.sync()
		require.Equal(t, files{"setup.md": purged}, s.disk())
		s.requireNowhere(leakedKey)
	})

	t.Run("an edit of a purged file stays", func(t *testing.T) {
		p := server.project(t, files{"anna.txt": "Passport 991234567\n"})
		s := p.checkout()
		s.append("anna.txt", "Mine.\n")
		p.purge("anna.txt")
		report, err := s.trySubmit()
		require.NoError(t, err)
		require.Equal(t, []string{"edit_delete anna.txt"}, reasons(report))
		require.Empty(t, p.head())
		require.Contains(t, s.read("anna.txt"), "Mine.")
	})

	t.Run("a conflict is made again without the text", func(t *testing.T) {
		p := server.project(t, files{"a.md": "The key is unknown.\n"})
		s := p.checkout()
		s.write(files{"a.md": "The key is in the safe.\n"})
		p.put(files{"a.md": "The key is " + leakedKey + ".\n"})
		require.Len(t, s.sync().Conflicts, 1)
		p.purge()
		report, err := s.try(func(c *checkout.Checkout) error { return c.Sync(t.Context(), checkout.SyncOptions{}) })
		require.NoError(t, err)
		require.Len(t, report.Conflicts, 1)
		require.Contains(t, s.read("a.md"), "in the safe")
		s.requireNowhere(leakedKey)
	})
}
