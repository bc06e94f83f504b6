package checkout_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func put(path, text string) models.Change { return bothy.Put(path, []byte(text)) }

// TestBothSidesChange plays each case through a sync, a merge on the server and a
// merge after a refusal, which must all come to the same.
func TestBothSidesChange(t *testing.T) {
	t.Parallel()
	writes := func(written files) func(*sandbox) { return func(s *sandbox) { s.write(written) } }
	cases := []struct {
		name   string
		start  files
		theirs []models.Change
		mine   func(*sandbox)
		// want is the head in the end, which for a conflict is after keeping mine.
		want     files
		conflict string
	}{
		{
			name: "different lines, with bytes kept", start: files{"a.py": "1\r\n2\r\n3\r\n\xff"}, theirs: []models.Change{put("a.py", "one\r\n2\r\n3\r\n\xff")},
			mine: writes(files{"a.py": "1\r\n2\r\n3\r\n\xfe"}), want: files{"a.py": "one\r\n2\r\n3\r\n\xfe"},
		},
		{
			name: "the same change", start: files{"a.py": "1\n", "b.bin": "\x001", "c": "c"}, theirs: []models.Change{put("a.py", "2\n"), put("b.bin", "\x002"), deletion("c")},
			mine: func(s *sandbox) { s.write(files{"a.py": "2\n", "b.bin": "\x002"}); s.remove("c") }, want: files{"a.py": "2\n", "b.bin": "\x002"},
		},
		{
			name: "mine already holds their change", start: files{"a.py": "1\n\n\n2\n"}, theirs: []models.Change{put("a.py", "one\n\n\n2\n")},
			mine: writes(files{"a.py": "one\n\n\ntwo\n"}), want: files{"a.py": "one\n\n\ntwo\n"},
		},
		{
			name: "my edit follows their move", start: files{"a.py": "1\n", "b.bin": "\x001"}, theirs: []models.Change{move("a.py", "x/a.py"), move("b.bin", "c.bin")},
			mine: writes(files{"a.py": "2\n", "b.bin": "\x002"}), want: files{"x/a.py": "2\n", "c.bin": "\x002"},
		},
		{
			name: "their edit follows my move", start: files{"a.py": "1\n"}, theirs: []models.Change{put("a.py", "2\n")},
			mine: func(s *sandbox) { s.move("a.py", "x/b.py") }, want: files{"x/b.py": "2\n"},
		},
		{
			name: "my edit follows their rename with edits", start: files{"a.md": essay}, theirs: []models.Change{deletion("a.md"), put("x/b.md", "Theirs.\n\n"+essay)},
			mine: writes(files{"a.md": essay + "\nMine.\n"}), want: files{"x/b.md": "Theirs.\n\n" + essay + "\nMine.\n"},
		},
		{
			name: "their edit follows my rename with edits", start: files{"a.md": essay}, theirs: []models.Change{put("a.md", "Theirs.\n\n"+essay)},
			mine: func(s *sandbox) { s.remove("a.md"); s.write(files{"x/b.md": essay + "\nMine.\n"}) }, want: files{"x/b.md": "Theirs.\n\n" + essay + "\nMine.\n"},
		},
		{
			name: "one rename, with edits on both sides", start: files{"a.md": essay}, theirs: []models.Change{deletion("a.md"), put("b.md", "Theirs.\n\n"+essay)},
			mine: func(s *sandbox) { s.remove("a.md"); s.write(files{"b.md": essay + "\nMine.\n"}) }, want: files{"b.md": "Theirs.\n\n" + essay + "\nMine.\n"},
		},
		{
			name: "a folder becomes a file, and a file a folder", start: files{"a/x": "1", "b": "2", "c/x": "3", "d": "4"},
			theirs: []models.Change{deletion("a/x"), put("a", "5"), deletion("b"), put("b/x", "6")},
			mine:   func(s *sandbox) { s.remove("c"); s.remove("d"); s.write(files{"c": "3", "d/x": "4"}) },
			want:   files{"a": "5", "b/x": "6", "c": "3", "d/x": "4"},
		},
		{
			name: "the same lines", start: files{"a.py": "1\n"}, theirs: []models.Change{put("a.py", "2\n")},
			mine: writes(files{"a.py": "3\n"}), want: files{"a.py": "3\n"}, conflict: "both_edited a.py",
		},
		{
			name: "valid JSON made invalid", start: files{"a.avsc": "[\n1,\n\n\n2\n]\n"}, theirs: []models.Change{put("a.avsc", "[\n1\n\n\n,2\n]\n")},
			mine: writes(files{"a.avsc": "[\n1,\n\n3,\n\n2\n]\n"}), want: files{"a.avsc": "[\n1,\n\n3,\n\n2\n]\n"}, conflict: "invalid_json a.avsc",
		},
		{
			name: "add against add", theirs: []models.Change{put("a.md", "2\n")},
			mine: writes(files{"a.md": "3\n"}), want: files{"a.md": "3\n"}, conflict: "both_added a.md",
		},
		{
			name: "edit against delete", start: files{"a.md": "1\n"}, theirs: []models.Change{deletion("a.md")},
			mine: writes(files{"a.md": "1\n2\n"}), want: files{"a.md": "1\n2\n"}, conflict: "edit_delete a.md",
		},
		{
			name: "delete against edit", start: files{"a.md": "1\n"}, theirs: []models.Change{put("a.md", "1\n2\n")},
			mine: func(s *sandbox) { s.remove("a.md") }, want: files{}, conflict: "edit_delete a.md",
		},
		{
			name: "file against folder", theirs: []models.Change{put("a/b", "2\n")},
			mine: writes(files{"a": "3\n"}), want: files{"a": "3\n"}, conflict: "file_folder a/b",
		},
		{
			name: "folder against file", theirs: []models.Change{put("a", "2\n")},
			mine: writes(files{"a/b": "3\n"}), want: files{"a/b": "3\n"}, conflict: "file_folder a",
		},
		{
			name: "two binaries", start: files{"a.bin": "\x001"}, theirs: []models.Change{put("a.bin", "\x002")},
			mine: writes(files{"a.bin": "\x003"}), want: files{"a.bin": "\x003"}, conflict: "binary a.bin",
		},
	}
	server := newServer(t)
	for _, c := range cases {
		for way, meet := range map[string]func(*sandbox) checkout.Report{
			"sync":   (*sandbox).sync,
			"replay": func(s *sandbox) checkout.Report { return s.submit() },
			"reject": func(s *sandbox) checkout.Report { return s.submitWith(checkout.SubmitOptions{Reject: true}) },
		} {
			t.Run(c.name+"/"+way, func(t *testing.T) {
				p := server.project(t, c.start)
				s := p.checkout()
				s.get()
				p.change(c.theirs...)
				c.mine(s)
				mine, theirs := s.disk(), p.head()
				report := meet(s)
				require.Empty(t, report.Held)
				if c.conflict == "" {
					require.Empty(t, report.Conflicts)
				} else {
					require.Equal(t, []string{c.conflict}, reasons(report))
					assert.Empty(t, s.submit().Landings)
					assert.Equal(t, theirs, p.head())
					checkSides(t, s, report.Conflicts[0], mine, theirs)
					keepMine := way != "reject"
					if !keepMine {
						backups := s.resolve(checkout.Theirs).Backups
						assert.ElementsMatch(t, slices.Collect(maps.Values(mine)), slices.Collect(maps.Values(s.disk(".bothy", "backups"))), backups)
						assert.Equal(t, theirs, s.disk())
						assert.Empty(t, s.status())
						return
					}
					s.run(func(c *checkout.Checkout) error { return c.Resolve(t.Context(), nil, checkout.Mine, true) })
				}
				s.submit()
				assert.Equal(t, c.want, p.head())
				assert.Equal(t, c.want, s.disk())
				assert.Empty(t, s.status())
				assert.Empty(t, s.disk(".bothy", "conflicts"))
			})
		}
	}
}

