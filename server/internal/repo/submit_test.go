package repo

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

type (
	changes = []models.Change
	content = map[string]string
)

const fiveLines = "1\n2\n3\n4\n5\n"

func (c cell) seed(files content) int64 {
	c.t.Helper()
	var all changes
	for _, path := range slices.Sorted(maps.Keys(files)) {
		all = append(all, put(path, files[path]))
	}
	return c.land(all...)
}

func TestReplayOnAStaleBase(t *testing.T) {
	for name, test := range map[string]struct {
		base         content
		theirs, mine changes
		want         content
		merged       []string
		conflict     string
	}{
		"different files": {theirs: changes{put("a", "1")}, mine: changes{put("b", "2")}, want: content{"a": "1", "b": "2"}},
		"different lines": {base: content{"f": fiveLines}, theirs: changes{put("f", "one\n2\n3\n4\n5\n")}, mine: changes{put("f", "1\n2\n3\n4\nfive\n")},
			want: content{"f": "one\n2\n3\n4\nfive\n"}, merged: []string{"f"}},
		"the same line":   {base: content{"f": "a\n"}, theirs: changes{put("f", "b\n")}, mine: changes{put("f", "c\n")}, conflict: "both_edited"},
		"the same change": {base: content{"f": "a\n"}, theirs: changes{put("f", "b\n"), put("g", "x")}, mine: changes{put("f", "b\n"), put("g", "x")}, want: content{"f": "b\n", "g": "x"}},
		"two additions to a note": {base: content{"n.md": "a\n"}, theirs: changes{put("n.md", "a\nb\n")}, mine: changes{put("n.md", "a\nc\n")},
			want: content{"n.md": "a\nb\nc\n"}, merged: []string{"n.md"}},
		"two additions to code": {base: content{"n.go": "a\n"}, theirs: changes{put("n.go", "a\nb\n")}, mine: changes{put("n.go", "a\nc\n")}, conflict: "both_edited"},
		"two appends": {base: content{"n.go": "a\n"}, theirs: changes{appendTo("n.go", "b\n")}, mine: changes{appendTo("n.go", "c\n")},
			want: content{"n.go": "a\nb\nc\n"}, merged: []string{"n.go"}},
		"JSON that stays valid": {base: content{"d.json": "[\n1,\n\n\n2\n]\n"}, theirs: changes{put("d.json", "[\n\n\n2\n]\n")}, mine: changes{put("d.json", "[\n1,\n\n\n2]\n")},
			want: content{"d.json": "[\n\n\n2]\n"}, merged: []string{"d.json"}},
		"an edit follows two moves": {base: content{"a": fiveLines}, theirs: changes{move("a", "b"), move("b", "d/c")}, mine: changes{put("a", "new\n")},
			want: content{"d/c": "new\n"}, merged: []string{"d/c"}},
		"an edit follows a delete and add": {base: content{"a": fiveLines}, theirs: changes{remove("a"), put("b", fiveLines)}, mine: changes{replace("a", "3", "x")},
			want: content{"b": "1\n2\nx\n4\n5\n"}, merged: []string{"b"}},
		"a move carries an edit": {base: content{"a": "1"}, theirs: changes{put("a", "2")}, mine: changes{move("a", "b")}, want: content{"b": "2"}},
		"a move and an edit against an edit": {base: content{"a": fiveLines}, theirs: changes{replace("a", "1", "one")}, mine: changes{move("a", "b"), put("b", "1\n2\n3\n4\nfive\n")},
			want: content{"b": "one\n2\n3\n4\nfive\n"}, merged: []string{"b"}},
		"a put after an append keeps their edit": {base: content{"a": fiveLines}, theirs: changes{replace("a", "1", "one")}, mine: changes{appendTo("a", "6\n"), put("a", fiveLines+"6\n")},
			want: content{"a": "one\n2\n3\n4\n5\n6\n"}, merged: []string{"a"}},
		"the same move":            {base: content{"a": "1"}, theirs: changes{move("a", "b")}, mine: changes{move("a", "b")}, want: content{"b": "1"}},
		"different moves":          {base: content{"a": "1"}, theirs: changes{move("a", "b")}, mine: changes{move("a", "c")}, conflict: "missing"},
		"a move onto a new file":   {base: content{"a": "1"}, theirs: changes{put("b", "2")}, mine: changes{move("a", "b")}, conflict: "exists"},
		"delete against move":      {base: content{"a": "1"}, theirs: changes{move("a", "b")}, mine: changes{remove("a")}, conflict: "edit_delete"},
		"the same move, spelt out": {base: content{"a": "1"}, theirs: changes{move("a", "b")}, mine: changes{remove("a"), put("b", "1")}, want: content{"b": "1"}},
		"two changes of mode":      {base: content{"a": "1"}, theirs: changes{link("a", "t")}, mine: changes{{Op: "put", Path: "a", Text: new("1"), Mode: "executable"}}, conflict: "both_edited"},
		"edit against delete":      {base: content{"a": "1"}, theirs: changes{remove("a")}, mine: changes{put("a", "2")}, conflict: "edit_delete"},
		"delete against edit":      {base: content{"a": "1"}, theirs: changes{put("a", "2")}, mine: changes{remove("a")}, conflict: "edit_delete"},
		"delete against delete":    {base: content{"d/a": "1"}, theirs: changes{remove("d")}, mine: changes{remove("d/a"), remove("d")}, want: content{}},
		"a folder that has grown":  {base: content{"d/a": "1"}, theirs: changes{put("d/b", "2")}, mine: changes{remove("d")}, conflict: "edit_delete"},
		"add against add":          {theirs: changes{put("a.md", "1\n")}, mine: changes{put("a.md", "2\n")}, conflict: "both_added"},
		"file against folder":      {theirs: changes{put("a/b", "1")}, mine: changes{put("a", "2")}, conflict: "file_folder"},
		"folder against file":      {theirs: changes{put("a", "1")}, mine: changes{put("a/b", "2")}, conflict: "file_folder"},
		"two binaries":             {base: content{"a.bin": "\x000"}, theirs: changes{put("a.bin", "\x001")}, mine: changes{put("a.bin", "\x002")}, conflict: "binary"},
		"the same text in LFS":     {base: content{"a.pdf": "0"}, theirs: changes{put("a.pdf", "1")}, mine: changes{put("a.pdf", "1")}, want: content{"a.pdf": "1"}},
		"two new binaries":         {theirs: changes{put("a", "\x001")}, mine: changes{put("b", "\x002")}, want: content{"a": "\x001", "b": "\x002"}},
		"old text that is gone":    {base: content{"a": "x"}, theirs: changes{put("a", "y")}, mine: changes{replace("a", "x", "z")}, conflict: "no_match"},
		"old text that overlaps":   {base: content{"a": "aaa"}, mine: changes{replace("a", "aa", "z")}, conflict: "no_match"},
		"a mistyped delete":        {mine: changes{remove("nope")}, conflict: "missing"},
		"changes apply in order": {base: content{"d/a": "1", "d/e/b": "2"}, mine: changes{move("d", "x"), put("d", "3"), appendTo("x/a", "+"), replace("d", "3", "4"), appendTo("new", "5"), remove("x/e")},
			want: content{"x/a": "1+", "d": "4", "new": "5"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCell(t)
			base := c.seed(test.base)
			c.asRun("other").land(test.theirs...)
			before := c.state()

			result, err := c.replay(base, test.mine...)

			if test.conflict != "" {
				conflicts := refused(t, err, problem.Conflict).Conflicts
				require.Len(t, conflicts, 1)
				require.Equal(t, test.conflict, conflicts[0].Reason)
				require.Equal(t, before, c.state())
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.want, c.files())
			require.ElementsMatch(t, test.merged, result.Merged)
			c.verify()
		})
	}
}

