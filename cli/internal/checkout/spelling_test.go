package checkout_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv/foldfs"
)

const composed, decomposed = "caf\u00e9", "cafe\u0301"

// foldingCheckout is a checkout on a filesystem that ignores case and normal form.
func (p *project) foldingCheckout() *sandbox {
	root, err := filepath.EvalSymlinks(foldfs.TempDir(p.t))
	require.NoError(p.t, err)
	s := &sandbox{project: p, root: root}
	s.create()
	s.rewriteState()
	return s
}

// respell takes two steps, because Linux ignores a rename from one spelling of a name to another.
func (s *sandbox) respell(from, to string) {
	s.move(from, "respelling")
	s.move("respelling", to)
}

func TestAFilesystemThatIgnoresCase(t *testing.T) {
	server := newServer(t)
	writes := func(written files) func(*sandbox) { return func(s *sandbox) { s.write(written) } }
	for _, c := range []struct {
		name   string
		start  files
		theirs []models.Change
		mine   func(*sandbox)
		want   files
	}{
		{
			name: "they respell a file that I edit", start: files{"Notes.md": "1\n"}, theirs: []models.Change{move("Notes.md", "notes.md")},
			mine: writes(files{"Notes.md": "2\n"}), want: files{"notes.md": "2\n"},
		},
		{
			name: "they respell and edit it", start: files{"Notes.md": essay}, theirs: []models.Change{deletion("Notes.md"), put("notes.md", "Theirs.\n\n"+essay)},
			mine: writes(files{"Notes.md": essay + "\nMine.\n"}), want: files{"notes.md": "Theirs.\n\n" + essay + "\nMine.\n"},
		},
		{
			name: "they respell a folder that has an ignored file", start: files{"docs/a.md": "a\n", "docs/sub/b.md": "b\n", "docs/c.md": "c\n"},
			theirs: []models.Change{deletion("docs/c.md"), move("docs/sub", "x"), move("docs", "Docs"), move("x", "Docs/Sub")},
			mine:   writes(files{"docs/.DS_Store": "x", "docs/sub/.DS_Store": "x", "other.md": "1\n"}), want: files{"Docs/a.md": "a\n", "Docs/Sub/b.md": "b\n", "other.md": "1\n"},
		},
		{
			name: "they respell a folder that I add to", start: files{"docs/a.md": "a\n"}, theirs: []models.Change{move("docs", "Docs")},
			mine: writes(files{"docs/new.md": "new\n", "docs/a.md": "b\n"}), want: files{"Docs/a.md": "b\n", "Docs/new.md": "new\n"},
		},
		{
			name: "we both make a folder", theirs: []models.Change{put("reports/theirs.md", "1\n")},
			mine: writes(files{"Reports/mine.md": "2\n"}), want: files{"reports/theirs.md": "1\n", "reports/mine.md": "2\n"},
		},
		{
			name: "we both make a folder, in two forms", theirs: []models.Change{put(composed+"/theirs.md", "1\n")},
			mine: writes(files{decomposed + "/mine.md": "2\n"}), want: files{composed + "/theirs.md": "1\n", composed + "/mine.md": "2\n"},
		},
		{
			name: "a program changes the form of names", start: files{composed + "/" + composed + ".md": "1\n", composed + "/b.md": "b\n"}, theirs: []models.Change{put(composed+"/b.md", "c\n")},
			mine: func(s *sandbox) {
				s.remove(composed + "/" + composed + ".md")
				s.respell(composed, decomposed)
				s.write(files{decomposed + "/" + decomposed + ".md": "2\n"})
			},
			want: files{composed + "/" + composed + ".md": "2\n", composed + "/b.md": "c\n"},
		},
		{
			name: "they change the form of a name", start: files{decomposed + ".md": "1\n"}, theirs: []models.Change{move(decomposed+".md", composed+".md")},
			mine: writes(files{decomposed + ".md": "2\n"}), want: files{composed + ".md": "2\n"},
		},
		{
			name: "I respell a file that they edit", start: files{"notes.md": "1\n"}, theirs: []models.Change{put("notes.md", "2\n")},
			mine: func(s *sandbox) { s.respell("notes.md", "Notes.md") }, want: files{"Notes.md": "2\n"},
		},
		{
			name: "I respell a folder that they add to", start: files{"docs/a.md": "a\n"}, theirs: []models.Change{put("docs/b.md", "b\n")},
			mine: func(s *sandbox) { s.respell("docs", "Docs") }, want: files{"Docs/a.md": "a\n", "Docs/b.md": "b\n"},
		},
		{
			name: "we respell alike", start: files{"Notes.md": "1\n"}, theirs: []models.Change{move("Notes.md", "notes.md")},
			mine: func(s *sandbox) { s.respell("Notes.md", "notes.md") }, want: files{"notes.md": "1\n"},
		},
	} {
		for way, meet := range map[string]func(*sandbox) checkout.Report{"sync": (*sandbox).sync, "submit": func(s *sandbox) checkout.Report { return s.submit() }} {
			t.Run(c.name+"/"+way, func(t *testing.T) {
				s := server.project(t, c.start).foldingCheckout()
				s.change(c.theirs...)
				c.mine(s)
				report := meet(s)
				require.Empty(t, report.Conflicts)
				require.Empty(t, report.Held)
				s.submit()
				s.sync()
				assert.Equal(t, c.want, s.head())
				assert.Empty(t, s.status())
				for path, text := range c.want {
					assert.Equal(t, text, s.read(path))
				}
			})
		}
	}

	t.Run("a conflict follows their respelling", func(t *testing.T) {
		s := server.project(t, files{"Docs/a.py": "1\n", "Docs/gone.py": "1\n"}).foldingCheckout()
		s.write(files{"Docs/a.py": "mine\n", "Docs/gone.py": "mine\n"})
		s.put(files{"Docs/a.py": "theirs\n"})
		s.sync()
		s.change(deletion("Docs/gone.py"), move("Docs", "docs"))
		assert.Equal(t, []string{"both_edited docs/a.py", "edit_delete docs/gone.py"}, reasons(s.sync()))
		s.resolve(checkout.Theirs)
		assert.Empty(t, s.submit().Landings)
		assert.Equal(t, files{"docs/a.py": "theirs\n"}, s.disk())
	})

	t.Run("a respelling survives a kill", func(t *testing.T) {
		for _, halfway := range []bool{false, true} {
			s := server.project(t, files{"Docs/a.md": "1\n"}).foldingCheckout()
			s.write(files{"Docs/a.md": "2\n"})
			s.change(move("Docs", "docs"))
			require.True(t, s.killedAt(at(feedback.StageRespelling), func() { s.sync() }))
			if halfway {
				s.move("Docs", ".bothy/respelling-"+state.PathKey("docs"))
			}
			assert.Equal(t, []string{"modify docs/a.md"}, s.status())
		}
	})

	t.Run("a path may be typed in any spelling", func(t *testing.T) {
		s := server.project(t, files{"Notes.md": "1\n", composed + "/a.md": "1\n", "plan.md": "plan\n"}).foldingCheckout()
		s.write(files{"Notes.md": "2\n", composed + "/a.md": "2\n", "Reports/mine.md": "1\n", "unsent.md": "1\n"})
		s.respell("plan.md", "Plan.md")
		s.put(files{"reports/theirs.md": "1\n"})
		s.submit("NOTES.md", decomposed, "plan.md", "Reports")
		assert.Equal(t, files{"Notes.md": "2\n", composed + "/a.md": "2\n", "Plan.md": "plan\n", "reports/mine.md": "1\n", "reports/theirs.md": "1\n"}, s.head())
	})

	t.Run("no respelling exposes an ignored file", func(t *testing.T) {
		s := server.project(t, files{".gitignore": "/App/keys.txt\n" + composed + "/\nlocal.ini\n", "App/a.md": "a\n"}).foldingCheckout()
		s.write(files{"App/keys.txt": "secret\n", decomposed + "/x.md": "secret\n", "local.ini": "secret\n"})
		s.change(move("App", "app"), put("LOCAL.ini", "theirs\n"))
		s.sync()
		s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Copy})
		assert.NotContains(t, fmt.Sprint(s.head()), "secret")
	})
}

func TestNamesThatDifferAreDifferentFilesElsewhere(t *testing.T) {
	t.Parallel()
	s := newServer(t).project(t, files{composed + ".md": "1\n"}).checkout()
	if _, err := os.Stat(s.abs(decomposed + ".md")); err == nil {
		t.Skip("this filesystem ignores normal form")
	}
	s.write(files{decomposed + ".md": "2\n"})
	assert.Equal(t, []string{"add " + decomposed + ".md"}, s.status())
}
