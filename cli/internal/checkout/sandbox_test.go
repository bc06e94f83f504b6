package checkout_test

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// server is one real server, on which each subtest makes a project of its own.
type server struct {
	*harness.Server
	projects atomic.Int64
}

func newServer(t testing.TB) *server { return &server{Server: harness.Start(t, harness.Options{})} }

// files maps paths to content.
type files map[string]string

type project struct {
	t      testing.TB
	server *server
	name   string
	repo   *bothy.Repo
}

func (s *server) project(t testing.TB, initial files) *project {
	t.Helper()
	p := &project{t: t, server: s, name: fmt.Sprint("p", s.projects.Add(1))}
	harness.NewClient(t, s.URL, s.AdminToken()).CreateProject(p.name)
	client, err := bothy.New(s.URL, s.AdminToken(), bothy.WithStallTimeout(harness.Patience))
	require.NoError(t, err)
	p.repo = client.Repo(p.name, "files")
	if len(initial) > 0 {
		p.put(initial)
	}
	return p
}

// put writes files at the head, as someone else.
func (p *project) put(written files) {
	p.t.Helper()
	var changes []models.Change
	for path, text := range written {
		changes = append(changes, bothy.Put(path, []byte(text)))
	}
	p.change(changes...)
}

func (p *project) change(changes ...models.Change) {
	p.t.Helper()
	_, err := p.repo.Submit(p.t.Context(), models.Submission{Base: new(p.version()), Changes: changes})
	require.NoError(p.t, err)
}

func (p *project) version() int64 {
	head, err := p.repo.Head(p.t.Context())
	require.NoError(p.t, err)
	return head.Version
}

func (p *project) contract(patch models.ContractPatch) {
	_, err := p.repo.PatchContract(p.t.Context(), patch)
	require.NoError(p.t, err)
}

// head returns the real bytes of every file but those of version 0.
func (p *project) head() files {
	p.t.Helper()
	head := files{}
	for item, err := range p.repo.Tree(p.t.Context(), models.ListTreeParams{Recursive: new(true)}) {
		require.NoError(p.t, err)
		if isHousekeeping(item.Path) {
			continue
		}
		content, err := p.repo.File(p.t.Context(), models.GetFileParams{Path: item.Path})
		require.NoError(p.t, err)
		data, err := io.ReadAll(content)
		content.Close()
		require.NoError(p.t, err)
		head[item.Path] = string(data)
	}
	return head
}

func isHousekeeping(path string) bool {
	return path == ".gitignore" || path == ".gitattributes" || path == ".bothy" || path == "_parsed"
}

// sandbox is a checkout, in which a test can intercept requests and the stages of commands.
type sandbox struct {
	*project
	root string
	// token is the administrator's unless set.
	token    string
	atStage  func(feedback.Stage)
	noLeases bool
	// network, if set, carries each request instead of the default transport.
	network func(*http.Request) (*http.Response, error)

	mu       sync.Mutex
	requests []string
}

func (p *project) folder() *sandbox {
	root, err := filepath.EvalSymlinks(p.t.TempDir())
	require.NoError(p.t, err)
	return &sandbox{project: p, root: root}
}

func (p *project) checkout(only ...string) *sandbox {
	p.t.Helper()
	s := p.folder()
	s.create(only...)
	s.rewriteState()
	return s
}

func (s *sandbox) location() checkout.Location {
	return checkout.Location{Root: s.root, Project: s.name, Repo: "files"}
}

func (s *sandbox) create(only ...string) checkout.Report {
	s.t.Helper()
	report, err := checkout.Create(s.t.Context(), s.location(), s.config(), checkout.SyncOptions{Only: only})
	require.NoError(s.t, err)
	return report
}