func TestAConflictShowsBothSidesAndWhoChangedIt(t *testing.T) {
	c := newCell(t)
	base := c.land(put("plan.md", "draft\n"))
	c.asRun("night").land(put("plan.md", "theirs\n"))

	_, err := c.replay(base, put("plan.md", "mine\n"), put("clean.md", "x"))

	conflict := refused(t, err, problem.Conflict).Conflicts[0]
	require.Equal(t, "mine\n", *conflict.Mine.Text)
	require.Equal(t, "theirs\n", *conflict.Theirs.Text)
	require.Equal(t, "night", conflict.ChangedBy.Run)
	require.NotContains(t, c.files(), "clean.md")
}

func TestRejectIsTheDefault(t *testing.T) {
	c := newCell(t)
	c.land(put("a", "1"))
	head := c.land(put("b", "1"))

	_, err := c.Submit(c.ctx(), c.grant, "", models.Submission{Base: new(int64(0)), Changes: changes{put("c", "1")}})

	facts := refused(t, err, problem.StaleBase)
	require.Equal(t, head, facts.Head.Version)
	require.Equal(t, []string{"a", "b"}, facts.ChangedPaths)
}

func TestWithoutABaseNothingIsOverwritten(t *testing.T) {
	c := newCell(t)
	c.land(put("a", "1"))
	submit := func(all ...models.Change) error {
		_, err := c.Submit(c.ctx(), c.grant, "", models.Submission{Changes: all})
		return err
	}
	refused(t, submit(put("a", "2")), problem.Conflict)
	refused(t, submit(remove("a")), problem.Conflict)
	refused(t, submit(appendTo("a", "+"), put("a", "2")), problem.Conflict)
	refused(t, submit(move("a", "b"), put("b", "2")), problem.Conflict)
	refused(t, submit(move("a", "b"), remove("b")), problem.Conflict)
	require.NoError(t, submit(put("b", "1"), put("b", "2"), appendTo("a", "+"), move("a", "c")))
	require.Equal(t, content{"b": "2", "c": "1+"}, c.files())
}

