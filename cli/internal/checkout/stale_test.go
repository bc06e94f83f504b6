package checkout_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
)

// fork copies a checkout, giving each file to duplicate.
func (s *sandbox) fork(duplicate func(from, to string) error) *sandbox {
	twin := s.folder()
	require.NoError(s.t, filepath.WalkDir(s.root, func(from string, entry fs.DirEntry, err error) error {
		to := twin.abs(strings.TrimPrefix(from, s.root))
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(to, 0o777)
		}
		return duplicate(from, to)
	}))
	return twin
}

// restore writes a file as "cp -p" does from an old copy.
func (s *sandbox) restore(path, text string) {
	s.write(files{path: text})
	require.NoError(s.t, os.Chtimes(s.abs(path), time.Time{}, time.Now().Add(-time.Hour)))
}

func TestStaleSaves(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	const (
		read   = "# Notes\n\nalpha\n\nbeta\n"
		theirs = read + "\nfrom Bob\n"
		saved  = "# Title\n\nalpha\n\nbeta\n"
	)
	refreshed := func(t *testing.T) *sandbox {
		s := server.project(t, files{"a.md": read}).checkout()
		s.put(files{"a.md": theirs})
		s.sync()
		return s
	}
	refused := func(s *sandbox) checkout.Conflict {
		s.t.Helper()
		before := s.head()
		report := s.submit()
		require.Equal(s.t, []string{"stale_save a.md"}, reasons(report))
		require.Equal(s.t, before, s.head())
		return report.Conflicts[0]
	}
	lands := func(s *sandbox, text string) {
		s.t.Helper()
		require.Empty(s.t, s.submit().Conflicts)
		require.Equal(s.t, text, s.head()["a.md"])
	}

	t.Run("after a sync, until it is confirmed", func(t *testing.T) {
		s := refreshed(t)
		s.rewriteState()
		s.write(files{"a.md": saved})
		assert.Equal(t, []string{"stale_save a.md"}, s.status())
		conflict := refused(s)
		assert.EqualValues(t, 2, conflict.By.Version)
		assert.Equal(t, theirs, s.read(conflict.Theirs.File))
		assert.Equal(t, saved, s.read("a.md"))
		s.resolve(checkout.AsEdited, "a.md")
		lands(s, saved)
	})

	t.Run("after a submit of another file", func(t *testing.T) {
		s := server.project(t, files{"a.md": read}).checkout()
		s.put(files{"a.md": theirs})
		s.write(files{"b.md": "other\n"})
		s.submit("b.md")
		s.write(files{"a.md": saved})
		refused(s)
		s.resolve(checkout.Mine, "a.md")
		lands(s, saved)
	})

	t.Run("after its own submit was merged", func(t *testing.T) {
		s := server.project(t, files{"a.md": read}).checkout()
		s.put(files{"a.md": theirs})
		s.write(files{"a.md": saved})
		s.submit()
		s.write(files{"a.md": "intro\n\n" + saved})
		refused(s)
	})

	t.Run("an unsent edit that is saved again", func(t *testing.T) {
		s := server.project(t, files{"a.md": read}).checkout()
		s.put(files{"a.md": theirs})
		s.write(files{"a.md": saved})
		s.sync()
		s.write(files{"a.md": saved})
		refused(s)
	})

	t.Run("a later change does not hide it, and waits", func(t *testing.T) {
		s := refreshed(t)
		s.write(files{"a.md": saved})
		s.put(files{"a.md": strings.Replace(theirs, "alpha", "ALPHA", 1)})
		assert.Equal(t, []string{"stale_save a.md"}, reasons(s.sync()))
		s.resolve(checkout.Mine, "a.md")
		lands(s, strings.Replace(saved, "alpha", "ALPHA", 1))
	})

	t.Run("after more refreshes than are remembered", func(t *testing.T) {
		s, text := refreshed(t), theirs
		for range 10 {
			text += "more\n"
			s.put(files{"a.md": text})
			s.sync()
		}
		s.write(files{"a.md": saved})
		refused(s)
	})

	t.Run("wherever the sync was killed", func(t *testing.T) {
		for _, stage := range []feedback.Stage{feedback.StageSwapped, feedback.StageRecorded} {
			s := server.project(t, files{"a.md": read}).checkout()
			s.put(files{"a.md": theirs})
			require.True(t, s.killedAt(at(stage), func() { s.sync() }))
			s.write(files{"a.md": saved})
			refused(s)
		}
	})

	t.Run("it ends when their line is put back", func(t *testing.T) {
		s := refreshed(t)
		s.write(files{"a.md": saved})
		refused(s)
		s.put(files{"a.md": strings.Replace(theirs, "alpha", "ALPHA", 1)})
		s.append("a.md", "\nfrom Bob\n")
		assert.Empty(t, s.sync().Conflicts)
		lands(s, strings.Replace(saved, "alpha", "ALPHA", 1)+"\nfrom Bob\n")
		assert.Empty(t, s.disk(".bothy", "conflicts"))
	})

	t.Run("a sandbox that is about to end saves it as a copy", func(t *testing.T) {
		s := refreshed(t)
		s.write(files{"a.md": saved})
		s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Copy})
		assert.Equal(t, files{"a.md": theirs, "conflicts/admin/a.md": saved}, s.head())
	})

	t.Run("a file older than the refresh, with no other edit", func(t *testing.T) {
		s := refreshed(t)
		s.restore("a.md", read)
		refused(s)
		s.restore("a.md", theirs+"all of theirs is here\n")
		lands(s, theirs+"all of theirs is here\n")
	})

	t.Run("a binary file older than the refresh", func(t *testing.T) {
		s := server.project(t, files{"a.md": "\x001"}).checkout()
		s.get()
		s.put(files{"a.md": "\x002"})
		s.sync()
		s.restore("a.md", "\x001 edited")
		refused(s)
		s.resolve(checkout.Theirs, "a.md")
		assert.Equal(t, "\x002", s.read("a.md"))
	})

	t.Run("a file that they had deleted or moved", func(t *testing.T) {
		for _, change := range []func(*project){
			func(p *project) { p.change(deletion("a.md")) },
			func(p *project) { p.change(move("a.md", "b.md")) },
		} {
			s := server.project(t, files{"a.md": theirs}).checkout()
			change(s.project)
			s.sync()
			s.write(files{"a.md": theirs + "mine\n"})
			refused(s)
			s.resolve(checkout.Theirs, "a.md")
			s.write(files{"a.md": "a new file\n"})
			lands(s, "a new file\n")
		}
	})

	t.Run("these are meant", func(t *testing.T) {
		s := refreshed(t)
		s.write(files{"a.md": read})
		lands(s, read)

		s = refreshed(t)
		s.append("a.md", "seen\n")
		lands(s, theirs+"seen\n")
		s.write(files{"a.md": saved})
		lands(s, saved)

		s.change(deletion("a.md"))
		s.sync()
		s.put(files{"a.md": saved})
		s.sync()
		s.append("a.md", "it is back\n")
		lands(s, saved+"it is back\n")
	})

	t.Run("an edit of a head that has itself dropped their line", func(t *testing.T) {
		s := refreshed(t)
		s.put(files{"a.md": read})
		s.write(files{"a.md": read + "\nfrom Bob and me\n"})
		require.Len(t, s.sync().Conflicts, 1)
		s.resolve(checkout.Theirs, "a.md")
		s.write(files{"a.md": saved})
		lands(s, saved)
	})

	t.Run("a twin made of hard links keeps a state of its own", func(t *testing.T) {
		s := server.project(t, files{"a.md": read, "gone.md": "bye\n"}).checkout()
		twin := s.fork(os.Link)
		s.change(put("a.md", theirs), put("new.md", "new\n"), deletion("gone.md"))
		s.sync()
		assert.Empty(t, twin.status())
		twin.write(files{"a.md": saved})
		require.Empty(t, twin.submit().Conflicts)
		assert.Equal(t, files{"a.md": saved + "\nfrom Bob\n", "new.md": "new\n"}, s.head())
		assert.Empty(t, s.status())
	})
}

func TestAFileThatAnOfficeProgramHasOpenIsNotReplaced(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for name, lock := range map[string]string{"d/budget.xlsx": "d/~$budget.xlsx", "Überblick.docx": "~$erblick.docx", "summary.doc": "~$ummary.doc", "a.ods": ".~lock.a.ods#"} {
		p := server.project(t, files{name: "\x00old"})
		reader, editor := p.checkout(), p.checkout()
		for _, s := range []*sandbox{reader, editor} {
			s.get()
			s.write(files{lock: "mira"})
		}
		p.put(files{name: "\x00theirs"})
		for _, s := range []*sandbox{reader, editor} {
			report, err := s.try(func(c *checkout.Checkout) error { return c.Sync(t.Context(), checkout.SyncOptions{}) })
			require.NoError(t, err)
			assert.Equal(t, []string{name}, report.Held)
			assert.Contains(t, strings.Join(report.Warnings, ""), lock)
		}
		editor.write(files{name: "\x00old, edited"})
		assert.Equal(t, []string{"binary " + name}, reasons(editor.submit()))
		reader.remove(lock)
		reader.sync()
		assert.Equal(t, "\x00theirs", reader.read(name))
	}
}
