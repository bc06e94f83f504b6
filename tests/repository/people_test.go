package repository_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/tests/harness"
)

func itemPath(item models.TreeItem) string { return item.Path }

func TestASortedFolderReadsAsInAFileManager(t *testing.T) {
	w := newWorkspace(t)
	names := []string{"Zoo/a", "0", "2", "007", "10", "apple", "Éclair", "Invoice 2", "invoice 02b", "Invoice 10", "Invoice 100", "Invoice 1000", "v1.9", "v1.10"}
	w.land(mapItems(names, func(name string) models.Change { return put("d/"+name, name) })...)
	names[0] = "Zoo"
	assert.Equal(t, mapItems(names, func(name string) string { return "d/" + name }), mapItems(listAll[models.TreeItem](w, "/tree?path=d&sorted=true"), itemPath))

	found := get[models.TreePage](w, "/tree?path=d&sorted=true&match=100+INV&limit=1&hashes=true")
	assert.Equal(t, 2, found.Total)
	assert.Equal(t, lfs.PointerTo([]byte("Invoice 100")).OID, found.Items[0].SHA256)
	w.get("/tree?sorted=true&recursive=true").Want(http.StatusBadRequest)
}

func TestAnArchiveHasTheRealBytesOfAFolder(t *testing.T) {
	w := newWorkspace(t)
	first := w.land(put("Q3 ü/plan.md", "old\n"), put("Q3 ü/in/scan.pdf", "%PDF\x00"), put("Q3 ü/empty", ""), put("Q3 üb/other.md", "other\n"))
	w.land(put("Q3 ü/plan.md", "new\n"))
	reply := w.get("/archive?path=Q3+%%C3%%BC&version=%d", first).Want(http.StatusOK)
	assert.Equal(t, map[string]string{"plan.md": "old\n", "in/scan.pdf": "%PDF\x00", "empty": ""}, harness.Unzip(t, reply.Body))
	assert.Contains(t, reply.Header.Get("Content-Disposition"), "Q3%20%C3%BC.zip")
	assert.Equal(t, map[string]string{"plan.md": "new\n", "in/scan.pdf": "%PDF\x00"}, harness.Unzip(t, w.get("/archive?path=Q3+%%C3%%BC&only=in&only=plan.md").Body))
	assert.Equal(t, map[string]string{"Q3 üb/other.md": "other\n"}, harness.Unzip(t, w.get("/archive?only=Q3+%%C3%%BCb").Body))
	w.get("/archive?only=gone").Want(http.StatusNotFound)
}

func TestRunsHaveTrueTotals(t *testing.T) {
	w := newWorkspace(t)
	long, short := w.asRun("long"), w.asRun("short")
	for i := range 12 {
		long.land(put(fmt.Sprint("n", i%7, ".md"), fmt.Sprintln(i)))
		if i%6 == 1 {
			w.land(appendTo("mine.md", "x\n"))
			short.land(appendTo("log.md", "x\n"))
		}
	}
	describe := func(run models.RunSummary) string {
		return fmt.Sprintf("%s: %d-%d, %d versions, %d unseen, %d files, %d shown, undone in %d, retained %t",
			run.Run, run.FirstVersion, run.LastVersion, run.Versions, run.Unseen, run.Files, len(run.Latest), run.UndoneIn, run.Retained)
	}
	assert.Equal(t, []string{
		"long: 1-16, 12 versions, 4 unseen, 7 files, 5 shown, undone in 0, retained true",
		"short: 4-12, 2 versions, 1 unseen, 1 files, 2 shown, undone in 0, retained true",
		": 0-11, 3 versions, 0 unseen, 3 files, 3 shown, undone in 0, retained false",
	}, mapItems(listAll[models.RunSummary](w, "/runs?details=true&seen_version=11"), describe))
	page := get[models.RunPage](w, "/runs?details=true&seen_version=11&limit=1")
	assert.Equal(t, 5, page.Unseen)
	var byAgents int
	for _, slot := range page.Activity {
		byAgents += slot.Agents
	}
	assert.Equal(t, 14, byAgents)

	w.Do(http.MethodPost, routes+"/undo", `{"run": "short"}`).Want(http.StatusOK)
	assert.False(t, get[models.RunPage](w, "/runs?run=short").Items[0].PartlyUndone)
	short.land(appendTo("log.md", "again\n"))
	w.compactTo(3)
	again := get[models.RunPage](w, "/runs?run=short").Items[0]
	assert.Equal(t, "short: 4-18, 3 versions, 0 unseen, 0 files, 0 shown, undone in 17, retained false", describe(again))
	assert.True(t, again.PartlyUndone)
	assert.Empty(t, get[models.RunPage](w, "/runs?since_time=2999-01-01T00:00:00Z").Items)
}