func (s *sandbox) RoundTrip(request *http.Request) (*http.Response, error) {
	s.mu.Lock()
	s.requests = append(s.requests, path.Base(request.URL.Path))
	s.mu.Unlock()
	if s.network != nil {
		return s.network(request)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (s *sandbox) config() checkout.Config {
	token := func() string { return cmp.Or(s.token, s.server.AdminToken()) }
	return checkout.Config{AtStage: s.atStage, NoLeases: s.noLeases, Token: token, Connect: func(checkout.Location) (*bothy.Client, error) {
		return bothy.New(s.server.URL, token(), bothy.WithTransport(s), bothy.WithPatience(0), bothy.WithStallTimeout(harness.Patience))
	}}
}

func (s *sandbox) try(do func(*checkout.Checkout) error) (checkout.Report, error) {
	return checkout.Run(s.t.Context(), s.root, s.config(), do)
}

func (s *sandbox) run(do func(*checkout.Checkout) error) checkout.Report {
	s.t.Helper()
	report, err := s.try(do)
	require.NoError(s.t, err)
	require.Empty(s.t, report.Warnings)
	return report
}

func (s *sandbox) sync() checkout.Report {
	s.t.Helper()
	return s.run(func(c *checkout.Checkout) error { return c.Sync(s.t.Context(), checkout.SyncOptions{}) })
}

func (s *sandbox) submit(paths ...string) checkout.Report {
	s.t.Helper()
	return s.submitWith(checkout.SubmitOptions{Paths: paths})
}

func (s *sandbox) submitWith(options checkout.SubmitOptions) checkout.Report {
	s.t.Helper()
	return s.run(func(c *checkout.Checkout) error { return c.Submit(s.t.Context(), options) })
}

func (s *sandbox) trySubmit() (checkout.Report, error) {
	return s.try(func(c *checkout.Checkout) error { return c.Submit(s.t.Context(), checkout.SubmitOptions{}) })
}

func (s *sandbox) get(paths ...string) checkout.Report {
	s.t.Helper()
	return s.run(func(c *checkout.Checkout) error { return c.Get(s.t.Context(), paths) })
}

func (s *sandbox) resolve(choice checkout.Choice, paths ...string) checkout.Report {
	s.t.Helper()
	return s.run(func(c *checkout.Checkout) error { return c.Resolve(s.t.Context(), paths, choice, false) })
}

// status returns a line such as "modify a.md" or "both_edited b.md" for each change and conflict.
func (s *sandbox) status() (lines []string) {
	s.t.Helper()
	report := s.run(func(c *checkout.Checkout) error {
		status, err := c.Status(nil)
		for _, change := range status.Changes {
			lines = append(lines, fmt.Sprint(change.Op, " ", change.Path))
		}
		return err
	})
	return append(lines, reasons(report)...)
}

func reasons(report checkout.Report) (lines []string) {
	for _, conflict := range report.Conflicts {
		lines = append(lines, conflict.Reason+" "+conflict.Path)
	}
	return lines
}

type kill struct{}

// killedAt runs a command that ends at the first stage for which when is true, with
// nothing more written, as if killed. It reports whether that stage came.
func (s *sandbox) killedAt(when func(feedback.Stage) bool, command func()) (died bool) {
	s.atStage = func(stage feedback.Stage) {
		if when(stage) {
			panic(kill{})
		}
	}
	defer func() {
		s.atStage = nil
		switch cause := recover(); cause {
		case nil:
		case kill{}:
			died = true
		default:
			panic(cause)
		}
	}()
	command()
	return false
}

func at(wanted feedback.Stage) func(feedback.Stage) bool {
	return func(stage feedback.Stage) bool { return stage == wanted }
}

// atNth is true at the nth stage, counting from 0.
func atNth(n int) func(feedback.Stage) bool {
	return func(feedback.Stage) bool { n--; return n == -1 }
}

func (s *sandbox) abs(path string) string { return filepath.Join(s.root, path) }

func (s *sandbox) write(written files) {
	s.t.Helper()
	for path, text := range written {
		require.NoError(s.t, os.MkdirAll(filepath.Dir(s.abs(path)), 0o777))
		require.NoError(s.t, os.WriteFile(s.abs(path), []byte(text), 0o666))
	}
}

func (s *sandbox) append(path, text string) {
	s.t.Helper()
	file, err := os.OpenFile(s.abs(path), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	require.NoError(s.t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	require.NoError(s.t, err)
}

func (s *sandbox) move(from, to string) {
	s.t.Helper()
	require.NoError(s.t, os.MkdirAll(filepath.Dir(s.abs(to)), 0o777))
	require.NoError(s.t, os.Rename(s.abs(from), s.abs(to)))
}

func (s *sandbox) remove(path string) { require.NoError(s.t, os.RemoveAll(s.abs(path))) }

func (s *sandbox) read(path string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.abs(path))
	require.NoError(s.t, err)
	return string(data)
}

// disk returns the working files, or those below one of the checkout's own folders.
func (s *sandbox) disk(below ...string) files {
	s.t.Helper()
	found := files{}
	err := filepath.WalkDir(s.abs(path.Join(below...)), func(full string, entry fs.DirEntry, err error) error {
		path := strings.TrimPrefix(full, s.root+"/")
		switch {
		case err != nil:
			return err
		case isHousekeeping(path) && entry.IsDir() && len(below) == 0:
			return fs.SkipDir
		case entry.Type().IsRegular() && !isHousekeeping(path):
			found[path] = s.read(path)
		}
		return nil
	})
	if !os.IsNotExist(err) {
		require.NoError(s.t, err)
	}
	return found
}

func move(from, to string) models.Change {
	return models.Change{Op: models.ChangeOpMove, Path: from, To: to}
}

func deletion(path string) models.Change { return models.Change{Op: models.ChangeOpDelete, Path: path} }

// alter changes the checkout's state directly, outside any command.
func (s *sandbox) alter(do func(*worktree.Tree, *state.Store)) {
	tree, err := worktree.Open(s.root)
	require.NoError(s.t, err)
	defer tree.Close()
	require.NoError(s.t, tree.Lock(s.t.Context(), nil))
	store, err := state.Open(tree)
	require.NoError(s.t, err)
	defer store.Close()
	do(tree, store)
	require.NoError(s.t, store.Tidy())
}

// rewriteState forces a rewrite of the state log, as soon happens in a large checkout, so that entries are then decoded lazily.
func (s *sandbox) rewriteState() {
	s.alter(func(_ *worktree.Tree, store *state.Store) {
		for i := range 1000 {
			store.Edit(fmt.Sprint("blank-", i))
		}
	})
}

// truncate empties a file as a power cut would. No program can do that and keep its stamp, so the record is made to match.
func (s *sandbox) truncate(path string) {
	s.write(files{path: ""})
	require.NoError(s.t, os.Chtimes(s.abs(path), time.Time{}, time.Now().Add(-time.Hour)))
	s.alter(func(tree *worktree.Tree, store *state.Store) {
		empty, err := tree.Identify(path, worktree.File{})
		require.NoError(s.t, err)
		entry := store.Edit(path)
		empty.Stamp.Size = entry.Base.Size
		entry.Disk.Stamp = empty.Stamp
	})
}
