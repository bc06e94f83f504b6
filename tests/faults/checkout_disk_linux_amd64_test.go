package faults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// story is a command with much to do.
type story struct {
	args   []string
	status int
	// begin sets the scene, and returns the check of what holds once the command has run to its end.
	begin func(*sandbox) (check func())
}

func stories(project string) []story {
	return []story{
		{[]string{"checkout", project, ".", "--all"}, 0, beforeCheckout},
		{[]string{"sync"}, 3, func(s *sandbox) func() { return bothSidesChange(s, 0) }},
		{[]string{"submit", "-m", "Mine", "log.md", "own.bin"}, 0, func(s *sandbox) func() { return bothSidesChange(s, 1) }},
	}
}

func beforeCheckout(s *sandbox) func() {
	want := contents{"a.md": "a\n", "deep/er/b.md": "b\n", "big.bin": "\x00big"}
	s.othersSubmit(want)
	s.write(contents{"mine.md": "mine\n"})
	want["mine.md"] = "mine\n"
	return func() {
		s.run(0, "submit", "-m", "Mine")
		s.requireInStep(want)
	}
}

// bothSidesChange has every kind of change wait to be merged. The command is to make so many versions.
func bothSidesChange(s *sandbox, versions int64) func() {
	s.othersSubmit(contents{
		"log.md": "start\n", "unsent.md": "start\n", "clash.py": "old\n", "theirs.md": "old\n", "gone.md": "gone\n", "from.md": "moved\n", "big.bin": "\x00old",
	})
	s.run(0, "checkout", s.project, ".", "--all")
	s.othersSubmit(
		contents{"log.md": "start\ntheirs\n", "unsent.md": "start\ntheirs\n", "clash.py": "theirs\n", "theirs.md": "new\n", "new/file.md": "new\n", "big.bin": "\x00new"},
		models.Change{Op: models.ChangeOpDelete, Path: "gone.md"}, models.Change{Op: models.ChangeOpMove, Path: "from.md", To: "to.md"},
	)
	s.write(contents{"log.md": "start\nmine\n", "unsent.md": "start\nmine\n", "clash.py": "mine\n", "own.bin": "\x00own", "from.md": "moved\nmine\n"})
	before := s.version()
	return func() {
		require.Equal(s.t, before+versions, s.version())
		s.run(3, "sync")
		s.run(0, "resolve", "--mine", "clash.py")
		s.run(0, "submit", "-m", "The rest")
		s.requireInStep(contents{
			"log.md": "start\ntheirs\nmine\n", "unsent.md": "start\ntheirs\nmine\n", "clash.py": "mine\n", "theirs.md": "new\n",
			"new/file.md": "new\n", "to.md": "moved\nmine\n", "big.bin": "\x00new", "own.bin": "\x00own",
		})
	}
}

// mishap befalls one of the calls that it concerns, or all from that one on.
type mishap struct {
	name     string
	concerns *regexp.Regexp
	errno    syscall.Errno
	lasting  bool
}

// Every named stage of a checkout lies between two of these calls.
func TestTheCLIOutlivesAMishapAtEverySystemCall(t *testing.T) {
	stride := 41
	if *long {
		stride = 1
	}
	onBackendsIfLong(t, func(t *testing.T, r *rig) {
		r.start()
		for _, m := range []mishap{
			{"kill", regexp.MustCompile(``), die, false},
			{"full-disk", regexp.MustCompile(`^(write|create|rename)`), syscall.ENOSPC, true},
			{"failed-sync", regexp.MustCompile(`^sync`), syscall.EIO, false},
		} {
			for which := range stories("") {
				struck := 0
				for n := min(stride, 3); m.strike(t, r, which, n); n += stride {
					struck++
				}
				require.NotZero(t, struck)
				t.Logf("%s: bothy %s outlived %d", m.name, stories("")[which].args[0], struck)
			}
		}
		r.check()
	})
}

// strike runs a story with the mishap at the nth call, and then again without. It reports whether there was such a call.
func (m mishap) strike(t *testing.T, r *rig, which, n int) (struck bool) {
	project := fmt.Sprintf("%s-%d-%d", m.name, which, n)
	story := stories(project)[which]
	passed := t.Run(fmt.Sprintf("%s/%s/%d", m.name, story.args[0], n), func(t *testing.T) {
		s := newSandbox(t, harness.NewClient(t, r.admin.URL, r.admin.Token), project)
		s.server.CreateProject(project)
		check, seen, last := story.begin(s), 0, ""
		status, output := s.traced(func(call string) syscall.Errno {
			if !m.concerns.MatchString(call) {
				return 0
			}
			if seen++; seen == n {
				struck, last = true, call
			}
			if seen == n || seen > n && m.lasting {
				return m.errno
			}
			return 0
		}, story.args...)
		defer func() {
			if t.Failed() {
				t.Logf("after status %d at %q:\n%s", status, last, output)
			}
		}()
		if struck && m.errno == die {
			require.Equal(t, -1, status, "the CLI was killed")
		} else if struck {
			require.Contains(t, output, m.errno.Error())
			require.Contains(t, []int{1, story.status}, status)
		}
		s.run(story.status, story.args...)
		s.requireNoTemporaryFiles()
		check()
	})
	return struck && passed
}

func (s *sandbox) requireNoTemporaryFiles() {
	entries, err := os.ReadDir(filepath.Join(s.Dir, ".bothy"))
	require.NoError(s.t, err)
	for _, entry := range entries {
		require.Contains(s.t, []string{".gitignore", "lock", "state", "base.0", "conflicts"}, entry.Name())
	}
}

// A killed process keeps its page cache, so only the order of its calls shows what a power cut would leave.
func TestTheCLIPutsEachStepOnDiskBeforeTheNext(t *testing.T) {
	r := embedded(t)
	r.start()
	s := newSandbox(t, r.admin, "acme")
	const (
		saveContent = `write .bothy/base.0;sync .bothy/base.0;`
		saveState   = `write .bothy/state;sync .bothy/state;`
		others      = `([^;]*;)*`
	)
	requireOrder := func(pattern string, args ...string) {
		t.Helper()
		var calls []string
		status, output := s.traced(func(call string) syscall.Errno { calls = append(calls, call+";"); return 0 }, args...)
		require.Zero(t, status, output)
		require.Regexp(t, pattern, strings.Join(slices.Compact(calls), ""))
	}
	s.othersSubmit(contents{"notes/log.md": "start\n"})
	requireOrder(`write .bothy/state.new;sync .bothy/state.new;rename-to .bothy/state;sync .bothy;`+others+saveContent+`write .bothy/state;`+others+`create notes/log.md;`,
		"checkout", "acme", ".")

	s.write(contents{"notes/log.md": "start\nmine\n"})
	requireOrder(`^([^s][^;]*;)*`+saveContent+saveState+`send POST;`, "submit", "-m", "Mine")

	s.othersSubmit(contents{"notes/log.md": "theirs\nstart\nmine\n"})
	s.write(contents{"notes/log.md": "start\nmine\nunsent\n"})
	requireOrder(saveContent+others+`write .bothy/tmp/\w+;sync .bothy/tmp/\w+;sync .bothy/tmp;`+saveState+
		`rename-to notes/log.md;sync notes;`+saveState+others+`remove .bothy/tmp/\w+;`, "sync")
}