func TestEachChangeMayHaveItsOwnBase(t *testing.T) {
	c := newCell(t)
	read := c.land(put("f", fiveLines))
	head := c.land(replace("f", "1", "one"))
	change := put("f", "1\n2\n3\n4\nfive\n")
	change.Base = &read

	_, err := c.Submit(c.ctx(), c.grant, "", models.Submission{Base: &head, Changes: changes{change}})
	refused(t, err, problem.StaleBase)

	_, err = c.replay(head, change)
	require.NoError(t, err)
	require.Equal(t, "one\n2\n3\n4\nfive\n", c.files()["f"])
}

func TestReadsThatChangedAreConflicts(t *testing.T) {
	c := newCell(t)
	base := c.seed(content{"data/q3.csv": "1", "same": "1"})
	c.land(put("data/q4.csv", "2"))
	submit := func(reads ...string) error {
		_, err := c.Submit(c.ctx(), c.grant, "", models.Submission{Base: &base, OnStale: models.OnStaleReplay, Reads: reads, Changes: changes{put("out", "x")}})
		return err
	}
	require.Equal(t, "read_changed", refused(t, submit("data/"), problem.Conflict).Conflicts[0].Reason)
	refused(t, submit("./data/q4.csv"), problem.Conflict)
	require.NoError(t, submit("data/q3.csv", "same", "absent"))
}

func TestAnotherHistoryIsNoticed(t *testing.T) {
	c := newCell(t)
	head := c.land(put("a", "1"))
	for _, submission := range []models.Submission{{Base: new(head + 1)}, {Base: &head, RepoID: "other"}, {Base: new(head - 1), BaseTree: c.state().Tree.String()}} {
		_, err := c.Submit(c.ctx(), c.grant, "", submission)
		refused(t, err, problem.HistoryChanged)
	}
}

func TestMalformedChangesAreNamed(t *testing.T) {
	c := newCell(t)
	for want, change := range map[string]models.Change{
		`exactly one of "text", "base64", "lfs"`: {Op: "put", Path: "a"},
		`"to" does not go with this op`:          {Op: "delete", Path: "a", To: "b"},
		`needs "new"`:                            {Op: "edit", Path: "a", Old: "x"},
		`into itself`:                            move("a", "a/b"),
		`SHA-256`:                                {Op: "put", Path: "a", LFS: &models.LFSObject{OID: "../x", Size: 1}},
	} {
		_, err := c.replay(0, change)
		refused(t, err, problem.InvalidRequest)
		require.ErrorContains(t, err, want)
	}
}

func TestWritablePathsHold(t *testing.T) {
	c := newCell(t)
	base := c.seed(content{"notes/a": "1", "notes/gone": "2", "plan": "3"})
	c.land(move("notes/gone", "private/gone"))
	c.grant.WritePaths = []string{"notes"}
	for _, change := range (changes{put("notes2/a", "x"), remove("plan"), move("plan", "notes/plan"), move("notes/a", "a"), put("notes/gone", "follows the move"), appendTo(".gitattributes", "* diff\n")}) {
		_, err := c.replay(base, change)
		refused(t, err, problem.Forbidden)
	}
	// The service's own attribute line is no write of the token's.
	c.land(put("notes/data", "\x00"))
	require.Contains(t, c.filesAt(c.state().Version)[".gitattributes"], "/notes/data filter=lfs")

	c.grant.Write = false
	_, err := c.replay(base, put("notes/b", "x"))
	refused(t, err, problem.Forbidden)
}

func TestVerbatimSaysThatThereIsNothingToFetch(t *testing.T) {
	c := newCell(t)
	c.land(put("first.md", "one\n"))
	for name, want := range map[string]struct {
		behind   int64
		change   models.Change
		verbatim bool
	}{
		"text":          {0, put("a.md", "text\n"), true},
		"stale":         {1, put("b.md", "text\n"), false},
		"by pattern":    {0, put("c.pdf", "text\n"), false},
		"binary":        {0, put("d.dat", "\x00"), false},
		"attributes":    {0, put("e/.gitattributes", "*.x text\n"), false},
		"its own base":  {0, models.Change{Op: models.ChangeOpPut, Path: "f.md", Text: new("text\n"), Base: new(int64(0))}, false},
		"nothing to do": {0, put("first.md", "one\n"), false},
	} {
		result, err := c.replay(c.state().Version-want.behind, want.change)
		require.NoError(t, err, name)
		require.Equal(t, want.verbatim, result.Verbatim, name)
	}
}