func TestADryRunShowsTheDiffsThatTheUndoThenMakes(t *testing.T) {
	w := newWorkspace(t)
	w.land(put("a.md", "One. Two.\n"), put("gone.md", "Back again.\n"), put("from.md", "Moved.\n"))
	changes := []models.Change{put("a.md", "One. Three.\n"), remove("gone.md"), move("from.md", "to.md")}
	for i := range 25 {
		changes = append(changes, put(fmt.Sprintf("new/%d.md", i), fmt.Sprintln(i)))
	}
	w.asRun("bad").land(changes...)
	w.land(put("a.md", "Zero. One. Three.\n"))
	undo := func(request models.UndoRequest) models.WriteResult {
		request.Run, request.Diffs = "bad", true
		return harness.Decode[models.WriteResult](w.Do(http.MethodPost, routes+"/undo", request).Want(http.StatusOK))
	}
	first := undo(models.UndoRequest{DryRun: true}).Diffs
	require.Len(t, first, 20)
	rest := undo(models.UndoRequest{DryRun: true, DiffsAfter: first[19].Path}).Diffs
	assert.Empty(t, undo(models.UndoRequest{}).Diffs)
	assert.Equal(t, get[models.DiffPage](w, "/diff").Items, append(first, rest...))
	assert.Contains(t, first[0].Patch, "+Zero. One. Two.")
}

func TestARestoreCanFollowAFileThroughItsMoves(t *testing.T) {
	w := newWorkspace(t)
	first := w.land(put("old.md", "first\n"))
	w.land(move("old.md", "middle.md"))
	w.land(move("middle.md", "d/new.md"))
	for _, path := range []string{"old.md", "d/new.md"} {
		w.land(put("d/new.md", "later\n"))
		reply := w.Do(http.MethodPost, routes+"/restore", models.RestoreRequest{Version: first, Paths: []string{path}, FollowMoves: true})
		assert.Equal(t, []models.PathChange{{Op: "modify", Path: "d/new.md"}}, harness.Decode[models.WriteResult](reply.Want(http.StatusOK)).Changes)
		assert.Equal(t, "first\n", string(w.get("/file?path=d/new.md").Body))
	}
	previewed := w.land(put("d/new.md", "last\n"))
	w.land(remove("d/new.md"))
	w.Do(http.MethodPost, routes+"/restore", models.RestoreRequest{Version: first, Paths: []string{"old.md"}, FollowMoves: true, Base: &previewed}).Want(http.StatusConflict)
	w.Do(http.MethodPost, routes+"/restore", models.RestoreRequest{Version: first, Paths: []string{"old.md"}, FollowMoves: true}).Want(http.StatusOK)
	assert.Equal(t, "first\n", string(w.get("/file?path=old.md").Body))
}

func TestChoicesSettleALongListOfClashesInRounds(t *testing.T) {
	w := newWorkspace(t)
	table := func(value func(row int) string) string {
		var rows strings.Builder
		for row := range 30 {
			fmt.Fprintf(&rows, "r%d,%s\n", row, value(row))
		}
		return "id,value\n" + rows.String()
	}
	base := w.land(put("a.csv", table(func(int) string { return "old" })))
	w.land(put("a.csv", table(func(int) string { return "theirs" })))
	mine := put("a.csv", table(func(row int) string { return map[bool]string{true: "mine", false: "old"}[row < 25] }))
	mine.Choices = models.Choices{}
	submit := func() harness.Reply {
		return w.Do(http.MethodPost, routes+"/submit", models.Submission{Base: &base, OnStale: "replay", Changes: []models.Change{mine}})
	}
	for _, left := range []int{5, 0} {
		conflict := harness.Decode[models.Problem](submit().Want(http.StatusConflict)).Conflicts[0]
		assert.Equal(t, left, conflict.MorePlaces)
		for _, place := range conflict.Places {
			mine.Choices[place.ID] = map[bool]string{true: "mine", false: "theirs"}[place.Line%2 == 0]
		}
	}
	submit().Want(http.StatusOK)
	want := table(func(row int) string { return map[bool]string{true: "mine", false: "theirs"}[row < 25 && row%2 == 0] })
	assert.Equal(t, want, string(w.get("/file?path=a.csv").Body))
}

func TestTheCLIShowsEveryDiffOfARollbackAndFollowsAMove(t *testing.T) {
	w := newWorkspace(t)
	all := func(text string) (changes []models.Change) {
		for i := range 25 {
			changes = append(changes, put(fmt.Sprintf("f%02d.md", i), text))
		}
		return changes
	}
	first := w.land(all("first\n")...)
	second := w.land(all("second\n")...)
	sandbox := harness.NewSandbox(t, w.Client)
	run := func(format string, args ...any) string {
		return sandbox.Run("sh", "-ec", "export PATH='"+harness.Bin(t)+"':$PATH BOTHY_REPO=acme; "+fmt.Sprintf(format, args...))
	}
	assert.Equal(t, 25, strings.Count(run("bothy revert %d --diff", second), "-second\n+first\n"))
	assert.Equal(t, 25, strings.Count(run("bothy restore %d --all --diff", first), "-second\n+first\n"))
	assert.Equal(t, second, get[models.Head](w, "/head").Version, "--diff changes nothing")

	w.land(move("f00.md", "moved.md"))
	run("bothy restore %d f00.md --follow", first)
	assert.Equal(t, "first\n", string(w.get("/file?path=moved.md").Body))
}
