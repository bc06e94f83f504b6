package checkout_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func TestAKillAtEveryStageOfASubmit(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for n, died := 0, true; died; n++ {
		p := server.project(t, files{"log.md": "start\n", "unsent.md": "start\n", "theirs.md": "old\n", "gone.md": "gone\n", "from.md": "moved\n", "big.bin": "\x00old"})
		s := p.checkout()
		s.get("big.bin")
		p.put(files{"log.md": "start\ntheirs\n", "unsent.md": "start\ntheirs\n", "theirs.md": "new\n", "new/file.md": "new\n", "big.bin": "\x00new"})
		p.change(deletion("gone.md"), move("from.md", "to.md"))
		s.write(files{"log.md": "start\nmine\n", "unsent.md": "start\nmine\n", "own.bin": "\x00own", "from.md": "moved\nmine\n"})
		before := p.version()

		died = s.killedAt(atNth(n), func() { s.submit("log.md", "own.bin") })
		require.True(t, died || n > 0, "the submit reached no stage")
		for _, line := range s.status() {
			require.Regexp(t, `^(add own.bin|modify (log|unsent|from|to).md)$`, line, "stage %d", n)
		}
		s.submit("log.md", "own.bin")
		require.Equal(t, before+1, p.version(), "stage %d", n)
		s.sync()
		s.submit()

		want := files{
			"log.md": "start\ntheirs\nmine\n", "unsent.md": "start\ntheirs\nmine\n", "theirs.md": "new\n",
			"new/file.md": "new\n", "to.md": "moved\nmine\n", "big.bin": "\x00new", "own.bin": "\x00own",
		}
		require.Equal(t, want, p.head(), "stage %d", n)
		require.Equal(t, want, s.disk(), "stage %d", n)
		require.NoDirExists(t, s.abs(".bothy/tmp"))
	}
}

