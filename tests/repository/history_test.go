package repository_test

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestHistoryFiltersHoldThroughMovesCompactionAndRestart(t *testing.T) {
	w := newWorkspace(t)
	night := w.asRun("night")
	w.land(put("notes/a", "1"), put("notes/b", "2"))
	night.land(appendTo("notes/a", "+"))
	w.land(move("notes", "archive"))
	night.land(put("notes/a", "another file"))
	w.land(move("archive/a", "archive/c"), appendTo("archive/c", "+"))
	night.land(put("other", "x"))
	third := get[models.HistoryPage](w, "/history?version=3&limit=1").Items[0].Time

	check := func() {
		for query, want := range map[string][]int64{
			"":                         {6, 5, 4, 3, 2, 1, 0},
			"since_version=2":          {6, 5, 4, 3},
			"since_version=99":         nil,
			"run=night":                {6, 4, 2},
			"agent=bot&user=admin":     {6, 4, 2},
			"user=nobody":              nil,
			"path=archive/c":           {5, 3, 2, 1},
			"path=archive/c&run=night": {2},
			"path=archive":             {5, 3, 2, 1},
			"since_time=" + third.Format(time.RFC3339Nano): {6, 5, 4},
		} {
			require.Equal(t, want, mapItems(listAll[models.HistoryItem](w, "/history?"+query), func(item models.HistoryItem) int64 { return item.Version }), query)
		}
		require.Equal(t, get[models.Head](w, "/head").Commit, get[models.HistoryPage](w, "/history").Items[0].Commit)
	}
	check()
	w.compactTo(2)
	w.server.Restart()
	check()
	require.Equal(t, []bool{true, true, true, false, false, false, false}, mapItems(get[models.HistoryPage](w, "/history").Items, func(item models.HistoryItem) bool { return item.Retained }))
}

func TestDiffAndBlameDecodeText(t *testing.T) {
	w := newWorkspace(t)
	save := func(path, content string) models.Change {
		return models.Change{Op: models.ChangeOpPut, Path: path, Base64: new([]byte(content))}
	}
	w.land(save("old.csv", "name\nM\xfcller\n"), save("wide.txt", "\xff\xfea\x00\n\x00"))
	w.land(save("old.csv", "name\nM\xf6ller\n"), save("wide.txt", "\xff\xfea\x00\n\x00\xe4\x00\n\x00"))

	// UTF-16 is kept in LFS, so it is compared once the parser has found that it is no document.
	require.Eventually(t, func() bool { return get[models.DiffPage](w, "/diff").Items[1].Patch != "" }, harness.Patience, harness.Tick)
	files := listAll[models.FileDiff](w, "/diff?to=2")
	require.Equal(t, "@@ -1,2 +1,2 @@\n name\n-Müller\n+Möller\n", files[0].Patch)
	require.Contains(t, files[0].Note, "a guess")
	require.Equal(t, "@@ -1 +1,2 @@\n a\n+ä\n", files[1].Patch)
	for path, want := range map[string]models.BlameLine{"old.csv": {Text: "Möller", Guessed: true}, "wide.txt": {Text: "ä"}} {
		lines := listAll[models.BlameLine](w, "/blame?path="+path)
		require.Equal(t, want, models.BlameLine{Text: lines[1].Text, Guessed: lines[1].Guessed})
		require.Equal(t, []int64{1, 2}, []int64{lines[0].Version, lines[1].Version})
	}
}

func TestDiffAndBlame(t *testing.T) {
	w := newWorkspace(t)
	w.land(put("plan", "one\ntwo\nthree\n"), put("gone", "x\n"), put("same", "y\n"))
	w.asRun("night").land(move("plan", "roadmap"), put("roadmap", "one\n2\nthree\nfour\n"), remove("gone"), move("same", "moved"))
	w.land(put("roadmap", "zero\none\n2\nthree\nfour\n"))

	require.Equal(t, []models.FileDiff{
		{Op: "delete", Path: "gone", Kind: "text", Removed: 1, Patch: "@@ -1 +0,0 @@\n-x\n"},
		{Op: "move", Path: "moved", From: "same", Kind: "text"},
		{Op: "move", Path: "roadmap", From: "plan", Kind: "text", Added: 2, Removed: 1, Patch: "@@ -1,3 +1,4 @@\n one\n-two\n+2\n three\n+four\n",
			Words: []models.WordRange{{Line: 2, Start: 1, End: 4}, {Line: 3, Start: 1, End: 2}}},
	}, listAll[models.FileDiff](w, "/diff?to=2"))
	require.Len(t, listAll[models.FileDiff](w, "/diff?to=0"), 2)
	require.Equal(t, "add", listAll[models.FileDiff](w, "/diff?from=3&to=1&path=gone")[0].Op)

	blame := func() []string {
		return mapItems(listAll[models.BlameLine](w, "/blame?path=roadmap"), func(line models.BlameLine) string {
			return fmt.Sprint(line.Text, " ", line.Version, line.Run, " ", line.OrEarlier)
		})
	}
	require.Equal(t, []string{"zero 3 false", "one 1 false", "2 2night false", "three 1 false", "four 2night false"}, blame())
	w.compactTo(1)
	w.server.Restart()
	require.Equal(t, []string{"zero 3 false", "one 2night true", "2 2night true", "three 2night true", "four 2night true"}, blame())
	require.Equal(t, "version_compacted", code(w.get("/diff?from=1")))
}

