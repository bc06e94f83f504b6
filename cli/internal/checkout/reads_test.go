package checkout_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
)

func (s *sandbox) tryWith(options checkout.SubmitOptions) error {
	_, err := s.try(func(c *checkout.Checkout) error { return c.Submit(s.t.Context(), options) })
	return err
}

func reading(paths ...string) checkout.SubmitOptions { return checkout.SubmitOptions{Reads: paths} }

// changedReads submits, and returns the paths whose change stopped that.
func (s *sandbox) changedReads(options checkout.SubmitOptions) (paths []string) {
	s.t.Helper()
	var stale *checkout.ReadsChangedError
	require.ErrorAs(s.t, s.tryWith(options), &stale)
	for _, conflict := range stale.Conflicts {
		paths = append(paths, conflict.Path)
	}
	return paths
}

func TestReads(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	start := func(t *testing.T) (*project, *sandbox) {
		p := server.project(t, files{"data/q3.csv": "1\n", "other.md": "1\n", "todo/7.md": "Task\n"})
		return p, p.checkout()
	}

	for name, between := range map[string]func(s *sandbox){
		"nothing":          func(*sandbox) {},
		"a sync":           func(s *sandbox) { s.sync() },
		"two syncs":        func(s *sandbox) { s.sync(); s.put(files{"other.md": "3\n"}); s.sync(); s.rewriteState() },
		"a partial submit": func(s *sandbox) { s.write(files{"aside.md": "1\n"}); s.submit("aside.md") },
		"a kill after the request was saved": func(s *sandbox) {
			require.True(s.t, s.killedAt(at(feedback.StageSaved), func() { s.submitWith(reading("data")) }))
		},
		"a kill after the fetch": func(s *sandbox) {
			require.True(s.t, s.killedAt(at(feedback.StageFetched), func() { s.submitWith(reading("data")) }))
		},
		"a kill after the merge": func(s *sandbox) {
			require.True(s.t, s.killedAt(at(feedback.StageRecorded), func() { s.submitWith(reading("data")) }))
		},
	} {
		t.Run("a change is a conflict once, after "+name, func(t *testing.T) {
			for _, reject := range []bool{false, true} {
				p, s := start(t)
				s.write(files{"sum.md": "1\n"})
				p.put(files{"data/q3.csv": "2\n"})
				between(s)
				options := checkout.SubmitOptions{Reads: []string{"data"}, Reject: reject}
				assert.Equal(t, []string{"data/q3.csv"}, s.changedReads(options))
				assert.NotContains(t, p.head(), "sum.md")
				assert.Equal(t, "2\n", s.read("data/q3.csv"))
				s.write(files{"sum.md": "2\n"})
				s.submitWith(options)
				assert.Equal(t, "2\n", p.head()["sum.md"])
			}
		})
	}

	t.Run("other changes, and those from before the work, are none", func(t *testing.T) {
		p, s := start(t)
		p.put(files{"data/q3.csv": "2\n"})
		s.sync()
		s.write(files{"sum.md": "2\n"})
		p.put(files{"other.md": "2\n"})
		s.submitWith(checkout.SubmitOptions{Reads: []string{"data/q3.csv"}, Reject: true})
		assert.Contains(t, p.head(), "sum.md")
	})

	t.Run("a change between a local merge and its resend", func(t *testing.T) {
		p, s := start(t)
		s.write(files{"sum.md": "1\n"})
		p.put(files{"other.md": "2\n"})
		submits := 0
		s.network = func(request *http.Request) (*http.Response, error) {
			if strings.HasSuffix(request.URL.Path, "/submit") {
				if submits++; submits == 2 {
					p.put(files{"data/new.csv": "1\n"})
				}
			}
			return http.DefaultTransport.RoundTrip(request)
		}
		assert.Equal(t, []string{"data/new.csv"}, s.changedReads(checkout.SubmitOptions{Reads: []string{"data"}, Reject: true}))
	})

	t.Run("the version at which they were read decides, if it is given", func(t *testing.T) {
		p, s := start(t)
		read := p.version()
		p.put(files{"data/q3.csv": "2\n"})
		s.sync()
		s.write(files{"sum.md": "1\n"})
		assert.Equal(t, []string{"data/q3.csv"}, s.changedReads(checkout.SubmitOptions{Reads: []string{"data/q3.csv"}, ReadAt: &read}))
		p.put(files{"data/q3.csv": "3\n"})
		s.sync()
		s.submitWith(checkout.SubmitOptions{Reads: []string{"data/q3.csv"}, ReadAt: new(p.version())})
		assert.Contains(t, p.head(), "sum.md")
	})

	t.Run("a plain submit keeps the reads of the one that was killed", func(t *testing.T) {
		p, s := start(t)
		s.write(files{"sum.md": "1\n"})
		require.True(t, s.killedAt(at(feedback.StageSaved), func() { s.submitWith(reading("data")) }))
		p.put(files{"data/q3.csv": "2\n"})
		assert.Equal(t, []string{"data/q3.csv"}, s.changedReads(checkout.SubmitOptions{}))
	})

	t.Run("with nothing to send, the reads are still checked", func(t *testing.T) {
		p, s := start(t)
		s.submitWith(reading("data"))
		p.put(files{"data/q3.csv": "2\n"})
		assert.Equal(t, []string{"data/q3.csv"}, s.changedReads(reading("data")))
	})

	t.Run("the same change by someone else loses, even once a sync has absorbed it", func(t *testing.T) {
		for _, syncs := range []int{0, 1, 2} {
			p, s := start(t)
			s.move("todo/7.md", "doing/7.md")
			s.write(files{"lock": "taken\n"})
			p.change(move("todo/7.md", "doing/7.md"))
			p.put(files{"lock": "taken\n"})
			for range syncs {
				s.sync()
			}
			assert.ElementsMatch(t, []string{"lock", "todo/7.md"}, s.changedReads(reading("todo/7.md", "lock")))
			assert.Empty(t, s.status())
			assert.Error(t, s.tryWith(reading("todo/7.md")), "trying again does not win")
		}
	})

	t.Run("a winner that is killed at any point still wins", func(t *testing.T) {
		for n, died := 0, true; died; n++ {
			p, s := start(t)
			s.move("todo/7.md", "doing/7.md")
			p.put(files{"other.md": "2\n"})
			if died = s.killedAt(atNth(n), func() { s.submitWith(reading("todo/7.md")) }); died {
				if n%2 == 1 {
					s.sync()
				}
				s.submitWith(reading("todo/7.md"))
			}
			assert.Contains(t, p.head(), "doing/7.md")
			assert.Error(t, s.tryWith(reading("todo/7.md")), "it wins once")
		}
	})

	t.Run("a path that would guard nothing is refused", func(t *testing.T) {
		p, s := start(t)
		s.write(files{"sum.md": "1\n", ".gitignore": "cache\n", "cache": "1\n"})
		for _, path := range []string{"data/q4.csv", "dat", "cache"} {
			assert.ErrorContains(t, s.tryWith(reading(path)), "not among this checkout's files", path)
		}
		assert.ErrorContains(t, p.checkout("todo").tryWith(reading("data")), "not among this checkout's files")
		p.put(files{"data/q4.csv": "1\n"})
		assert.Equal(t, []string{"data/q4.csv"}, s.changedReads(reading("data/q4.csv")), "it has been added since")
		assert.NotContains(t, p.head(), "sum.md")
	})

	t.Run("a document's text stands for the document", func(t *testing.T) {
		p := server.project(t, files{"page.html": "<p>One</p>"})
		s := p.checkout()
		s.write(files{"sum.md": "1\n"})
		p.put(files{"page.html": "<p>Two</p>"})
		assert.Equal(t, []string{"page.html"}, s.changedReads(reading("_parsed/page.html.txt")))
	})
}
