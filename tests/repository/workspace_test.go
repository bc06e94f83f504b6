package repository_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const routes = "/repos/acme/files"

// workspace calls the repository acme/files with one token.
type workspace struct {
	*harness.Client
	t      *testing.T
	server *harness.Server
}

func newWorkspace(t *testing.T, flags ...string) workspace {
	t.Parallel()
	server := harness.Start(t, harness.Options{Flags: flags})
	server.Admin().CreateProject("acme")
	return workspace{server.Admin(), t, server}
}

func (w workspace) asRun(run string) workspace {
	w.Client = w.server.As(w.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot", Run: run}).Token)
	return w
}

func put(path, text string) models.Change {
	return models.Change{Op: models.ChangeOpPut, Path: path, Text: &text}
}

func appendTo(path, text string) models.Change {
	return models.Change{Op: models.ChangeOpAppend, Path: path, Text: &text}
}

func move(path, to string) models.Change {
	return models.Change{Op: models.ChangeOpMove, Path: path, To: to}
}

func remove(path string) models.Change { return models.Change{Op: models.ChangeOpDelete, Path: path} }

func (w workspace) land(changes ...models.Change) int64 {
	w.t.Helper()
	submission := models.Submission{Base: new(get[models.Head](w, "/head").Version), Changes: changes}
	return harness.Decode[models.WriteResult](w.Do(http.MethodPost, routes+"/submit", submission).Want(http.StatusOK)).Version
}

func (w workspace) get(format string, args ...any) harness.Reply {
	w.t.Helper()
	return w.Do(http.MethodGet, routes+fmt.Sprintf(format, args...), nil)
}

func get[T any](w workspace, format string, args ...any) T {
	w.t.Helper()
	return harness.Decode[T](w.get(format, args...).Want(http.StatusOK))
}

// listAll reads every page of a list, two items at a time.
func listAll[T any](w workspace, route string) (items []T) {
	w.t.Helper()
	for cursor := ""; ; {
		page := get[struct {
			Items []T
			Next  string
		}](w, "%s&limit=2&cursor=%s", route, url.QueryEscape(cursor))
		items = append(items, page.Items...)
		cursor = page.Next
		if cursor == "" {
			return items
		}
		require.Len(w.t, page.Items, 2)
	}
}

func mapItems[T, U any](items []T, field func(T) U) (fields []U) {
	for _, item := range items {
		fields = append(fields, field(item))
	}
	return fields
}

// compactTo compacts the history down to this many of the newest commits, and waits until that is done.
func (w workspace) compactTo(commits int64) {
	w.t.Helper()
	w.Do(http.MethodPatch, routes+"/contract", models.ContractPatch{KeepCommits: &commits, KeepHours: new(int64(0))}).Want(http.StatusOK)
	w.Do(http.MethodPost, routes+"/compaction", nil).Want(http.StatusAccepted)
	require.Eventually(w.t, func() bool { return get[models.Compaction](w, "/compaction").Retained == commits+1 }, harness.Patience, harness.Tick)
}

func code(reply harness.Reply) string { return harness.Decode[models.Problem](reply).Code }