func TestInterruptions(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("a half-written checkout deletes nothing", func(t *testing.T) {
		want := files{"whole.md": "whole\n", "half.md": "half written\n", "empty.md": "opened\n", "missing.md": "missing\n"}
		p := server.project(t, want)
		s := p.folder()
		require.True(t, s.killedAt(at(feedback.StageCreated), func() { s.create() }))
		s.remove("missing.md")
		s.write(files{"half.md": "half", "empty.md": "", "mine.md": "mine\n"})
		assert.Equal(t, []string{"add mine.md"}, s.status())
		assert.Equal(t, []string{"half"}, slices.Collect(maps.Values(s.disk(".bothy", "backups"))))
		s.submit()
		want["mine.md"] = "mine\n"
		assert.Equal(t, want, p.head())
		assert.Equal(t, want, s.disk())
	})

	t.Run("a snapshot that breaks off changes nothing", func(t *testing.T) {
		p := server.project(t, files{"a.md": "old\n"})
		s := p.checkout()
		p.put(files{"a.md": "new\n", "b.md": "new\n"})
		s.network = func(request *http.Request) (*http.Response, error) {
			reply, err := http.DefaultTransport.RoundTrip(request)
			if err == nil {
				reply.Body = http.MaxBytesReader(nil, reply.Body, 150)
			}
			return reply, err
		}
		_, err := s.try(func(c *checkout.Checkout) error { return c.Sync(t.Context(), checkout.SyncOptions{}) })
		require.Error(t, err)
		assert.Equal(t, files{"a.md": "old\n"}, s.disk())
		s.network = nil
		s.sync()
		assert.Equal(t, p.head(), s.disk())
	})

	t.Run("a lost reply is resent once the server is back, under later edits", func(t *testing.T) {
		p := server.project(t, files{"log.md": "start\n"})
		s := p.checkout()
		s.append("log.md", "first\n")
		s.network = func(request *http.Request) (*http.Response, error) {
			if reply, err := http.DefaultTransport.RoundTrip(request); err == nil {
				reply.Body.Close()
			}
			return nil, syscall.ECONNRESET
		}
		for range 2 {
			_, err := s.trySubmit()
			_, unknown := errors.AsType[*bothy.OutcomeUnknownError](err)
			require.True(t, unknown, "%v", err)
		}
		p.put(files{"log.md": "start\nfirst\ntheirs\n"})
		s.append("log.md", "second\n")
		s.network = nil
		report := s.submit()
		require.Len(t, report.Landings, 2)
		assert.True(t, report.Landings[0].Resent)
		assert.Equal(t, files{"log.md": "start\nfirst\ntheirs\nsecond\n"}, p.head())
		assert.EqualValues(t, 4, p.version())
	})

	t.Run("a lost reply doubles nothing, whichever token comes next", func(t *testing.T) {
		p := server.project(t, nil)
		admin := server.Admin()
		mira := admin.CreateUser("mira")
		admin.SetMember(p.name, "mira", models.RoleWriter)
		readOnly := admin.CreateAgentToken(p.name, models.CreateAgentTokenRequest{Agent: "reader", ReadOnly: true})
		for token, message := range map[string]string{mira.Token: "", readOnly.Token: "Note"} {
			p.put(files{"run.log": "start\n"})
			s := p.checkout()
			s.append("run.log", "ok\n")
			require.True(t, s.killedAt(at(feedback.StageSent), func() { s.submitWith(checkout.SubmitOptions{Message: message}) }))
			p.put(files{"run.log": "start\nok\ntheirs\n"})
			s.append("run.log", "ok\n")
			s.token = token
			before := p.version()
			landings := s.sync().Landings
			require.Len(t, landings, 1)
			assert.Equal(t, before-1, landings[0].Version)
			assert.Equal(t, before, p.version())
			assert.Equal(t, "start\nok\ntheirs\nok\n", s.read("run.log"))
		}
	})

	t.Run("another submit with the same message is not taken for a lost one", func(t *testing.T) {
		p := server.project(t, files{"run.log": "start\n"})
		noor := server.Admin().CreateUser("noor")
		server.Admin().SetMember(p.name, "noor", models.RoleWriter)
		lost, other, options := p.checkout(), p.checkout(), checkout.SubmitOptions{Message: "Save edits"}
		lost.append("run.log", "ok\n")
		require.True(t, lost.killedAt(at(feedback.StageSaved), func() { lost.submitWith(options) }))
		other.append("run.log", "ok\n")
		other.submitWith(options)
		lost.token = noor.Token
		lost.submitWith(options)
		assert.Equal(t, files{"run.log": "start\nok\nok\n"}, p.head())
	})

	t.Run("a copy that was set aside is sent by the next run", func(t *testing.T) {
		p := server.project(t, files{"a.py": "old\n", ".gitignore": "conflicts/\n"})
		s := p.checkout()
		p.change(deletion("a.py"))
		s.write(files{"a.py": "mine\n"})
		s.sync()
		options := checkout.SubmitOptions{Paths: []string{"a.py"}, OnConflict: checkout.Copy}
		require.True(t, s.killedAt(at(feedback.StageSetAside), func() { s.submitWith(options) }))
		s.submitWith(options)
		assert.Equal(t, files{"conflicts/admin/a.py": "mine\n"}, p.head())
	})

	t.Run("where names cannot be exchanged, a kill between or after the two moves is repaired", func(t *testing.T) {
		for moves := 1; moves <= 2; moves++ {
			p := server.project(t, files{"log.md": "start\n"})
			s := p.checkout()
			p.put(files{"log.md": "start\ntheirs\n"})
			s.append("log.md", "mine\n")
			require.True(t, s.killedAt(at(feedback.StageChecked), func() { s.sync() }))
			require.Len(t, s.disk(".bothy", "tmp"), 1)
			for staged := range s.disk(".bothy", "tmp") {
				s.move("log.md", staged+".old")
				if moves == 2 {
					s.move(staged, "log.md")
				}
			}
			assert.Equal(t, []string{"modify log.md"}, s.status())
			s.submit()
			assert.Equal(t, files{"log.md": "start\ntheirs\nmine\n"}, p.head())
		}
	})

	t.Run("a received file that a power cut left empty is no edit", func(t *testing.T) {
		p := server.project(t, files{"a.md": "content\n"})
		s := p.checkout()
		s.truncate("a.md")
		assert.Empty(t, s.submit().Landings)
		s.sync()
		assert.Equal(t, "content\n", s.read("a.md"))

		s.truncate("a.md")
		p.put(files{"a.md": "content\nmore\n"})
		s.sync()
		assert.Equal(t, "content\nmore\n", s.read("a.md"))
	})
}

