package checkout_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/gen/models"
)

const record = "batch ok\n"

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// waysToSubmit are the three places where a submit can meet another writer's change.
func waysToSubmit() map[string]func(*sandbox) checkout.Report {
	return map[string]func(*sandbox) checkout.Report{
		"replay": func(s *sandbox) checkout.Report { return s.submit() },
		"reject": func(s *sandbox) checkout.Report { return s.submitWith(checkout.SubmitOptions{Reject: true}) },
		"sync":   func(s *sandbox) checkout.Report { s.sync(); return s.submit() },
	}
}

func TestEightForksAppendEightRecords(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for way, submit := range waysToSubmit() {
		t.Run(way, func(t *testing.T) {
			origin := server.project(t, files{"a.log": "start\n", "same.log": record, "empty.log": "", "a.jsonl": "{}\n"}).checkout()
			var last *sandbox
			for range 8 {
				last = origin.fork(copyFile)
				for _, path := range []string{"a.log", "same.log", "empty.log", "new.log"} {
					last.append(path, record)
				}
				last.append("a.jsonl", "{}\n")
				require.Empty(t, submit(last).Conflicts)
			}
			eight := strings.Repeat(record, 8)
			assert.Equal(t, files{"a.log": "start\n" + eight, "same.log": record + eight, "empty.log": eight, "new.log": eight, "a.jsonl": strings.Repeat("{}\n", 9)}, origin.head())
			assert.Equal(t, origin.head(), last.disk())
		})
	}
}

func TestEqualRecords(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	one, two := files{"a.log": "start\n" + record}, files{"a.log": "start\n" + record + record}
	appended := func(t *testing.T) *sandbox {
		s := server.project(t, files{"a.log": "start\n"}).checkout()
		s.append("a.log", record)
		return s
	}

	t.Run("forks that resend one request make one", func(t *testing.T) {
		for _, stage := range []feedback.Stage{feedback.StageSaved, feedback.StageSent, feedback.StageLanded} {
			s := appended(t)
			require.True(t, s.killedAt(at(stage), func() { s.submit() }))
			for range 3 {
				s.fork(copyFile).submit()
			}
			assert.Equal(t, one, s.head(), stage)
		}
	})

	t.Run("a resend that the server no longer recognises makes one", func(t *testing.T) {
		s := appended(t)
		require.True(t, s.killedAt(at(feedback.StageSent), func() { s.submitWith(checkout.SubmitOptions{Message: "Batch"}) }))
		s.token = s.newWriter("zoe")
		assert.Empty(t, s.submit().Conflicts)
		assert.Equal(t, one, s.head())
	})

	t.Run("a request that never arrived is not taken for another writer's", func(t *testing.T) {
		for i, other := range []string{"", "", "mira", "noor"} {
			s := appended(t)
			twin := s.fork(copyFile)
			if other != "" {
				twin.token = s.newWriter(other)
			}
			options := checkout.SubmitOptions{Message: "Batch", Reject: i%2 == 1}
			require.True(t, s.killedAt(at(feedback.StageSaved), func() { s.submitWith(options) }))
			twin.submitWith(options)
			s.submitWith(options)
			assert.Equal(t, two, s.head(), "case %d", i)
		}
	})

	t.Run("wherever a sync is killed", func(t *testing.T) {
		for n, died := 0, true; died; n++ {
			s := appended(t)
			s.put(one)
			died = s.killedAt(atNth(n), func() { s.sync() })
			assert.Equal(t, []string{"modify a.log"}, s.status(), "stage %d", n)
			s.submit()
			assert.Equal(t, two, s.head(), "stage %d", n)
		}
	})

	t.Run("in a log that is open for writing", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux says which files are")
		}
		s := appended(t)
		log, err := os.OpenFile(s.abs("a.log"), os.O_WRONLY|os.O_APPEND, 0)
		require.NoError(t, err)
		s.put(one)
		require.Equal(t, []string{"a.log"}, s.sync().Held)
		s.submit()
		require.NoError(t, log.Close())
		s.sync()
		assert.Equal(t, two, s.head())
		assert.Equal(t, two, s.disk())
	})

	t.Run("a log that was in the folder before the checkout is that log", func(t *testing.T) {
		s := server.project(t, one).folder()
		s.write(one)
		assert.Empty(t, s.create().Conflicts)
		assert.Empty(t, s.status())
	})

	t.Run("a discard that is killed doubles nothing", func(t *testing.T) {
		s := appended(t)
		require.True(t, s.killedAt(at(feedback.StageBaseCleared), func() {
			s.run(func(c *checkout.Checkout) error { return c.Discard(t.Context(), nil) })
		}))
		s.put(files{"a.log": "start\ntheirs\n"})
		s.submit()
		assert.Equal(t, 1, strings.Count(s.head()["a.log"], "start"))
	})

	t.Run("a log that I ignore is not merged into theirs, and so not sent", func(t *testing.T) {
		s := server.project(t, files{".gitignore": "*.log\n"}).checkout()
		s.append("a.log", "private\n")
		s.put(one)
		assert.Equal(t, []string{"both_added a.log"}, reasons(s.sync()))
		s.submitWith(checkout.SubmitOptions{OnConflict: checkout.Copy})
		assert.Equal(t, one, s.head())
	})

	t.Run("outside a partial checkout they are a conflict", func(t *testing.T) {
		s := server.project(t, files{"a.log": record, "docs/a.md": "a\n"}).checkout("docs")
		s.append("a.log", record)
		assert.Equal(t, []string{"exists a.log"}, reasons(s.submit()))
	})

	t.Run("two checkouts that bring back one lost log bring it once", func(t *testing.T) {
		s := server.project(t, one).checkout()
		s.project = server.project(t, nil)
		s.alter(func(_ *worktree.Tree, store *state.Store) { store.Project = s.name })
		s.run(func(c *checkout.Checkout) error { return c.Sync(t.Context(), checkout.SyncOptions{Reattach: true}) })
		s.fork(copyFile).submit()
		assert.Empty(t, s.submit().Conflicts)
		assert.Equal(t, one, s.head())
	})
}

// newWriter makes a user who may write to the project, and returns their token.
func (p *project) newWriter(name string) string {
	user := p.server.Admin().CreateUser(name)
	p.server.Admin().SetMember(p.name, name, models.RoleWriter)
	return user.Token
}

func TestTwoWritersCreateTheDaysLog(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	const path, entry = "log/2026-03-01.md", "# Sunday\n\n- %s\n"
	for way, submit := range waysToSubmit() {
		t.Run(way, func(t *testing.T) {
			s := server.project(t, nil).checkout()
			s.put(files{path: fmt.Sprintf(entry, "Rang the harbour office")})
			s.write(files{path: fmt.Sprintf(entry, "Paid two invoices")})
			require.Empty(t, submit(s).Conflicts)
			assert.Equal(t, files{path: "# Sunday\n\n- Rang the harbour office\n- Paid two invoices\n"}, s.head())
		})
	}
}
