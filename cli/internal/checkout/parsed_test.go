package checkout_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/tests/harness"
)

func (s *sandbox) syncParsed() checkout.Report {
	return s.run(func(c *checkout.Checkout) error {
		return c.Sync(s.t.Context(), checkout.SyncOptions{WaitParsed: harness.Patience})
	})
}

func TestParsedText(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	const text = "_parsed/q3/page.html.txt"
	edited := func(t *testing.T) (s *sandbox, before files) {
		s = server.project(t, files{"q3/page.html": "<p>Sales rose 4%</p>"}).checkout()
		s.syncParsed()
		before = s.disk("_parsed")
		info, err := os.Stat(s.abs(text))
		require.NoError(t, err)
		require.Zero(t, info.Mode()&0o222)
		require.NoError(t, os.Chmod(s.abs(text), 0o644))
		s.write(files{text: strings.Replace(before[text], "4%", "9%", 1)})
		return s, before
	}
	leftOutOfStatus := func(s *sandbox) []string {
		return leftOut(s.run(func(c *checkout.Checkout) error { _, err := c.Status(nil); return err }))
	}

	for way, command := range map[string]func(*sandbox) checkout.Report{"sync": (*sandbox).sync, "submit": func(s *sandbox) checkout.Report { return s.submit() }} {
		t.Run("an edit is reported, and a "+way+" puts the text back", func(t *testing.T) {
			s, before := edited(t)
			s.write(files{"_parsed/notes.md": "mine\n"})
			want := []string{"generated _parsed/notes.md", "generated " + text}
			assert.Equal(t, want, leftOutOfStatus(s))
			report := command(s)
			assert.Equal(t, want, leftOut(report))
			assert.Equal(t, before, s.disk("_parsed"))
			require.Len(t, report.Backups, 2)
			assert.Contains(t, s.read(report.Backups[1].As), "9%")
			assert.Empty(t, leftOutOfStatus(s))
		})
	}

	t.Run("so is one that an earlier release left", func(t *testing.T) {
		s, before := edited(t)
		s.remove(".bothy/parsed")
		assert.Len(t, s.sync().Backups, 1)
		assert.Equal(t, before, s.disk("_parsed"))
		assert.Empty(t, leftOutOfStatus(s))
	})

	t.Run("an outage makes no text seem edited", func(t *testing.T) {
		s, before := edited(t)
		s.sync()
		s.remove(".bothy/parsed")
		s.network = func(request *http.Request) (*http.Response, error) {
			if strings.HasSuffix(request.URL.Path, "/texts") {
				return nil, io.ErrUnexpectedEOF
			}
			return http.DefaultTransport.RoundTrip(request)
		}
		report, err := s.try(func(c *checkout.Checkout) error { return c.Sync(t.Context(), checkout.SyncOptions{}) })
		require.NoError(t, err)
		require.Len(t, report.Warnings, 1)
		s.network = nil
		assert.Empty(t, leftOutOfStatus(s))
		assert.Empty(t, s.sync().Backups)
		assert.Equal(t, before, s.disk("_parsed"))
	})

	t.Run("an edited manifest leaves no outdated text", func(t *testing.T) {
		s, _ := edited(t)
		s.put(files{"gone.html": "<p>Old</p>"})
		s.syncParsed()
		s.remove("_parsed/manifest.json")
		s.write(files{"_parsed/manifest.json": "{}"})
		s.change(put("q3/page.html", "<p>Sales rose 5%</p>"), deletion("gone.html"))
		s.syncParsed()
		assert.Contains(t, s.read(text), "5%")
		assert.NoFileExists(t, s.abs("_parsed/gone.html.txt"))
	})

	t.Run("the longest names get their text, and so do the others", func(t *testing.T) {
		long := strings.Repeat("é", 124)
		documents := files{long + "aa.html": "<p>First</p>", long + "ab.html": "<p>Second</p>", "é.html": "<p>Third</p>"}
		s := server.project(t, documents).checkout()
		assert.Equal(t, 3, s.syncParsed().Documents.Ready)
		for path, page := range documents {
			assert.Contains(t, s.read(pathrule.TextPath(path)), strings.Trim(page, "</p>"))
			assert.Contains(t, s.read("_parsed/manifest.json"), pathrule.TextPath(path))
		}
	})
}
