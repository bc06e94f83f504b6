package checkout_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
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

// warned runs a command that leaves copies of purged content, and must say so.
func (s *sandbox) warned(do func(*checkout.Checkout) error) checkout.Report {
	s.t.Helper()
	report, err := s.try(do)
	require.NoError(s.t, err)
	require.Contains(s.t, strings.Join(report.Warnings, "\n"), "an owner has purged content")
	return report
}

func (s *sandbox) submitAfterPurge(onConflict checkout.OnConflict) checkout.Report {
	s.t.Helper()
	return s.warned(func(c *checkout.Checkout) error {
		return c.Submit(s.t.Context(), checkout.SubmitOptions{OnConflict: onConflict})
	})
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

	t.Run("copies from before the purge are stopped, and other work is not", func(t *testing.T) {
		passport := "Name: Anna Example\nPassport 991234567\nBorn in 1980\n"
		p := server.project(t, files{"setup.md": setup, "hr/anna.txt": passport, "scan.png": "\x89PNG\x00 a scan", "plan.md": "Plan.\n", "moved.md": "Moved. " + leakedKey + "\n"})
		s := p.checkout()
		s.get("scan.png")
		s.move("hr", "people")
		s.append("people/anna.txt", "Mine.\n")
		s.move("scan.png", "photo.png")
		s.move("moved.md", "there.md")
		s.append("plan.md", "Use "+leakedKey+" here.\n")
		s.write(files{"setup copy.md": setup, "honest.md": "Born in 1980\n"})
		p.purge("hr", "scan.png")

		stopped := reasons(s.submitAfterPurge(checkout.Stop))
		require.Subset(t, stopped, []string{"purged people/anna.txt", "purged photo.png", "purged plan.md", "purged setup copy.md"})
		require.NotContains(t, stopped, "purged there.md")
		require.NotContains(t, stopped, "purged honest.md")
		s.write(files{"plan.md": "Plan.\nUse the new key here.\n"})
		s.warned(func(c *checkout.Checkout) error {
			return c.Resolve(t.Context(), []string{"plan.md"}, checkout.AsEdited, false)
		})
		s.remove("photo.png")
		report := s.submitAfterPurge(checkout.Copy)
		require.Equal(t, files{"setup.md": purged, "plan.md": "Plan.\nUse the new key here.\n", "there.md": "Moved. [purged]\n", "honest.md": "Born in 1980\n"}, p.head())
		require.Len(t, report.Backups, 2)
	})

	t.Run("a kill does not let a copy through", func(t *testing.T) {
		p := server.project(t, files{"setup.md": setup})
		s := p.checkout()
		s.write(files{"copy.md": setup})
		p.purge()
		require.True(t, s.killedAt(at(feedback.StageRecorded), func() { s.sync() }))
		require.Equal(t, []string{"purged copy.md"}, reasons(s.submitAfterPurge(checkout.Stop)))
	})

	t.Run("a conflict's copy does not bring it back", func(t *testing.T) {
		p := server.project(t, files{"setup.md": setup, "anna.txt": "Passport 991234567\n", "other.md": "One.\n"})
		s := p.checkout()
		s.append("anna.txt", "Mine.\n")
		s.write(files{"setup.md": strings.Replace(setup, "The key", "Our key", 1), "other.md": "Two.\n"})
		p.put(files{"other.md": "Three.\n"})
		p.purge("anna.txt")
		require.Len(t, s.submitAfterPurge(checkout.Copy).Backups, 2)
		require.ElementsMatch(t, []string{purged, "Two.\n", "Three.\n"}, slices.Collect(maps.Values(p.head())))
	})

	t.Run("an editor saves a purged file again", func(t *testing.T) {
		p := server.project(t, files{"anna.txt": "Passport 991234567\n"})
		s := p.checkout()
		p.purge("anna.txt")
		s.sync()
		s.requireNowhere("anna.txt")
		s.write(files{"anna.txt": "Passport 991234567, renewed\n"})
		require.Equal(t, []string{"purged anna.txt"}, reasons(s.submit()))
		s.write(files{"anna.txt": "Ask HR.\n"})
		s.resolve(checkout.AsEdited, "anna.txt")
		s.submit()
		require.Equal(t, files{"anna.txt": "Ask HR.\n"}, p.head())
	})

	t.Run("a purged large file that comes back is named", func(t *testing.T) {
		scan := "\x89PNG\x00" + strings.Repeat("a scan ", 300_000)
		p := server.project(t, files{"scan.png": scan})
		p.purge("scan.png")
		s := p.checkout()
		s.write(files{"photo.png": scan, "notes.md": "Mine.\n"})
		_, err := s.trySubmit()
		require.ErrorContains(t, err, "photo.png")
		s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Skip})
		require.Equal(t, "Mine.\n", p.head()["notes.md"])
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
