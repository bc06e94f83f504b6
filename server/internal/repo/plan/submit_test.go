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

const fiveLines = "1\n2\n3\n4\n5\n"

func TestReplayOnAStaleBase(t *testing.T) {
	for name, test := range map[string]struct {
		base         Content
		theirs, mine Changes
		want         Content
		merged       []string
		conflict     string
	}{
		"different files": {theirs: Changes{Put("a", "1")}, mine: Changes{Put("b", "2")}, want: Content{"a": "1", "b": "2"}},
		"different lines": {base: Content{"f": fiveLines}, theirs: Changes{Put("f", "one\n2\n3\n4\n5\n")}, mine: Changes{Put("f", "1\n2\n3\n4\nfive\n")},
			want: Content{"f": "one\n2\n3\n4\nfive\n"}, merged: []string{"f"}},
		"the same line":   {base: Content{"f": "a\n"}, theirs: Changes{Put("f", "b\n")}, mine: Changes{Put("f", "c\n")}, conflict: "both_edited"},
		"the same change": {base: Content{"f": "a\n"}, theirs: Changes{Put("f", "b\n"), Put("g", "x")}, mine: Changes{Put("f", "b\n"), Put("g", "x")}, want: Content{"f": "b\n", "g": "x"}},
		"two additions to a note": {base: Content{"n.md": "a\n"}, theirs: Changes{Put("n.md", "a\nb\n")}, mine: Changes{Put("n.md", "a\nc\n")},
			want: Content{"n.md": "a\nb\nc\n"}, merged: []string{"n.md"}},
		"two additions to code": {base: Content{"n.go": "a\n"}, theirs: Changes{Put("n.go", "a\nb\n")}, mine: Changes{Put("n.go", "a\nc\n")}, conflict: "both_edited"},
		"two appends": {base: Content{"n.go": "a\n"}, theirs: Changes{AppendTo("n.go", "b\n")}, mine: Changes{AppendTo("n.go", "c\n")},
			want: Content{"n.go": "a\nb\nc\n"}, merged: []string{"n.go"}},
		"JSON that stays valid": {base: Content{"d.json": "[\n1,\n\n\n2\n]\n"}, theirs: Changes{Put("d.json", "[\n\n\n2\n]\n")}, mine: Changes{Put("d.json", "[\n1,\n\n\n2]\n")},
			want: Content{"d.json": "[\n\n\n2]\n"}, merged: []string{"d.json"}},
		"an edit follows two moves": {base: Content{"a": fiveLines}, theirs: Changes{Move("a", "b"), Move("b", "d/c")}, mine: Changes{Put("a", "new\n")},
			want: Content{"d/c": "new\n"}, merged: []string{"d/c"}},
		"an edit follows a delete and add": {base: Content{"a": fiveLines}, theirs: Changes{Remove("a"), Put("b", fiveLines)}, mine: Changes{Replace("a", "3", "x")},
			want: Content{"b": "1\n2\nx\n4\n5\n"}, merged: []string{"b"}},
		"a move carries an edit": {base: Content{"a": "1"}, theirs: Changes{Put("a", "2")}, mine: Changes{Move("a", "b")}, want: Content{"b": "2"}},
		"a move and an edit against an edit": {base: Content{"a": fiveLines}, theirs: Changes{Replace("a", "1", "one")}, mine: Changes{Move("a", "b"), Put("b", "1\n2\n3\n4\nfive\n")},
			want: Content{"b": "one\n2\n3\n4\nfive\n"}, merged: []string{"b"}},
		"a put after an append keeps their edit": {base: Content{"a": fiveLines}, theirs: Changes{Replace("a", "1", "one")}, mine: Changes{AppendTo("a", "6\n"), Put("a", fiveLines+"6\n")},
			want: Content{"a": "one\n2\n3\n4\n5\n6\n"}, merged: []string{"a"}},
		"the same move":            {base: Content{"a": "1"}, theirs: Changes{Move("a", "b")}, mine: Changes{Move("a", "b")}, want: Content{"b": "1"}},
		"different moves":          {base: Content{"a": "1"}, theirs: Changes{Move("a", "b")}, mine: Changes{Move("a", "c")}, conflict: "missing"},
		"a move onto a new file":   {base: Content{"a": "1"}, theirs: Changes{Put("b", "2")}, mine: Changes{Move("a", "b")}, conflict: "exists"},
		"delete against move":      {base: Content{"a": "1"}, theirs: Changes{Move("a", "b")}, mine: Changes{Remove("a")}, conflict: "edit_delete"},
		"the same move, spelt out": {base: Content{"a": "1"}, theirs: Changes{Move("a", "b")}, mine: Changes{Remove("a"), Put("b", "1")}, want: Content{"b": "1"}},
		"two changes of mode":      {base: Content{"a": "1"}, theirs: Changes{Link("a", "t")}, mine: Changes{{Op: "put", Path: "a", Text: new("1"), Mode: "executable"}}, conflict: "both_edited"},
		"edit against delete":      {base: Content{"a": "1"}, theirs: Changes{Remove("a")}, mine: Changes{Put("a", "2")}, conflict: "edit_delete"},
		"delete against edit":      {base: Content{"a": "1"}, theirs: Changes{Put("a", "2")}, mine: Changes{Remove("a")}, conflict: "edit_delete"},
		"delete against delete":    {base: Content{"d/a": "1"}, theirs: Changes{Remove("d")}, mine: Changes{Remove("d/a"), Remove("d")}, want: Content{}},
		"a folder that has grown":  {base: Content{"d/a": "1"}, theirs: Changes{Put("d/b", "2")}, mine: Changes{Remove("d")}, conflict: "edit_delete"},
		"add against add":          {theirs: Changes{Put("a.md", "1\n")}, mine: Changes{Put("a.md", "2\n")}, conflict: "both_added"},
		"file against folder":      {theirs: Changes{Put("a/b", "1")}, mine: Changes{Put("a", "2")}, conflict: "file_folder"},
		"folder against file":      {theirs: Changes{Put("a", "1")}, mine: Changes{Put("a/b", "2")}, conflict: "file_folder"},
		"two binaries":             {base: Content{"a.bin": "\x000"}, theirs: Changes{Put("a.bin", "\x001")}, mine: Changes{Put("a.bin", "\x002")}, conflict: "binary"},
		"the same text in LFS":     {base: Content{"a.pdf": "0"}, theirs: Changes{Put("a.pdf", "1")}, mine: Changes{Put("a.pdf", "1")}, want: Content{"a.pdf": "1"}},
		"two new binaries":         {theirs: Changes{Put("a", "\x001")}, mine: Changes{Put("b", "\x002")}, want: Content{"a": "\x001", "b": "\x002"}},
		"old text that is gone":    {base: Content{"a": "x"}, theirs: Changes{Put("a", "y")}, mine: Changes{Replace("a", "x", "z")}, conflict: "no_match"},
		"old text that overlaps":   {base: Content{"a": "aaa"}, mine: Changes{Replace("a", "aa", "z")}, conflict: "no_match"},
		"a mistyped delete":        {mine: Changes{Remove("nope")}, conflict: "missing"},
		"changes apply in order": {base: Content{"d/a": "1", "d/e/b": "2"}, mine: Changes{Move("d", "x"), Put("d", "3"), AppendTo("x/a", "+"), Replace("d", "3", "4"), AppendTo("new", "5"), Remove("x/e")},
			want: Content{"x/a": "1\n+", "d": "4", "new": "5"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCell(t)
			base := c.Seed(test.base)
			c.AsRun("other").Land(test.theirs...)
			before := c.State()

			result, err := c.Replay(base, test.mine...)

			if test.conflict != "" {
				conflicts := Refused(t, err, problem.Conflict).Conflicts
				require.Len(t, conflicts, 1)
				require.Equal(t, test.conflict, conflicts[0].Reason)
				require.Equal(t, before, c.State())
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.want, c.Files())
			require.ElementsMatch(t, test.merged, result.Merged)
			c.Verify()
		})
	}
}

