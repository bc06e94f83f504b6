package browser

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	api   = "/repos/acme/files"
	pages = "#/p/acme/files/"
)

type files map[string]string

type object = map[string]any

// workspace is a server with the project acme, and a browser in which its owner, mira, is signed in.
type workspace struct {
	*tab
	server *harness.Server
	mira   *harness.Client
}

func newWorkspace(t *testing.T) workspace { return newWorkspaceOn(t, harness.Options{}) }

func newWorkspaceOn(t *testing.T, options harness.Options) workspace {
	t.Helper()
	server := harness.Start(t, options)
	return workspaceIn(openTab(t, server.URL), server)
}

func workspaceIn(b *tab, server *harness.Server) workspace {
	b.t.Helper()
	w := workspace{b, server, server.Admin().CreateUser("mira")}
	w.mira.CreateProject("acme")
	w.signIn(w.mira.Token)
	return w
}

// newBusyWorkspace is for the tests that must hold while agents write. They mostly wait, and so run side by side.
func newBusyWorkspace(t *testing.T) workspace {
	t.Helper()
	t.Parallel()
	return newWorkspace(t).keepAgentsWriting()
}

// keepAgentsWriting has two agents write in the folder "busy" until the test ends.
func (w workspace) keepAgentsWriting() workspace {
	ctx, stop := context.WithCancel(context.Background())
	var writers sync.WaitGroup
	for _, name := range []string{"scribe", "clerk"} {
		agent := w.agent(name, name+"-1")
		body := `{"message": "Log", "changes": [{"op": "append", "path": "busy/` + name + `.md", "text": "- a line\n"}]}`
		agent.Do(http.MethodPost, api+"/submit", body).Want(http.StatusOK)
		writers.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-time.After(400 * time.Millisecond):
					_, _ = agent.Try(http.MethodPost, "/api/v1"+api+"/submit", body) // A test may stop the server.
				}
			}
		})
	}
	w.t.Cleanup(func() {
		stop()
		writers.Wait()
	})
	return w
}

func (w workspace) agent(name, run string) *harness.Client {
	return w.server.As(w.mira.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: name, Run: run}).Token)
}

func (w workspace) browse(path string) { w.open(pages + "browse?path=" + url.QueryEscape(path)) }

// read returns a file that is not in LFS.
func (w workspace) read(path string) string {
	return string(w.mira.Do(http.MethodGet, api+"/file?path="+url.QueryEscape(path), nil).Want(http.StatusOK).Body)
}

// put writes files on top of the head, as one version.
func put(writer *harness.Client, message string, content files) (version int64) {
	var changes []object
	for _, path := range slices.Sorted(maps.Keys(content)) {
		changes = append(changes, object{"op": "put", "path": path, "base64": []byte(content[path])})
	}
	return submit(writer, message, changes...)
}

func move(writer *harness.Client, from, to string) {
	submit(writer, "Move", object{"op": "move", "path": from, "to": to})
}

func submit(writer *harness.Client, message string, changes ...object) (version int64) {
	head := harness.Decode[models.Head](writer.Do(http.MethodGet, api+"/head", nil))
	reply := writer.Do(http.MethodPost, api+"/submit", object{"base": head.Version, "on_stale": "replay", "message": message, "changes": changes})
	return harness.Decode[models.WriteResult](reply.Want(http.StatusOK)).Version
}

// paths lists the files below a folder.
func (w workspace) paths(folder string) (paths []string) {
	for _, item := range harness.Decode[models.TreePage](w.mira.Do(http.MethodGet, api+"/tree?recursive=true&path="+url.QueryEscape(folder), nil)).Items {
		paths = append(paths, item.Path)
	}
	return paths
}

func (w workspace) awaitParsing() {
	w.mira.Do(http.MethodGet, api+"/manifest?wait=60", nil).Want(http.StatusOK)
}

// onDisk writes files into a new folder.
func onDisk(t *testing.T, content files) string {
	folder := t.TempDir()
	for name, text := range content {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}
