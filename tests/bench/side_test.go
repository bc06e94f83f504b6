//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// side is a server, and the program that agents use with it.
type side struct {
	name string
	// create makes an empty repository, and returns its Git URL.
	create func(project string) string
	// usesGit is false if agents use the Bothy CLI, as the caller does.
	usesGit bool
	caller  *harness.Client
	// put replaces a file by REST. It is nil for a server that cannot.
	put func(project string, as *author, mark string) error
	// process is nil for a server that has none between requests.
	process *os.Process
	// settle lets work that the server does in the background end, before another is timed.
	settle time.Duration
}

func newBothy(b *testing.B) *side {
	w := newServer(b)
	return &side{
		name: "Bothy", caller: w.admin, process: w.server.Process(),
		create: func(project string) string {
			w.admin.CreateProject(project)
			return w.admin.GitURL(project)
		},
		put: w.put,
	}
}

// throughGit is the same server for those who bring stock Git.
func (s side) throughGit() *side {
	s.usesGit = true
	return &s
}

// repository is a project on one side, with all that the side has acknowledged for it.
type repository struct {
	*side
	b            *testing.B
	project, url string
	authors      []*author
}

// author rewrites one file. Each write's message is its own, and is in its text too.
type author struct {
	path string
	// base is the version that it last wrote, and text what it last saw.
	base int64
	text string

	acknowledged []string
	// pending is a write that was given up on. It may have landed.
	pending   string
	rejected  int
	latencies []time.Duration
}

func (a *author) next() (mark string) {
	a.pending = fmt.Sprintf("%s, draft %d", a.path, len(a.acknowledged))
	return a.pending
}

func (a *author) landed(took time.Duration) {
	a.acknowledged, a.latencies = append(a.acknowledged, a.pending), append(a.latencies, took)
	a.text, a.pending = noteText(a.pending), ""
}

// seeded returns a new repository of so many notes, and the folder that they came from.
func (s *side) seeded(b *testing.B, project string, files int) (*repository, *harness.Sandbox) {
	r := &repository{side: s, b: b, project: project, url: s.create(project)}
	sandbox, _ := r.checkout()
	for n := range files {
		sandbox.Write(note(n), noteText(note(n)))
	}
	r.commit(sandbox, "Seed")
	require.NoError(b, r.send(sandbox, "Seed"))
	return r, sandbox
}

func (r *repository) newAuthor() *author {
	path := note(len(r.authors))
	r.authors = append(r.authors, &author{path: path, base: 1, text: noteText(path)})
	return r.authors[len(r.authors)-1]
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func (r *repository) checkout() (*harness.Sandbox, time.Duration) {
	sandbox := harness.NewSandbox(r.b, r.caller)
	return sandbox, timed(func() {
		if r.usesGit {
			sandbox.Run("git", "clone", "--quiet", r.url, ".")
		} else {
			sandbox.Run("bothy", "checkout", r.project, ".")
		}
	})
}

func (r *repository) commit(sandbox *harness.Sandbox, message string) {
	if r.usesGit {
		sandbox.Run("git", "add", "--all")
		sandbox.Run("git", "commit", "--quiet", "--message", message)
	}
}

func (r *repository) send(sandbox *harness.Sandbox, message string) (err error) {
	if r.usesGit {
		// Git's CGI program wants a length, which Git gives only for what fits its buffer.
		_, err = sandbox.Try("git", "-c", "http.postBuffer=64m", "push", "--quiet", "origin", "HEAD:main")
	} else {
		_, err = sandbox.Try("bothy", "submit", "-m", message)
	}
	return err
}

func (r *repository) sync(sandbox *harness.Sandbox) {
	if r.usesGit {
		sandbox.Run("git", "pull", "--quiet", "--rebase", "origin", "main")
	} else {
		sandbox.Run("bothy", "sync")
	}
}

// submit rewrites the author's file and lands that, or gives up at the deadline. It returns
// how long the sending alone took.
func (r *repository) submit(sandbox *harness.Sandbox, as *author, deadline time.Time) (sending time.Duration) {
	mark := as.next()
	sandbox.Write(as.path, noteText(mark))
	began := time.Now()
	r.commit(sandbox, mark)
	for committed := time.Now(); ; r.sync(sandbox) {
		if r.send(sandbox, mark) == nil {
			as.landed(time.Since(began))
			return time.Since(committed)
		}
		if as.rejected++; time.Now().After(deadline) {
			return 0
		}
	}
}

// putByREST is submit without a checkout.
func (r *repository) putByREST(as *author, deadline time.Time) {
	for began, mark := time.Now(), as.next(); ; {
		if r.put(r.project, as, mark) == nil {
			as.landed(time.Since(began))
			return
		}
		if as.rejected++; time.Now().After(deadline) {
			return
		}
	}
}

// verify has stock Git find every acknowledged write in history, once, and each author's last in the head.
func (r *repository) verify() {
	history := harness.NewSandbox(r.b, r.caller)
	history.Run("git", "clone", "--quiet", "--bare", "--filter=tree:0", r.url, ".")
	landed := map[string]int{}
	for message := range strings.Lines(history.Run("git", "log", "--format=%s", "main")) {
		landed[strings.TrimSpace(message)]++
	}
	head, _ := r.checkout()
	for _, as := range r.authors {
		for _, mark := range as.acknowledged {
			require.Equal(r.b, 1, landed[mark], "%s: %s", r.name, mark)
		}
		require.Contains(r.b, []string{as.text, noteText(as.pending)}, head.Read(as.path), r.name)
	}
}

// residentMiB reads a line of a process's status, such as VmRSS.
func residentMiB(b *testing.B, process *os.Process, line string) (size float64) {
	status, err := os.ReadFile(filepath.Join("/proc", fmt.Sprint(process.Pid), "status"))
	require.NoError(b, err)
	_, rest, _ := strings.Cut(string(status), line+":")
	_, err = fmt.Sscan(rest, &size)
	require.NoError(b, err)
	return size / 1024
}
