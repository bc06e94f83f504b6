package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

const (
	report   = "# Report\n\n## Sales\n\n- North grew by a tenth.\n- South was flat all year.\n\n## Costs\n\n- Rent went up in May.\n- Power fell in June.\n"
	runsItem = "- East doubled, says the run.\n"
)

func withRunsItem(text string) string { return strings.Replace(text, "- South", runsItem+"- South", 1) }

func deploys(entries ...string) (text string) {
	for _, entry := range entries {
		status, by, _ := strings.Cut(entry, " ")
		text += fmt.Sprintf("## Deploy\nstatus: %s\nby: %s\n\n", status, by)
	}
	return text
}

func undoRun(c Cell, run string) models.WriteResult {
	c.T.Helper()
	result, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: run})
	require.NoError(c.T, err)
	return result
}

func TestUndoFollowsWhatTheRunWrote(t *testing.T) {
	sales, costs, _ := strings.Cut(strings.TrimPrefix(report, "# Report\n\n"), "\n## Costs")
	swapped := "# Report\n\n## Costs" + costs + "\n" + sales
	edited := strings.Replace(report, "May", "April", 1)
	added := run(Put("r.md", withRunsItem(report)))
	for name, test := range map[string]struct {
		turns  []turn
		want   Content
		reason string
	}{
		"entries with the same lines": {
			turns: []turn{person(Put("r.md", deploys("ok old"))), run(Put("r.md", deploys("failed run", "ok old"))), person(Put("r.md", deploys("failed ann", "failed run", "ok old")))},
			want:  Content{"r.md": deploys("failed ann", "ok old")},
		},
		"renamed and edited at once": {turns: []turn{added, person(Remove("r.md"), Put("new.md", withRunsItem(edited)))}, want: Content{"new.md": edited}},
		"sections swapped":           {turns: []turn{added, person(Put("r.md", withRunsItem(swapped)))}, want: Content{"r.md": swapped}},
		"sorted": {
			turns: []turn{person(Put("r.md", "- pear\n- fig\n")), run(AppendTo("r.md", "- kiwi\n")), person(Put("r.md", "- fig\n- kiwi\n- pear\n"))},
			want:  Content{"r.md": "- fig\n- pear\n"},
		},
		"deleted and brought back":       {turns: []turn{added, person(Remove("r.md")), person(Put("r.md", withRunsItem(edited)))}, want: Content{"r.md": edited}},
		"removed by hand":                {turns: []turn{added, person(Put("r.md", edited))}, want: Content{"r.md": edited}},
		"cut, and pasted in a later one": {turns: []turn{added, person(Put("r.md", report)), person(AppendTo("r.md", runsItem))}, reason: "out_of_reach"},
		"moved to another file":          {turns: []turn{added, person(Put("r.md", report), Put("other.txt", "Notes\n\n"+runsItem))}, reason: "out_of_reach"},
		"copied, and removed later":      {turns: []turn{added, person(Put("other.md", runsItem)), person(Remove("r.md"))}, reason: "out_of_reach"},
		"a log that was rotated": {
			turns:  []turn{person(Put("a.log", "start\n")), run(AppendTo("a.log", "bad\n")), person(Put("a.log", ""), Put("a.1.log", "start\nbad\n"))},
			reason: "out_of_reach",
		},
		"a sentence of a paragraph": {
			turns: []turn{person(Put("r.md", "One is here. Two is there.\n")), run(Replace("r.md", "One is", "One was")), person(Put("r.md", "One was here. Two is\nelsewhere.\n"))},
			want:  Content{"r.md": "One is here. Two is\nelsewhere.\n"},
		},
		"a row that was numbered again": {
			turns:  []turn{person(Put("t.csv", "id,a\n1,x\n2,y\n")), run(AppendTo("t.csv", "3,z\n")), person(Put("t.csv", "id,a\n1,y\n2,z\n"))},
			reason: "out_of_reach",
		},
		"a cell of a row that was renamed": {
			turns:  []turn{person(Put("t.csv", "name,qty\nan,5\nbo,6\n")), run(Replace("t.csv", "5", "9")), person(Replace("t.csv", "an,", "ana,"))},
			reason: "out_of_reach",
		},
		"source code that now has Windows line ends": {
			turns: []turn{person(Put("a.py", "a\nb\nc\n")), run(Put("a.py", "a\nc\n")), person(Put("a.py", "a\r\nc\r\nd\r\n"))},
			want:  Content{"r.md": report, "a.py": "a\r\nb\r\nc\r\nd\r\n"},
		},
		"a column": {
			turns: []turn{person(Put("t.csv", "id,a\n1,x\n")), run(Put("t.csv", "id,a,b\n1,x,y\n")), person(Put("t.csv", "id,a,b\n1,z,y\n2,w,\n"))},
			want:  Content{"r.md": report, "t.csv": "id,a\n1,z\n2,w\n"},
		},
		"a table that the run started": {
			turns: []turn{run(Put("t.csv", "id,a\n1,x\n")), person(AppendTo("t.csv", "2,y\n"))},
			want:  Content{"r.md": report, "t.csv": "id,a\n2,y\n"},
		},
		"a key that someone has set again": {
			turns:  []turn{person(Put("c.json", `{"a":1,"b":2}`)), run(Put("c.json", `{"b":2}`)), person(Put("c.json", `{"b":2,"a":3}`))},
			reason: "both_edited",
		},
		"a line in the run's function": {
			turns:  []turn{person(Put("a.go", "package a\n")), run(AppendTo("a.go", "\nfunc f() {\n\tg()\n}\n")), person(Replace("a.go", "\tg()\n", "\tg()\n\th()\n"))},
			reason: "both_edited",
		},
		"a broken version between": {
			turns: []turn{person(Put("c.json", `{"a":1}`)), run(Put("c.json", `{"a":1,"b":2}`)), person(Put("c.json", `{"a":1,"b":2,`)), person(Put("c.json", `{"a":1,"b":2,"c":3}`))},
			want:  Content{"r.md": report, "c.json": `{"a":1,"c":3}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCell(t)
			c.Seed(Content{"r.md": report})
			play(c, test.turns)

			_, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "bad"})

			if test.reason != "" {
				require.Equal(t, test.reason, Refused(t, err, problem.Conflict).Conflicts[0].Reason)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.want, c.Files())
			c.Verify()
		})
	}
}

func TestAnUndoneRunStaysUndone(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"n.md": "- one\n"})
	c.AsRun("a").Land(AppendTo("n.md", "- same\n"))
	undoRun(c, "a")
	c.Land(AppendTo("n.md", "- same\n"))
	c.AsRun("b").Land(AppendTo("n.md", "- b\n"))
	head := undoRun(c, "b").Version

	again := undoRun(c, "a")

	require.Equal(t, Content{"n.md": "- one\n- same\n"}, c.Files())
	require.Equal(t, head, again.Version)
}

func TestAnUndoHoldsWhenHiddenTextComesBack(t *testing.T) {
	const start = "# Notes\n\n## Open\n\n- one\n"
	for name, hide := range map[string]models.Change{"the file": Remove("n.md"), "the section": Put("n.md", "# Notes\n")} {
		t.Run(name, func(t *testing.T) {
			c := NewCell(t)
			c.Seed(Content{"n.md": start})
			c.AsRun("a").Land(AppendTo("n.md", "- a\n"))
			c.Land(AppendTo("n.md", "- two\n"))
			c.AsRun("b").Land(hide)

			require.False(t, undoRun(c, "a").Changed)
			undoRun(c, "b")

			require.Equal(t, Content{"n.md": start + "- two\n"}, c.Files())
			c.Verify()
		})
	}
}

func TestAnUndoOfHiddenTextCanBeRevertedOnlyWhileItIsHidden(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"n.md": "- one\n"})
	c.AsRun("a").Land(AppendTo("n.md", "- a\n"))
	c.AsRun("b").Land(Remove("n.md"))
	_, err := c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: undoRun(c, "a").Version})
	require.NoError(t, err)
	hidden := undoRun(c, "a").Version
	undoRun(c, "b")

	_, err = c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: hidden})

	require.Equal(t, "out_of_reach", Refused(t, err, problem.Conflict).Conflicts[0].Reason)
}

func TestUndoAfterARestoreThatBroughtTheRunBack(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"n.md": "- one\n"})
	c.AsRun("a").Land(AppendTo("n.md", "- a\n"))
	withRun := c.Land(AppendTo("n.md", "- two\n"))
	undoRun(c, "a")
	_, err := c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: withRun})
	require.NoError(t, err)

	undoRun(c, "a")

	require.Equal(t, Content{"n.md": "- one\n- two\n"}, c.Files())
}

func TestASkippedFileCanBeUndoneLater(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"a.md": "It is one.\n", "b.md": "- one\n"})
	byRun := c.AsRun("a").Land(Put("a.md", "It is two.\n"), AppendTo("b.md", "- a\n"))
	edit := c.AsRun("editor").Land(Put("a.md", "It is three.\n"))
	c.Land(AppendTo("a.md", "\nMore.\n"))
	undoneIn := func() (int64, bool) {
		history := c.Repo().Journal.Timeline(c.State().Version)
		defer history.Close()
		return history.Rollbacks().UndoneIn(byRun)
	}

	first, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "a", SkipConflicts: true})
	require.NoError(t, err)
	place := first.Skipped[0].Places[0]
	require.Equal(t, []any{"It is two.", "It is three.", "It is one.", edit}, []any{place.Base, place.Theirs, place.Mine, place.ChangedBy.Version})
	by, partly := undoneIn()
	require.Equal(t, []any{first.Version, true}, []any{by, partly})

	undoRun(c, "editor")
	second := undoRun(c, "a")
	require.Equal(t, Content{"a.md": "It is one.\n\nMore.\n", "b.md": "- one\n"}, c.Files())
	by, partly = undoneIn()
	require.Equal(t, []any{second.Version, false}, []any{by, partly})
}

func TestAHeadingStaysForWhatOthersPutUnderIt(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"n.md": "# Notes\n"})
	play(c, []turn{run(AppendTo("n.md", "\n## Risks\n\n- fire\n")), person(AppendTo("n.md", "- flood\n"))})

	result := undoRun(c, "bad")

	require.Equal(t, Content{"n.md": "# Notes\n\n## Risks\n\n- flood\n"}, c.Files())
	require.Equal(t, []models.LeftInPlace{{Path: "n.md", Text: "## Risks"}}, result.LeftInPlace)
}

func TestTwoAgentsWithOneRunID(t *testing.T) {
	c := NewCell(t)
	first, second := c.AsRun("nightly"), c.AsRun("nightly")
	first.Grant.Actor.Agent, second.Grant.Actor.Agent = "reader", "writer"
	c.Land(Put("a.log", "start\n"))
	first.Land(AppendTo("a.log", "read\n"))
	second.Land(AppendTo("a.log", "wrote\n"))

	_, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "nightly"})
	require.Equal(t, []string{"reader", "writer"}, Refused(t, err, problem.InvalidRequest).Agents)
	for _, step := range [][2]string{{"reader", "start\nwrote\n"}, {"writer", "start\n"}} {
		_, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "nightly", Agent: step[0]})
		require.NoError(t, err)
		require.Equal(t, Content{"a.log": step[1]}, c.Files())
	}
}

func TestUndoHoldsToItsPreview(t *testing.T) {
	c := NewCell(t)
	c.Seed(Content{"n.md": "One is here. Two is there.\n"})
	previewed := c.AsRun("a").Land(Replace("n.md", "here. Two", "gone. Two"))
	c.Land(Replace("n.md", "there", "elsewhere"))
	undo := func(base int64, dryRun bool) error {
		_, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "a", Base: &base, DryRun: dryRun})
		return err
	}
	require.NoError(t, undo(previewed, true), "another sentence does not change the outcome")

	head := c.AsRun("a").Land(Put("late.md", "The run went on.\n"))
	fresh := Refused(t, undo(previewed, false), problem.StaleBase).Preview
	require.Equal(t, []models.PathChange{{Op: "delete", Path: "late.md"}, {Op: "modify", Path: "n.md"}}, fresh.Changes)
	require.Equal(t, head, c.State().Version)

	require.NoError(t, undo(fresh.Version, false))
	require.Equal(t, Content{"n.md": "One is here. Two is elsewhere.\n"}, c.Files())
}

func TestEachPlaceOfAConflictNamesItsWriter(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"t.csv": "id,n\na,1\nb,1\nc,1\nd,1\n"})
	c.AsRun("first").Land(Replace("t.csv", "a,1", "a,2"))
	c.AsRun("second").Land(Replace("t.csv", "b,1", "b,2"))
	c.AsRun("last").Land(Replace("t.csv", "c,1", "c,2"))

	_, err := c.Replay(base, Put("t.csv", "id,n\na,3\nb,3\nc,1\nd,3\n"))

	conflict := Refused(t, err, problem.Conflict).Conflicts[0]
	var places []string
	for _, place := range conflict.Places {
		places = append(places, fmt.Sprint(place.Line, " ", place.Within, " ", place.Base, place.Theirs, place.Mine, " ", place.ChangedBy.Run))
	}
	require.Equal(t, []string{"2 a > n 123 first", "3 b > n 123 second"}, places)
	require.Equal(t, "first", conflict.ChangedBy.Run)
	require.Equal(t, "id,n\na,3\nb,3\nc,2\nd,3\n", *conflict.MergedMine)
	require.Equal(t, "id,n\na,2\nb,2\nc,2\nd,3\n", *conflict.MergedTheirs)
}