func TestAConflictShowsBothSidesAndWhoChangedIt(t *testing.T) {
	c := NewCell(t)
	base := c.Land(Put("plan.md", "draft\n"))
	c.AsRun("night").Land(Put("plan.md", "theirs\n"))

	_, err := c.Replay(base, Put("plan.md", "mine\n"), Put("clean.md", "x"))

	conflict := Refused(t, err, problem.Conflict).Conflicts[0]
	require.Equal(t, "mine\n", *conflict.Mine.Text)
	require.Equal(t, "theirs\n", *conflict.Theirs.Text)
	require.Equal(t, "night", conflict.ChangedBy.Run)
	require.NotContains(t, c.Files(), "clean.md")
}

func TestRejectIsTheDefault(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a", "1"))
	head := c.Land(Put("b", "1"))

	_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Base: new(int64(0)), Changes: Changes{Put("c", "1")}})

	facts := Refused(t, err, problem.StaleBase)
	require.Equal(t, head, facts.Head.Version)
	require.Equal(t, []string{"a", "b"}, facts.ChangedPaths)
}

func TestWithoutABaseNothingIsOverwritten(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a", "1"))
	submit := func(all ...models.Change) error {
		_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Changes: all})
		return err
	}
	Refused(t, submit(Put("a", "2")), problem.Conflict)
	Refused(t, submit(Remove("a")), problem.Conflict)
	Refused(t, submit(AppendTo("a", "+"), Put("a", "2")), problem.Conflict)
	Refused(t, submit(Move("a", "b"), Put("b", "2")), problem.Conflict)
	Refused(t, submit(Move("a", "b"), Remove("b")), problem.Conflict)
	require.NoError(t, submit(Put("b", "1"), Put("b", "2"), AppendTo("a", "+"), Move("a", "c")))
	require.Equal(t, Content{"b": "2", "c": "1\n+"}, c.Files())
}