func TestOthersAtWorkInTheSameFolder(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("an edit survives any stage of a sync", func(t *testing.T) {
		for _, stage := range []feedback.Stage{feedback.StageFetched, feedback.StageStaged, feedback.StageChecked, feedback.StageSwapped, feedback.StageRecorded} {
			p := server.project(t, files{"log.md": "start\n"})
			s := p.checkout()
			p.put(files{"log.md": "start\ntheirs\n"})
			var once sync.Once
			s.atStage = func(now feedback.Stage) {
				if now == stage {
					once.Do(func() { s.append("log.md", "mine\n") })
				}
			}
			assert.Empty(t, s.sync().Conflicts, stage)
			assert.Equal(t, "start\ntheirs\nmine\n", s.read("log.md"), stage)
		}
	})

	t.Run("edits on both sides of the swap are a conflict that keeps both", func(t *testing.T) {
		editedMeanwhile := func() *sandbox {
			p := server.project(t, files{"log.md": "start\n"})
			s := p.checkout()
			p.put(files{"log.md": "start\ntheirs\n"})
			s.atStage = func(now feedback.Stage) {
				if now == feedback.StageChecked || now == feedback.StageSwapped {
					s.append("log.md", string(now)+"\n")
				}
			}
			report := s.sync()
			require.Equal(t, []string{"edited_meanwhile log.md"}, reasons(report))
			assert.Equal(t, "start\nchecked\n", s.read(report.Conflicts[0].Mine.File))
			s.atStage = nil
			return s
		}
		s := editedMeanwhile()
		report := s.resolve(checkout.Mine, "log.md")
		assert.Equal(t, "start\ntheirs\nchecked\n", s.read("log.md"))
		assert.Equal(t, "start\ntheirs\nswapped\n", s.read(report.Backups[0].As))

		s = editedMeanwhile()
		s.resolve(checkout.AsEdited, "log.md")
		assert.Equal(t, 1, strings.Count(s.read("log.md"), "theirs\n"), s.read("log.md"))
	})

	t.Run("a file that is open for writing is held, and can be submitted", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux says which files are")
		}
		p := server.project(t, files{"run.log": "start\n"})
		s := p.checkout()
		log, err := os.OpenFile(s.abs("run.log"), os.O_WRONLY|os.O_APPEND, 0)
		require.NoError(t, err)
		p.put(files{"run.log": "start\ntheirs\n"})
		assert.Equal(t, []string{"run.log"}, s.sync().Held)
		for _, line := range []string{"one\n", "two\n"} {
			_, err = log.WriteString(line)
			require.NoError(t, err)
			require.Len(t, s.submit().Landings, 1)
		}
		require.NoError(t, log.Close())
		s.sync()
		assert.ElementsMatch(t, []string{"start", "theirs", "one", "two"}, strings.Fields(p.head()["run.log"]))
		assert.Equal(t, p.head(), s.disk())
	})

	t.Run("several commands at once take turns", func(t *testing.T) {
		p := server.project(t, files{"shared.md": "start\n"})
		s, want := p.folder(), files{"shared.md": "start\n"}
		var commands sync.WaitGroup
		for _, name := range strings.Fields("a b c d e f") {
			want[name] = name
			commands.Go(func() {
				_, err := checkout.Create(t.Context(), s.location(), s.config(), checkout.SyncOptions{})
				assert.NoError(t, err)
				assert.NoError(t, os.WriteFile(s.abs(name), []byte(name), 0o666))
				_, err = s.trySubmit()
				assert.NoError(t, err)
			})
		}
		commands.Wait()
		assert.Equal(t, want, p.head())
		assert.Empty(t, s.status())
	})
}

func TestAKillAtEveryStageOfANewCheckout(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	for n, died := 0, true; died; n++ {
		p := server.project(t, files{"top.md": "top\n", "a/gone.md": "gone\n", "a/deep/edited.md": "old\n", "b/theirs.md": "theirs\n", "c/kept.md": "kept\n"})
		s := p.folder()
		s.write(files{"b/mine.md": "mine\n"})
		died = s.killedAt(atNth(n), func() { s.create() })
		require.True(t, died || n > 2, "the checkout reached too few stages")
		p.put(files{"a/deep/edited.md": "new\n"})
		p.change(deletion("a/gone.md"))

		require.Empty(t, s.create().Conflicts, "stage %d", n)

		require.Equal(t, []string{"add b/mine.md"}, s.status(), "stage %d", n)
		require.Equal(t, files{"top.md": "top\n", "a/deep/edited.md": "new\n", "b/theirs.md": "theirs\n", "b/mine.md": "mine\n", "c/kept.md": "kept\n"}, s.disk(), "stage %d", n)
		require.NoDirExists(t, s.abs(".bothy/tmp"))
	}
}

func TestANewCheckoutThatBreaksOffWritesNoFile(t *testing.T) {
	t.Parallel()
	want, log := files{}, longLog()
	for n := range 20 {
		want[fmt.Sprint(n, "/run.log")] = strings.ReplaceAll(log, "a", fmt.Sprint(n))
	}
	s := newServer(t).project(t, want).folder()
	s.network = func(request *http.Request) (*http.Response, error) {
		reply, err := http.DefaultTransport.RoundTrip(request)
		if err == nil {
			reply.Body = http.MaxBytesReader(nil, reply.Body, 150_000)
		}
		return reply, err
	}
	_, err := checkout.Create(t.Context(), s.location(), s.config(), checkout.SyncOptions{})
	require.Error(t, err)
	assert.Empty(t, s.disk())
	assert.NoDirExists(t, s.abs(".bothy/tmp"))
	s.network = nil
	s.create()
	assert.Equal(t, want, s.disk())
}
