package checkout_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/gen/models"
)

// leftOut returns a line such as "ignored a.tmp" for each path that a command left out.
func leftOut(report checkout.Report) (lines []string) {
	for _, item := range report.LeftOut {
		lines = append(lines, item.Reason+" "+item.Path)
	}
	return lines
}

func TestAnotherWriterCannotHaveIgnoredFilesSent(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	start := files{".gitignore": "keys.txt\n/app/private/\n", "app/a.md": "a\n", "lib/.gitignore": "local.ini\n", "lib/b.md": "b\n"}
	private := files{"keys.txt": "secret 1\n", "app/keys.txt": "secret 2\n", "app/private/x.md": "secret 3\n", "lib/local.ini": "secret 4\n", "new/keys.txt": "secret 5\n"}
	for name, changes := range map[string][]models.Change{
		"the rules are replaced":         {put(".gitignore", "*.tmp\n")},
		"the rules are deleted":          {deletion(".gitignore"), deletion("lib/.gitignore")},
		"a folder has an exception":      {put("app/.gitignore", "!keys.txt\n!private/\n")},
		"the rules move away":            {move("lib", "library")},
		"a file is added at the path":    {put(".gitignore", ""), put("keys.txt", "theirs\n"), put("app/private/x.md", "theirs\n")},
		"a folder is added at the path":  {put("keys.txt/a.md", "theirs\n")},
		"a file replaces a whole folder": {deletion("app"), put("app", "theirs\n"), put("new", "theirs\n"), put(".gitignore", "/new/keys.txt\n")},
	} {
		for way, first := range map[string]func(*sandbox){
			"sync":   func(s *sandbox) { s.sync() },
			"submit": func(s *sandbox) { s.submit() },
			"watch":  func(s *sandbox) { s.sync(); s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Skip}) },
		} {
			t.Run(name+"/"+way, func(t *testing.T) {
				p := server.project(t, start)
				s := p.checkout()
				s.write(private)
				s.write(files{"work.md": "work\n"})
				p.change(changes...)
				first(s)
				for range 2 {
					s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Copy})
					s.rewriteState()
				}
				assert.NotContains(t, fmt.Sprint(p.head()), "secret")
				assert.Equal(t, "work\n", p.head()["work.md"])
				kept := fmt.Sprint(s.disk(), s.disk(".bothy", "backups"))
				for _, text := range private {
					assert.Contains(t, kept, text)
				}
			})
		}
	}

	exposed := func(t *testing.T) *sandbox {
		s := server.project(t, start).checkout()
		s.write(private)
		s.put(files{".gitignore": ""})
		return s
	}

	t.Run("until a submit names them", func(t *testing.T) {
		s := exposed(t)
		s.sync()
		s.write(files{"keys.txt": "secret, changed\n", "app/private/y.md": "secret 6\n", "other/keys.txt": "never ignored\n"})
		assert.Equal(t, []string{"ignored lib/local.ini", "was_ignored app/keys.txt", "was_ignored app/private", "was_ignored keys.txt", "was_ignored new/keys.txt"}, leftOut(s.submit()))
		s.submit("", "app", "new")
		s.submit("app", "new")
		assert.Equal(t, files{"app/a.md": "a\n", "lib/.gitignore": "local.ini\n", "lib/b.md": "b\n", "other/keys.txt": "never ignored\n"}, s.head())

		s.submit("keys.txt", "app/private/x.md")
		s.write(files{"keys.txt": "shared\n", "app/private/x.md": "shared\n"})
		s.submit()
		assert.Subset(t, s.head(), files{"keys.txt": "shared\n", "app/private/x.md": "shared\n"})
		assert.NotContains(t, fmt.Sprint(s.head()), "secret")

		s.submit("app/private")
		s.write(files{"app/private/z.md": "z\n"})
		s.submit()
		assert.Subset(t, s.head(), files{"app/private/y.md": "secret 6\n", "app/private/z.md": "z\n"})
	})

	t.Run("even after I rename their folder", func(t *testing.T) {
		s := exposed(t)
		s.sync()
		s.move("app", "web")
		assert.Subset(t, leftOut(s.submit()), []string{"was_ignored web/keys.txt", "was_ignored web/private"})
		assert.Equal(t, "a\n", s.head()["web/a.md"])
		assert.NotContains(t, fmt.Sprint(s.head()), "secret")

		s.submit("web/keys.txt", "web/private")
		assert.Subset(t, s.head(), files{"web/keys.txt": "secret 2\n", "web/private/x.md": "secret 3\n"})
	})

	t.Run("wherever the sync is killed", func(t *testing.T) {
		for n, died := 0, true; died; n++ {
			s := exposed(t)
			died = s.killedAt(atNth(n), func() { s.sync() })
			s.submit()
			require.NotContains(t, fmt.Sprint(s.head()), "secret", "stage %d", n)
		}
	})

	t.Run("or by a conflict that takes their rules", func(t *testing.T) {
		for _, choice := range []checkout.Choice{checkout.Theirs, checkout.WholeTheirs} {
			s := server.project(t, files{"d/.gitignore": "old\n"}).checkout()
			s.write(files{"d/.gitignore": "keys.txt\n", "d/keys.txt": "secret\n"})
			s.put(files{"d/.gitignore": "new\n"})
			require.Len(t, s.sync().Conflicts, 1)
			s.resolve(choice)
			assert.Equal(t, []string{"was_ignored d/keys.txt"}, leftOut(s.submit()))
		}
	})

	t.Run("or by guessing what one holds for now", func(t *testing.T) {
		s := server.project(t, start).checkout()
		s.write(files{"keys.txt": "KEY=\n"})
		s.put(files{"keys.txt": "KEY=\n"})
		s.sync()
		s.write(files{"keys.txt": "KEY=secret\n"})
		assert.Equal(t, []string{"was_ignored keys.txt"}, leftOut(s.submit()))
		assert.Equal(t, "KEY=\n", s.head()["keys.txt"])
	})

	t.Run("but my own edit of the rules counts", func(t *testing.T) {
		s := server.project(t, start).checkout()
		s.write(files{"keys.txt": "mine\n"})
		s.put(files{".gitignore": "keys.txt\n*.tmp\n"})
		s.sync()
		s.write(files{".gitignore": "*.tmp\n"})
		s.submit()
		assert.Equal(t, "mine\n", s.head()["keys.txt"])
	})
}