func checkSides(t *testing.T, s *sandbox, conflict checkout.Conflict, mine, theirs files) {
	t.Helper()
	require.NotNil(t, conflict.By)
	assert.Equal(t, "admin", conflict.By.User)
	if text, ok := mine[conflict.Path]; ok {
		assert.Equal(t, text, s.read(conflict.Mine.File))
	}
	if text, ok := theirs[conflict.Path]; assert.Equal(t, ok, conflict.Theirs.Exists) && ok {
		assert.Equal(t, text, s.read(conflict.Theirs.File))
	}
	if !conflict.Markers {
		assert.Equal(t, mine, s.disk())
	}
}

func TestBases(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("a file left out of a submit stays based on what was read", func(t *testing.T) {
		p := server.project(t, files{"sent.py": "1\n", "kept.py": "1\n"})
		s := p.checkout()
		p.put(files{"kept.py": "theirs\n"})
		s.write(files{"sent.py": "2\n", "kept.py": "mine\n"})
		report := s.submit("sent.py")
		assert.Empty(t, report.Conflicts)
		assert.Equal(t, []string{"kept.py"}, report.Held)
		assert.Equal(t, "mine\n", s.read("kept.py"))
		assert.Equal(t, []string{"both_edited kept.py"}, reasons(s.submit()))
		assert.Equal(t, "theirs\n", p.head()["kept.py"])
	})

	t.Run("a change that is undone before the checkout follows it is undone there too", func(t *testing.T) {
		p := server.project(t, files{"a.py": "1\n"})
		s := p.checkout()
		s.write(files{"a.py": "2\n"})
		p.put(files{"other.py": "so that there is something to follow\n"})
		s.atStage = func(stage feedback.Stage) {
			if stage == feedback.StageLanded {
				p.put(files{"a.py": "1\n"})
			}
		}
		s.submit()
		assert.Equal(t, "1\n", s.read("a.py"))
		assert.Empty(t, s.status())
	})

	t.Run("a change that arrives during a conflict waits for its end", func(t *testing.T) {
		p := server.project(t, files{"a.py": "1\n\n\nend\n"})
		s := p.checkout()
		p.put(files{"a.py": "2\n\n\nend\n"})
		s.write(files{"a.py": "3\n\n\nend\n"})
		s.sync()
		p.put(files{"a.py": "2\n\n\nlater\n"})
		require.Len(t, s.sync().Conflicts, 1)
		s.write(files{"a.py": "23\n\n\nend\n"})
		s.resolve(checkout.AsEdited, "a.py")
		s.submit()
		assert.Equal(t, "23\n\n\nlater\n", p.head()["a.py"])
	})

	t.Run("modes and links travel, and merge with edits", func(t *testing.T) {
		p := server.project(t, files{"mine.sh": "1\n", "theirs.sh": "1\n", "moved.sh": "2\n"})
		a, b := p.checkout(), p.checkout()
		a.move("moved.sh", "run.sh")
		for _, path := range []string{"theirs.sh", "run.sh"} {
			require.NoError(t, os.Chmod(a.abs(path), 0o755))
		}
		require.NoError(t, os.Symlink("mine.sh", a.abs("link")))
		a.write(files{"mine.sh": "a\n"})
		a.submit()
		require.NoError(t, os.Chmod(b.abs("mine.sh"), 0o755))
		b.write(files{"theirs.sh": "b\n"})
		require.Empty(t, b.submit().Conflicts)
		a.sync()
		for _, s := range []*sandbox{a, b} {
			assert.Equal(t, files{"mine.sh": "a\n", "theirs.sh": "b\n", "run.sh": "2\n"}, s.disk())
			assert.Equal(t, "a\n", s.read("link"))
			for path := range s.disk() {
				info, err := os.Stat(s.abs(path))
				require.NoError(t, err)
				assert.NotZero(t, info.Mode()&0o100, path)
			}
			assert.Empty(t, s.status())
		}
	})

	t.Run("nothing is written through a link", func(t *testing.T) {
		p := server.project(t, files{"docs/old.md": "1\n"})
		s, outside := p.checkout(), p.folder()
		outside.write(files{"old.md": "1\n"})
		s.remove("docs")
		require.NoError(t, os.Symlink(outside.root, s.abs("docs")))
		p.put(files{"docs/old.md": "2\n", "docs/new.md": "2\n"})
		assert.Equal(t, []string{"file_folder docs/new.md", "file_folder docs/old.md"}, reasons(s.sync()))
		s.resolve(checkout.Theirs)
		assert.Equal(t, p.head(), s.disk())
		assert.Equal(t, files{"old.md": "1\n"}, outside.disk())
	})
}

func TestMakingRoomForTheirFilesDeletesNone(t *testing.T) {
	t.Parallel()
	p := newServer(t).project(t, nil)
	s := p.checkout()
	s.write(files{"data": "mine\n", "notes.md": "mine\n"})
	p.put(files{"data/a.md": "a\n", "data/b.md": "b\n", "notes.md": "theirs\n"})
	require.Len(t, s.sync().Conflicts, 3)
	_, err := s.try(func(c *checkout.Checkout) error {
		return c.Resolve(t.Context(), []string{"data"}, checkout.Mine, false)
	})
	require.ErrorContains(t, err, "would delete their data/a.md")

	s.move("data", "data.txt")
	s.remove("notes.md")
	s.resolve(checkout.AsEdited, "data", "notes.md")
	s.submit()
	assert.Equal(t, files{"data.txt": "mine\n", "data/a.md": "a\n", "data/b.md": "b\n", "notes.md": "theirs\n"}, p.head())
	assert.Equal(t, p.head(), s.disk())
}
