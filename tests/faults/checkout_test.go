package faults_test

import (
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// contents maps paths to what the files hold.
type contents map[string]string

// sandbox is a checkout of one project.
type sandbox struct {
	*harness.Sandbox
	t       *testing.T
	server  *harness.Client
	project string
}

func newSandbox(t *testing.T, server *harness.Client, project string) *sandbox {
	return &sandbox{harness.NewSandbox(t, server), t, server, project}
}

// moveTo points the sandbox at another server address.
func (s *sandbox) moveTo(address string) {
	s.server.URL = address
	s.Env = append(s.Env, "BOTHY_URL="+address)
}

// run expects an exit status, and returns all that was printed.
func (s *sandbox) run(status int, args ...string) string {
	s.t.Helper()
	command := s.Command("bothy", args...)
	output, _ := command.CombinedOutput()
	require.Equal(s.t, status, command.ProcessState.ExitCode(), "bothy %s:\n%s", strings.Join(args, " "), output)
	return string(output)
}

func (s *sandbox) write(files contents) {
	for path, text := range files {
		s.Write(path, text)
	}
}

// files returns the working files, except those that every checkout has.
func (s *sandbox) files() contents {
	found := contents{}
	root := os.DirFS(s.Dir)
	require.NoError(s.t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".bothy" || path == "_parsed" {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(path, ".git") {
			return err
		}
		text, err := fs.ReadFile(root, path)
		found[path] = string(text)
		return err
	}))
	return found
}

func (s *sandbox) route(rest string) string { return "/repos/" + s.project + "/files" + rest }

func (s *sandbox) version() int64 {
	return harness.Decode[models.Head](s.server.Do(http.MethodGet, s.route("/head"), nil).Want(http.StatusOK)).Version
}

// othersSubmit creates a version through the API, as another writer would.
func (s *sandbox) othersSubmit(files contents, changes ...models.Change) {
	for path, text := range files {
		changes = append(changes, bothy.Put(path, []byte(text)))
	}
	s.server.Do(http.MethodPost, s.route("/submit"), models.Submission{Base: new(s.version()), Changes: changes}).Want(http.StatusOK)
}

// requireInSync expects these files both in this checkout and in a new one, and expects no unsent changes.
func (s *sandbox) requireInSync(want contents) {
	s.t.Helper()
	require.Equal(s.t, want, s.files())
	require.Contains(s.t, s.run(0, "status"), "clean")
	other := newSandbox(s.t, s.server, s.project)
	other.run(0, "checkout", s.project, ".", "--all")
	require.Equal(s.t, want, other.files())
}

// runBothyd runs one of bothyd's commands on the rig's storage.
func (r *rig) runBothyd(args ...string) {
	r.t.Helper()
	command := harness.Command(r.t, slices.Concat(args, []string{"--data", r.storage.Data}, r.storage.Flags)...)
	command.Env = append(command.Env, r.storage.Env...)
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, "%s", output)
}

// onBothBackendsIfLong runs a test on the cell only with -long, because the backend makes no difference to a
// checkout.
func onBothBackendsIfLong(t *testing.T, test func(*testing.T, *rig)) {
	if *long {
		onBothBackends(t, test)
	} else {
		test(t, embedded(t))
	}
}