func TestBlameAnswersForSentencesAndCells(t *testing.T) {
	w := newWorkspace(t)
	parts := func(path string) (found []string) {
		for _, line := range listAll[models.BlameLine](w, "/blame?path="+path) {
			for _, part := range line.Parts {
				require.Equal(t, part.Text, string([]rune(line.Text)[part.Start:part.End]))
				found = append(found, fmt.Sprint(line.Line, " ", part.Text, " ", part.Version, part.Run))
			}
		}
		return found
	}
	latin := func(content string) models.Change {
		return models.Change{Op: models.ChangeOpPut, Path: "old.csv", Base64: new([]byte(content))}
	}
	w.land(put("a.md", "\ufeffGrüße aus Köln. Es regnet.\r\n"), latin("name,n\nM\xfcller,1\nAdams,2"))
	require.Empty(t, parts("a.md"))
	w.asRun("night").land(put("a.md", "\ufeffGrüße aus Köln. Es schneit.\r\n"), latin("name,n\nM\xfcller,\nAdams,2"))
	w.land(move("a.md", "b.txt"), latin("name,n\nAdams,2\nM\xfcller,"))
	require.Equal(t, []string{"1 Grüße aus Köln. 1", "1 Es schneit. 2night"}, parts("b.txt"))
	require.Equal(t, []string{"3 Müller 1", "3  2night"}, parts("old.csv"))
}

func TestAFileOfTooManyLinesIsNotCompared(t *testing.T) {
	w := newWorkspace(t)
	w.land(put("lines", strings.Repeat("x\n", 1_000_000)))
	// This is more requests than may run at once, so the test would hang or fail if one did not release its slot.
	for range 5 {
		require.Equal(t, 1_000_000, get[models.DiffPage](w, "/diff").Items[0].Added)
	}
	w.land(appendTo("lines", "x\n"))
	require.Equal(t, "the file has too many lines to compare", get[models.DiffPage](w, "/diff").Items[0].Note)
	for range 5 {
		require.Contains(t, string(w.get("/blame?path=lines").Want(http.StatusBadRequest).Body), "too many lines")
	}
}

func TestDocumentsCompareByTheirText(t *testing.T) {
	w := newWorkspace(t)
	w.land(put("memo.rtf", `{\rtf1 Revenue rose.\par Costs {\b fell}.\par}`))
	w.land(put("memo.rtf", `{\rtf1 Revenue {\i rose}.\par Costs rose.\par}`))

	require.Eventually(t, func() bool { return get[models.DiffPage](w, "/diff").Items[0].Note == "" }, harness.Patience, harness.Tick)

	item := get[models.DiffPage](w, "/diff").Items[0]
	require.Equal(t, []any{"document", 1, 1}, []any{item.Kind, item.Added, item.Removed})
	require.Contains(t, item.Patch, "-Costs fell.\n+Costs rose.\n")
	require.EqualValues(t, 1, get[models.BlamePage](w, "/blame?path=memo.rtf").Items[0].Version)
	require.Equal(t, "memo.rtf", get[models.SearchPage](w, "/search?q=Revenue+rose").Items[0].Path)
	w.get("/text?path=memo.rtf&pages=9-7").Want(http.StatusBadRequest)
}

func TestEventsResumeWithoutGaps(t *testing.T) {
	w := newWorkspace(t)
	follow := func(lastEventID string) func() string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, w.URL+"/api/v1"+routes+"/events", nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+w.Token)
		if lastEventID != "" {
			request.Header.Set("Last-Event-ID", lastEventID)
		}
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		t.Cleanup(func() { _ = reply.Body.Close() })
		lines := bufio.NewScanner(reply.Body)
		return func() string {
			for lines.Scan() {
				if id, ok := strings.CutPrefix(lines.Text(), "id: "); ok {
					return id
				}
			}
			return "the end"
		}
	}
	w.land(put("a", "1"))
	next := follow("")
	position := next()
	require.Equal(t, "1", position, "the head's id comes before any event")
	w.land(put("a", "2"))
	require.Equal(t, "2", next())
	require.Equal(t, "2", follow(position)(), "an early reconnect misses nothing")

	w.server.Restart()
	require.Equal(t, "the end", next())
	for i := 3; i <= 5; i++ {
		w.land(put("a", fmt.Sprint(i)))
	}
	w.compactTo(1)
	next = follow("2")
	w.land(put("a", "6"))
	require.Equal(t, []string{"3", "4", "5", "6"}, []string{next(), next(), next(), next()})
}
