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

// scenario is a CLI command, with a starting state that gives it much to do.
type scenario struct {
	args   []string
	status int
	// setUp prepares the checkout and the server. It returns a check of what must be true once the command has
	// completed.
	setUp func(*sandbox) (check func())
}

func scenarios(project string) []scenario {
	return []scenario{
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
		s.requireInSync(want)
	}
}

// bothSidesChange leaves every kind of change, local and remote, waiting to be merged. The command under test must
// create the given number of versions.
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
		s.requireInSync(contents{
			"log.md": "start\ntheirs\nmine\n", "unsent.md": "start\ntheirs\nmine\n", "clash.py": "mine\n", "theirs.md": "new\n",
			"new/file.md": "new\n", "to.md": "moved\nmine\n", "big.bin": "\x00new", "own.bin": "\x00own",
		})
	}
}

// fault makes one of the matching system calls fail with errno. A persistent fault fails every later matching call
// too.
type fault struct {
	name       string
	matches    *regexp.Regexp
	errno      syscall.Errno
	persistent bool
}

// Every named stage of a checkout lies between two of the traced system calls, so this test interrupts the CLI at
// each stage.
func TestTheCLISurvivesAFaultAtEverySystemCall(t *testing.T) {
	stride := 41
	if *long {
		stride = 1
	}
	onBothBackendsIfLong(t, func(t *testing.T, r *rig) {
		r.start()
		for _, m := range []fault{
			{"kill", regexp.MustCompile(``), killProcess, false},
			{"full-disk", regexp.MustCompile(`^(write|create|rename)`), syscall.ENOSPC, true},
			{"failed-sync", regexp.MustCompile(`^sync`), syscall.EIO, false},
		} {
			for which := range scenarios("") {
				injected := 0
				for n := min(stride, 3); m.inject(t, r, which, n); n += stride {
					injected++
				}
				require.NotZero(t, injected)
				t.Logf("%s: bothy %s survived %d faults", m.name, scenarios("")[which].args[0], injected)
			}
		}
		r.check()
	})
}

// inject runs a scenario with the fault at the nth matching call, and then runs the command again without it. It
// reports whether there was an nth call and the subtest passed.
func (m fault) inject(t *testing.T, r *rig, which, n int) (injected bool) {
	project := fmt.Sprintf("%s-%d-%d", m.name, which, n)
	scenario := scenarios(project)[which]
	passed := t.Run(fmt.Sprintf("%s/%s/%d", m.name, scenario.args[0], n), func(t *testing.T) {
		s := newSandbox(t, harness.NewClient(t, r.admin.URL, r.admin.Token), project)
		s.server.CreateProject(project)
		check := scenario.setUp(s)
		seen := 0
		last := ""
		status, output := s.traced(func(call string) syscall.Errno {
			if !m.matches.MatchString(call) {
				return 0
			}
			seen++
			if seen == n {
				injected = true
				last = call
			}
			if seen == n || seen > n && m.persistent {
				return m.errno
			}
			return 0
		}, scenario.args...)
		defer func() {
			if t.Failed() {
				t.Logf("after status %d at %q:\n%s", status, last, output)
			}
		}()
		if injected && m.errno == killProcess {
			require.Equal(t, -1, status, "the CLI was killed")
		} else if injected {
			require.Contains(t, output, m.errno.Error())
			require.Contains(t, []int{1, scenario.status}, status)
		}
		s.run(scenario.status, scenario.args...)
		s.requireNoTemporaryFiles()
		check()
	})
	return injected && passed
}

func (s *sandbox) requireNoTemporaryFiles() {
	entries, err := os.ReadDir(filepath.Join(s.Dir, ".bothy"))
	require.NoError(s.t, err)
	for _, entry := range entries {
		require.Contains(s.t, []string{".gitignore", "lock", "state", "base.0", "conflicts", "parsed"}, entry.Name())
	}
}

// Killing a process does not lose the page cache, so only the order of its system calls shows what a power cut
// would leave on disk.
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
	requireOrder(`write .bothy/state.new;sync .bothy/state.new;rename-to .bothy/state;sync .bothy;`+others+saveContent+`write .bothy/state;`+others+`rename-to notes;`,
		"checkout", "acme", ".")

	s.write(contents{"notes/log.md": "start\nmine\n"})
	requireOrder(`^([^s][^;]*;)*`+saveContent+saveState+`send POST;`, "submit", "-m", "Mine")

	s.othersSubmit(contents{"notes/log.md": "theirs\nstart\nmine\n"})
	s.write(contents{"notes/log.md": "start\nmine\nunsent\n"})
	// A merge saves the file's text before and after it too, by which a stale save is recognised.
	requireOrder(saveContent+others+`write .bothy/tmp/\w+;sync .bothy/tmp/\w+;sync .bothy/tmp;`+saveContent+saveState+
		`rename-to notes/log.md;sync notes;`+saveState+others+`remove .bothy/tmp/\w+;`, "sync")
}