func TestEachChangeMayHaveItsOwnBase(t *testing.T) {
	c := NewCell(t)
	read := c.Land(Put("f", fiveLines))
	head := c.Land(Replace("f", "1", "one"))
	change := Put("f", "1\n2\n3\n4\nfive\n")
	change.Base = &read

	_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Base: &head, Changes: Changes{change}})
	Refused(t, err, problem.StaleBase)

	_, err = c.Replay(head, change)
	require.NoError(t, err)
	require.Equal(t, "one\n2\n3\n4\nfive\n", c.Files()["f"])
}

func TestReadsThatChangedAreConflicts(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"data/q3.csv": "1", "same": "1"})
	c.Land(Put("data/q4.csv", "2"))
	submit := func(reads ...string) error {
		_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Base: &base, OnStale: models.OnStaleReplay, Reads: reads, Changes: Changes{Put("out", "x")}})
		return err
	}
	require.Equal(t, "read_changed", Refused(t, submit("data/"), problem.Conflict).Conflicts[0].Reason)
	Refused(t, submit("./data/q4.csv"), problem.Conflict)
	require.NoError(t, submit("data/q3.csv", "same", "absent"))
}

func TestAnotherHistoryIsNoticed(t *testing.T) {
	c := NewCell(t)
	head := c.Land(Put("a", "1"))
	for _, submission := range []models.Submission{{Base: new(head + 1)}, {Base: &head, RepoID: "other"}, {Base: new(head - 1), BaseTree: c.State().Tree.String()}} {
		_, err := c.Submit(c.Ctx(), c.Grant, "", submission)
		Refused(t, err, problem.HistoryChanged)
	}
}

func TestMalformedChangesAreNamed(t *testing.T) {
	c := NewCell(t)
	for want, change := range map[string]models.Change{
		`exactly one of "text", "base64", "lfs"`: {Op: "put", Path: "a"},
		`"to" does not go with this op`:          {Op: "delete", Path: "a", To: "b"},
		`needs "new"`:                            {Op: "edit", Path: "a", Old: "x"},
		`into itself`:                            Move("a", "a/b"),
		`SHA-256`:                                {Op: "put", Path: "a", LFS: &models.LFSObject{OID: "../x", Size: 1}},
	} {
		_, err := c.Replay(0, change)
		Refused(t, err, problem.InvalidRequest)
		require.ErrorContains(t, err, want)
	}
}

func TestWritablePathsHold(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"notes/a": "1", "notes/gone": "2", "plan": "3"})
	c.Land(Move("notes/gone", "private/gone"))
	c.Grant.WritePaths = []string{"notes"}
	for _, change := range (Changes{Put("notes2/a", "x"), Remove("plan"), Move("plan", "notes/plan"), Move("notes/a", "a"), Put("notes/gone", "follows the move"), AppendTo(".gitattributes", "* diff\n")}) {
		_, err := c.Replay(base, change)
		Refused(t, err, problem.Forbidden)
	}
	// The service's own attribute line is no write of the token's.
	c.Land(Put("notes/data", "\x00"))
	require.Contains(t, c.FilesAt(c.State().Version)[".gitattributes"], "/notes/data filter=lfs")

	c.Grant.Write = false
	_, err := c.Replay(base, Put("notes/b", "x"))
	Refused(t, err, problem.Forbidden)
}

func TestVerbatimSaysThatThereIsNothingToFetch(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("first.md", "one\n"))
	for name, want := range map[string]struct {
		behind   int64
		change   models.Change
		verbatim bool
	}{
		"text":          {0, Put("a.md", "text\n"), true},
		"stale":         {1, Put("b.md", "text\n"), false},
		"by pattern":    {0, Put("c.pdf", "text\n"), false},
		"binary":        {0, Put("d.dat", "\x00"), false},
		"attributes":    {0, Put("e/.gitattributes", "*.x text\n"), false},
		"its own base":  {0, models.Change{Op: models.ChangeOpPut, Path: "f.md", Text: new("text\n"), Base: new(int64(0))}, false},
		"nothing to do": {0, Put("first.md", "one\n"), false},
	} {
		result, err := c.Replay(c.State().Version-want.behind, want.change)
		require.NoError(t, err, name)
		require.Equal(t, want.verbatim, result.Verbatim, name)
	}
}

func TestALargeMergeIsWorkedOutAgainIfTheFileChangesMeanwhile(t *testing.T) {
	c, around := Interruptible(NewCell(t))
	rows := "id,n\n"
	for i := range 10_000 {
		rows += fmt.Sprintf("row%d,0\n", i)
	}
	base := c.Seed(Content{"t.csv": rows})
	c.Land(Replace("t.csv", "row1,0", "row1,1"))
	around(func(swap func() error) error {
		c.Replica().Land(Replace("t.csv", "row2,0", "row2,2"))
		return swap()
	})

	_, err := c.Replay(base, Put("t.csv", strings.Replace(rows, "row3,0", "row3,3", 1)))

	require.NoError(t, err)
	require.Equal(t, strings.Replace(rows, "row1,0\nrow2,0\nrow3,0", "row1,1\nrow2,2\nrow3,3", 1), c.Files()["t.csv"])
}
