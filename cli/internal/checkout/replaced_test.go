package checkout_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

func TestWritesToAReplacedFileAreNotLost(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	opened := func(t *testing.T, path, text string, flags int) (*sandbox, *os.File) {
		s := server.project(t, files{path: text}).checkout()
		s.noLeases = true
		return s, s.open(path, flags)
	}

	t.Run("a log gets each line once", func(t *testing.T) {
		s, log := opened(t, "run.log", "start\n", os.O_APPEND)
		s.writeTo(log, "one\n")
		s.put(files{"run.log": "start\ntheirs\n"})
		s.sync()
		for _, line := range []string{"two\n", "two\n", "three\n"} {
			s.writeTo(log, line)
			s.rewriteState()
			assert.Equal(t, []string{"modify run.log"}, s.status())
			s.put(files{"run.log": s.head()["run.log"] + "more\n"})
			s.submit()
		}
		assert.ElementsMatch(t, strings.Fields("start theirs one two two three more more more"), strings.Fields(s.head()["run.log"]))
		assert.Equal(t, s.head(), s.disk())
	})

	t.Run("wherever a command is killed", func(t *testing.T) {
		for n, died := 0, true; died; n++ {
			s, log := opened(t, "run.log", "start\n", os.O_APPEND)
			s.put(files{"run.log": "start\ntheirs\n"})
			died = s.killedAt(atNth(n), func() { s.sync(); s.writeTo(log, "one\n"); s.status() })
			s.sync()
			s.writeTo(log, "two\n")
			s.submit()
			written := s.head()["run.log"]
			info, err := log.Stat()
			require.NoError(t, err)
			if info.Size() == int64(len("start\none\ntwo\n")) {
				require.Equal(t, "start\ntheirs\none\ntwo\n", written, "stage %d", n)
			} else {
				require.Equal(t, "start\ntheirs\ntwo\n", written, "stage %d", n)
			}
		}
	})

	t.Run("a change that cannot be merged is a conflict", func(t *testing.T) {
		s, file := opened(t, "a.py", "x = 1\n", 0)
		s.put(files{"a.py": "x = 2\n"})
		s.sync()
		s.writeTo(file, "x = 3\n")
		report := s.submit()
		require.Equal(t, []string{"edited_meanwhile a.py"}, reasons(report))
		assert.Equal(t, "x = 3\n", s.read(report.Conflicts[0].Mine.File))
		assert.Equal(t, []string{"both_edited a.py"}, reasons(s.resolve(checkout.Mine, "a.py")))
	})

	t.Run("so is a write to a file that they deleted", func(t *testing.T) {
		s, log := opened(t, "run.log", "start\n", os.O_APPEND)
		s.change(deletion("run.log"))
		s.sync()
		s.writeTo(log, "one\n")
		s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Copy})
		assert.Equal(t, files{"conflicts/admin/run.log": "start\none\n"}, s.head())
	})

	t.Run("a write during a conflict comes in when that ends", func(t *testing.T) {
		s, file := opened(t, "a.py", "x = 1\n\n\nend\n", 0)
		s.writeTo(file, "x = 3\n\n\nend\n")
		s.put(files{"a.py": "x = 2\n\n\nend\n"})
		require.Len(t, s.sync().Conflicts, 1)
		s.writeTo(file, "later\n")
		s.resolve(checkout.Theirs)
		assert.Equal(t, "x = 2\n\n\nend\nlater\n", s.read("a.py"))
	})

	t.Run("a file that stays unchanged goes after a week", func(t *testing.T) {
		s, _ := opened(t, "a.md", "old\n", 0)
		s.put(files{"a.md": "new\n"})
		s.sync()
		for _, left := range []int{1, 0} {
			s.alter(func(_ *worktree.Tree, store *state.Store) {
				store.Edit("a.md").Replaced[0].Time -= int64((4 * 24 * time.Hour).Seconds())
			})
			assert.Empty(t, s.status())
			assert.Len(t, s.disk(".bothy", "replaced"), left)
		}
	})
}

func TestAFileKeepsItsPermissions(t *testing.T) {
	t.Parallel()
	old := files{"plain.md": "1\n", "merged.log": "1\n", "clash.py": "1\n", "discarded.md": "1\n", "moved.md": "moved\n", "big.bin": "\x001", "run.sh": "1\n"}
	s := newServer(t).project(t, old).checkout()
	for path := range old {
		require.NoError(t, os.Chmod(s.abs(path), 0o600))
	}
	s.get("big.bin")
	s.write(files{"merged.log": "1\nmine\n", "clash.py": "mine\n", "discarded.md": "mine\n"})
	script := put("run.sh", "2\n")
	script.Mode = "executable"
	s.change(put("plain.md", "2\n"), put("merged.log", "1\n2\n"), put("clash.py", "2\n"), put("big.bin", "\x002"), move("moved.md", "to.md"), script)
	check := func() {
		t.Helper()
		for _, found := range []files{s.disk(), s.disk(".bothy", "conflicts"), s.disk(".bothy", "backups")} {
			for path := range found {
				info, err := os.Stat(s.abs(path))
				require.NoError(t, err)
				assert.Equal(t, map[bool]fs.FileMode{false: 0o600, true: 0o700}[path == "run.sh"], info.Mode(), path)
			}
		}
	}
	require.Len(t, s.sync().Conflicts, 1)
	check()
	s.resolve(checkout.WholeTheirs)
	s.run(func(c *checkout.Checkout) error { return c.Discard(t.Context(), []string{"discarded.md"}) })
	check()
	assert.Equal(t, []string{"modify merged.log"}, s.status())
}
