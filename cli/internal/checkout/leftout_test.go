package checkout_test

import (
	"database/sql"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// submitAsWatch makes the submit that a watch makes.
func (s *sandbox) submitAsWatch() checkout.Report {
	s.t.Helper()
	return s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Skip})
}

func (s *sandbox) open(path string, flags int) *os.File {
	file, err := os.OpenFile(s.abs(path), os.O_WRONLY|os.O_CREATE|flags, 0o666)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { file.Close() })
	return file
}

func (s *sandbox) writeTo(file *os.File, text string) {
	_, err := file.WriteString(text)
	require.NoError(s.t, err)
}

func TestOnePathDoesNotBlockTheOthers(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("a link that leaves the repository", func(t *testing.T) {
		for _, onConflict := range []checkout.OnConflict{checkout.Stop, checkout.Copy, checkout.Skip} {
			s := server.project(t, files{"data/a.csv": "1\n"}).checkout()
			s.write(files{"venv/bin/activate": "#\n", "a.md": "work\n"})
			require.NoError(t, os.Symlink("/usr/bin/python3", s.abs("venv/bin/python")))
			s.remove("data")
			require.NoError(t, os.Symlink("/mnt/data", s.abs("data")))
			assert.Equal(t, []string{"link data", "link venv/bin/python"}, leftOut(s.submitWith(checkout.SubmitOptions{OnConflict: onConflict})))
			assert.Equal(t, files{"venv/bin/activate": "#\n", "a.md": "work\n", "data/a.csv": "1\n"}, s.head())

			s.write(files{"venv/b.md": "more\n"})
			_, err := s.try(func(c *checkout.Checkout) error {
				return c.Submit(t.Context(), checkout.SubmitOptions{Paths: []string{"venv/b.md", "venv/bin/python"}, OnConflict: onConflict})
			})
			assert.ErrorContains(t, err, "leaves the repository")
		}
	})

	t.Run("a file that the server refuses, when nobody is there to fix it", func(t *testing.T) {
		for _, onConflict := range []checkout.OnConflict{checkout.Copy, checkout.Skip} {
			s := server.project(t, files{"old.md": essay, "plan.md": "1\n"}).checkout()
			s.contract(models.ContractPatch{MaxFileBytes: new(int64(10_000))})
			s.remove("old.md")
			mine := files{`back\slash.md`: essay + "Renamed.\n", "big.bin": string(make([]byte, 10_001)), "a.md": "work\n", "plan.md": "2\n"}
			s.write(mine)
			_, err := s.trySubmit()
			require.True(t, bothy.HasCode(err, bothy.CodeContractViolation), "%v", err)

			report, err := s.try(func(c *checkout.Checkout) error {
				return c.Submit(t.Context(), checkout.SubmitOptions{OnConflict: onConflict})
			})
			assert.Equal(t, onConflict == checkout.Copy, bothy.HasCode(err, bothy.CodeContractViolation), "%v", err)
			assert.Equal(t, []string{`refused back\slash.md`, "refused big.bin"}, leftOut(report))
			assert.Equal(t, files{"old.md": essay, "a.md": "work\n", "plan.md": "2\n"}, s.head())
			assert.Equal(t, mine, s.disk())
		}
	})
}

func TestAWatchWaitsForFilesThatAreBeingWritten(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("an open file, unless it has only gained lines", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux says which files are open")
		}
		s := server.project(t, files{"report.md": "old\n", "run.log": "start\n"}).checkout()
		report, result, log := s.open("report.md", os.O_TRUNC), s.open("result.csv", 0), s.open("run.log", os.O_APPEND)
		s.writeTo(log, "one\n")
		s.write(files{"__init__.py": ""})
		assert.Equal(t, []string{"open report.md", "open result.csv"}, leftOut(s.submitAsWatch()))
		s.writeTo(report, "The first half.\n")
		s.writeTo(result, "a,b\n1,")
		s.submitAsWatch()
		assert.Equal(t, files{"report.md": "old\n", "run.log": "start\none\n", "__init__.py": ""}, s.head())
		report.Close()
		result.Close()
		s.submitAsWatch()
		assert.Equal(t, s.disk(), s.head())
	})

	t.Run("an empty file, where the system cannot tell", func(t *testing.T) {
		s := server.project(t, files{"report.md": "old\n"}).checkout()
		s.noLeases = true
		report := s.open("report.md", os.O_TRUNC)
		assert.Equal(t, []string{"empty report.md"}, leftOut(s.submitAsWatch()))
		assert.Equal(t, files{"report.md": "old\n"}, s.head())
		s.writeTo(report, "new\n")
		s.submitAsWatch()
		assert.Equal(t, files{"report.md": "new\n"}, s.head())
	})

	t.Run("a database in use", func(t *testing.T) {
		s := server.project(t, nil).checkout()
		s.noLeases = true
		database, err := sql.Open("sqlite", s.abs("app.db"))
		require.NoError(t, err)
		_, err = database.ExecContext(t.Context(), "PRAGMA journal_mode=WAL; CREATE TABLE t(a); INSERT INTO t VALUES (1)")
		require.NoError(t, err)
		others := files{"travel": "Notes.\n", "travel-journal": "Day one.\n"}
		s.write(others)
		assert.Equal(t, []string{"database app.db", "database app.db-shm", "database app.db-wal"}, leftOut(s.submitAsWatch()))
		assert.Equal(t, others, s.head())
		require.NoError(t, database.Close())
		s.submitAsWatch()
		assert.Len(t, s.head(), 3)
		assert.Equal(t, s.disk(), s.head())
	})
}

func TestAUTF16GitignoreIsObeyedHereAndRefusedByItsName(t *testing.T) {
	t.Parallel()
	s := newServer(t).project(t, nil).checkout()
	s.write(files{"d/.gitignore": "\xff\xfek\x00e\x00y\x00\r\x00\n\x00", "d/key": "private\n", "a.md": "work\n"})
	_, err := s.trySubmit()
	assert.ErrorContains(t, err, `"d/.gitignore" is UTF-16`)
	assert.Equal(t, []string{"ignored d/key", "refused d/.gitignore"}, leftOut(s.submitAsWatch()))
	assert.Equal(t, files{"a.md": "work\n"}, s.head())
}
