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

// side is one of the systems being compared: a server, and the client program that agents use with it.
type side struct {
	name string
	// create makes an empty repository, and returns its Git URL.
	create func(project string) string
	// usesGit is true if agents use stock Git, and false if they use the Bothy CLI with the caller's URL and
	// token.
	usesGit bool
	caller  *harness.Client
	// put replaces a file by REST. It is nil for a server that cannot.
	put func(project string, writer *author, message string) error
	// process is nil for a server that runs no process between requests.
	process *os.Process
	// settle is how long to wait for the server's background work to end before timing another side.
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

// throughGit returns the same server, used with stock Git instead of the CLI.
func (s side) throughGit() *side {
	s.usesGit = true
	return &s
}

// repository is a project on one side. Its authors record every write that the side has acknowledged.
type repository struct {
	*side
	b            *testing.B
	project, url string
	authors      []*author
}

// author rewrites one file. Each write has a unique commit message, which also appears in the file's text.
type author struct {
	path string
	// base is the version that the author last wrote, and text is the file's content as the author last saw it.
	base int64
	text string

	acknowledged []string
	// pending is the message of a write that has not been acknowledged. It may have landed all the same.
	pending   string
	rejected  int
	latencies []time.Duration
}

func (a *author) next() (message string) {
	a.pending = fmt.Sprintf("%s, draft %d", a.path, len(a.acknowledged))
	return a.pending
}

func (a *author) landed(took time.Duration) {
	a.acknowledged = append(a.acknowledged, a.pending)
	a.latencies = append(a.latencies, took)
	a.text = noteText(a.pending)
	a.pending = ""
}

// newSeededRepository returns a new repository with this many notes, and the checkout that submitted them.
func (s *side) newSeededRepository(b *testing.B, project string, files int) (*repository, *harness.Sandbox) {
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
		// git http-backend needs a Content-Length, which Git sends only for a push that fits its buffer.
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
func (r *repository) submit(sandbox *harness.Sandbox, writer *author, deadline time.Time) (sending time.Duration) {
	message := writer.next()
	sandbox.Write(writer.path, noteText(message))
	began := time.Now()
	r.commit(sandbox, message)
	for committed := time.Now(); ; r.sync(sandbox) {
		if r.send(sandbox, message) == nil {
			writer.landed(time.Since(began))
			return time.Since(committed)
		}
		writer.rejected++
		if time.Now().After(deadline) {
			return 0
		}
	}
}

// putByREST is submit without a checkout.
func (r *repository) putByREST(writer *author, deadline time.Time) {
	for began, message := time.Now(), writer.next(); ; {
		if r.put(r.project, writer, message) == nil {
			writer.landed(time.Since(began))
			return
		}
		writer.rejected++
		if time.Now().After(deadline) {
			return
		}
	}
}

// verify uses stock Git to check that every acknowledged write is in the history once, and that each author's last
// write is in the head.
func (r *repository) verify() {
	history := harness.NewSandbox(r.b, r.caller)
	history.Run("git", "clone", "--quiet", "--bare", "--filter=tree:0", r.url, ".")
	landed := map[string]int{}
	for message := range strings.Lines(history.Run("git", "log", "--format=%s", "main")) {
		landed[strings.TrimSpace(message)]++
	}
	head, _ := r.checkout()
	for _, writer := range r.authors {
		for _, message := range writer.acknowledged {
			require.Equal(r.b, 1, landed[message], "%s: %s", r.name, message)
		}
		require.Contains(r.b, []string{writer.text, noteText(writer.pending)}, head.Read(writer.path), r.name)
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
