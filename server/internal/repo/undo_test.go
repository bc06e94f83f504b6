package repo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

// turn is one version, by the run that is undone or by a person.
type turn struct {
	byRun   bool
	changes changes
}

func run(all ...models.Change) turn    { return turn{true, all} }
func person(all ...models.Change) turn { return turn{false, all} }

func (c cell) play(turns []turn) {
	c.t.Helper()
	for _, next := range turns {
		if next.byRun {
			c.asRun("bad").land(next.changes...)
		} else {
			c.land(next.changes...)
		}
	}
}

func TestUndoKeepsEveryoneElsesEdits(t *testing.T) {
	for name, test := range map[string]struct {
		base     content
		turns    []turn
		want     content
		conflict string
	}{
		"every op": {base: content{"a": "1", "b": "2", "c": "3", "x.pdf": "old"},
			turns: []turn{run(put("a", "x"), remove("b"), move("c", "d/c"), put("new", "\x00"), put("x.pdf", "new")), person(put("mine", "4"))},
			want:  content{"a": "1", "b": "2", "c": "3", "x.pdf": "old", "mine": "4"}},
		"later edits in the same file": {base: content{"f": fiveLines},
			turns: []turn{run(replace("f", "2", "bad")), person(replace("f", "3", "three")), run(replace("f", "5", "bad too"))},
			want:  content{"f": "1\n2\nthree\n4\n5\n"}},
		"interleaved appends": {base: content{"log.md": "0\n"},
			turns: []turn{run(appendTo("log.md", "bad 1\n")), person(appendTo("log.md", "ok 1\n")), run(appendTo("log.md", "bad 2\n")), person(appendTo("log.md", "ok 2\n"))},
			want:  content{"log.md": "0\nok 1\nok 2\n"}},
		"a log that the run started":     {turns: []turn{run(appendTo("log.md", "bad\n")), person(appendTo("log.md", "ok\n"))}, want: content{"log.md": "ok\n"}},
		"moved by someone since":         {base: content{"a": "1"}, turns: []turn{run(put("a", "bad")), person(move("a", "b"))}, want: content{"b": "1"}},
		"moved by the run, edited since": {base: content{"a": "1"}, turns: []turn{run(move("a", "b")), person(put("b", "2"))}, want: content{"a": "2"}},
		"swapped by the run":             {base: content{"a": "1", "b": "2"}, turns: []turn{run(move("a", "t")), run(move("b", "a")), run(move("t", "b"))}, want: content{"a": "1", "b": "2"}},
		"a name used again by the run":   {base: content{"a": "1"}, turns: []turn{run(move("a", "b")), run(put("a", "new")), run(put("b", "bad")), run(remove("b"))}, want: content{"a": "1"}},
		"a file that became a folder":    {base: content{"a": "1"}, turns: []turn{run(remove("a"), put("a/b", "2"))}, want: content{"a": "1"}},
		"deleted by someone since":       {base: content{"a": "1", "b": "1"}, turns: []turn{run(put("a", "bad"), put("b", "bad")), person(remove("a"))}, want: content{"b": "1"}},
		"another file of the same name":  {turns: []turn{run(put("a.json", "{}")), person(remove("a.json")), person(put("a.json", "{}"))}, want: content{"a.json": "{}"}},
		"a name taken in another case":   {base: content{"Docs/a": "1"}, turns: []turn{run(remove("Docs")), person(put("docs/b", "2"))}, conflict: "Docs/a"},
		"the same line edited since":     {base: content{"a": "1\n"}, turns: []turn{run(put("a", "bad\n")), person(put("a", "fixed\n"))}, conflict: "a"},
		"a new file edited since":        {turns: []turn{run(put("a.go", "bad\n")), person(appendTo("a.go", "ok\n"))}, conflict: "a.go"},
		"a binary replaced since":        {base: content{"a.png": "1"}, turns: []turn{run(put("a.png", "2")), person(put("a.png", "3"))}, conflict: "a.png"},
		"a name taken since":             {base: content{"a": "1"}, turns: []turn{run(move("a", "b")), person(put("a", "other"))}, conflict: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCell(t)
			c.seed(test.base)
			c.play(append(test.turns, run(put("litter", "x"))))
			before, damaged := c.state(), c.files()

			preview, err := c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "bad", DryRun: true})
			require.Equal(t, before, c.state())
			if test.conflict != "" {
				require.Equal(t, test.conflict, refused(t, err, problem.Conflict).Conflicts[0].Path)
				test.want = damaged
				delete(test.want, "litter")
			}
			request := models.UndoRequest{Run: "bad", SkipConflicts: test.conflict != ""}
			result, err := c.Undo(c.ctx(), c.grant, "", request)
			require.NoError(t, err)
			require.Equal(t, test.want, c.files())
			require.Equal(t, before.Version+1, result.Version)
			if test.conflict == "" {
				require.Equal(t, preview.Changes, result.Changes)
			} else {
				require.Len(t, result.Skipped, 1)
			}
			c.verify()
		})
	}
}

// Each line has one writer, so undoing the run must leave just the others' lines.
func TestUndoOfRandomRuns(t *testing.T) {
	for seed := range uint64(15) {
		random, c := rand.New(rand.NewPCG(seed, 1)), newCell(t)
		c.seed(content{"0.md": "start 0\n", "1.md": "start 1\n", "2.md": "start 2\n"})
		c.play([]turn{run(put("litter", "x"))})
		for i := range 20 {
			path, who := fmt.Sprintf("%d.md", random.IntN(3)), []string{"bad", "ok"}[random.IntN(2)]
			lines := slices.Collect(strings.Lines(c.files()[path]))
			lines = slices.Insert(lines, random.IntN(len(lines)+1), fmt.Sprintln(who, i))
			c.play([]turn{{who == "bad", changes{put(path, strings.Join(lines, ""))}}})
		}
		want := c.files()
		delete(want, "litter")
		for path, text := range want {
			want[path] = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.HasPrefix(line, "bad") }), "")
		}

		_, err := c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "bad"})
		require.NoError(t, err, "seed %d", seed)
		require.Equal(t, want, c.files(), "seed %d", seed)

		again, err := c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "bad"})
		require.NoError(t, err, "seed %d", seed)
		require.False(t, again.Changed, "seed %d", seed)
	}
}

func TestASecondUndoTakesBackOnlyWhatIsLeft(t *testing.T) {
	c := newCell(t)
	undo := func(want string) int64 {
		result, err := c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "bad"})
		require.NoError(t, err)
		require.Equal(t, want, c.files()["log.md"])
		return result.Version
	}
	c.play([]turn{person(put("log.md", "0\n")), run(appendTo("log.md", "same\n")), person(appendTo("log.md", "same\n"))})
	undo("0\nsame\n")
	c.play([]turn{run(appendTo("log.md", "still running\n"))})
	undo("0\nsame\n")

	c.play([]turn{run(put("late", "x"))})
	_, err := c.Revert(c.ctx(), c.grant, "", models.RevertRequest{Version: undo("0\nsame\n")})
	require.NoError(t, err)
	require.Contains(t, c.files(), "late")
	undo("0\nsame\n")
	require.NotContains(t, c.files(), "late")
}

func TestUndoKnowsWhatOtherRollbacksDid(t *testing.T) {
	c := newCell(t)
	good := content{"log.md": "0\n", "kept": "1", "restored": "1"}
	c.seed(good)
	rollBack := func(_ models.WriteResult, err error) { require.NoError(t, err) }

	c.play([]turn{run(appendTo("log.md", "bad\n"), remove("kept"))})
	rollBack(c.Undo(c.ctx(), c.asRun("bad").grant, "", models.UndoRequest{Run: "bad"}))
	rollBack(c.Revert(c.ctx(), c.grant, "", models.RevertRequest{Version: c.asRun("bad").land(appendTo("log.md", "done\n"))}))
	c.land(appendTo("log.md", "done\n"))
	damaged := c.asRun("bad").land(put("restored", "bad"))
	c.land(remove("restored"))
	rollBack(c.Restore(c.ctx(), c.grant, "", models.RestoreRequest{Version: damaged, Paths: []string{"./restored"}}))

	rollBack(c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "bad"}))
	good["log.md"] = "0\ndone\n"
	require.Equal(t, good, c.files())
}

func TestRunsOfOneNameBelongToTheirUsers(t *testing.T) {
	c := newCell(t)
	bobs := c.asRun("nightly")
	bobs.grant.Actor.User = "bob"
	c.land(put("log.md", "start\n"))
	c.asRun("nightly").land(put("ann", "1"), appendTo("log.md", "ann\n"))
	bobs.land(put("bob", "1"), appendTo("log.md", "bob\n"))

	_, err := c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "nightly"})
	refused(t, err, problem.InvalidRequest)
	_, err = c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "nightly", User: "bob"})
	require.NoError(t, err)
	require.Equal(t, content{"ann": "1", "log.md": "start\nann\n"}, c.files())
	_, err = c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "nightly", User: c.grant.Actor.User})
	require.NoError(t, err)
	require.Equal(t, content{"log.md": "start\n"}, c.files())
}

func TestRevertAndItsRevert(t *testing.T) {
	c := newCell(t)
	c.land(put("f", fiveLines))
	mistake := c.land(replace("f", "1", "one"), put("g", "\x00"))
	c.land(replace("f", "5", "five"))

	reverted, err := c.Revert(c.ctx(), c.grant, "", models.RevertRequest{Version: mistake})
	require.NoError(t, err)
	require.Equal(t, content{"f": "1\n2\n3\n4\nfive\n"}, c.files())

	_, err = c.Revert(c.ctx(), c.grant, "", models.RevertRequest{Version: reverted.Version})
	require.NoError(t, err)
	require.Equal(t, content{"f": "one\n2\n3\n4\nfive\n", "g": "\x00"}, c.files())

	_, err = c.Revert(c.ctx(), c.grant, "", models.RevertRequest{Version: 99})
	refused(t, err, problem.NotFound)
	_, err = c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "unknown"})
	refused(t, err, problem.NotFound)
}

func TestRestore(t *testing.T) {
	c := newCell(t)
	good := c.seed(content{"d/a": "1", "d/b": "\x00", "top": "2"})
	goodTree := c.state().Tree
	previewed := c.land(put("d/a", "x"), remove("d/b"), put("d/new", "y"), remove("top"), put("top/below", "z"))
	restore := func(request models.RestoreRequest) error {
		request.Version = good
		_, err := c.Restore(c.ctx(), c.grant, "", request)
		return err
	}
	c.land(put("d/a", "newer"))

	refused(t, restore(models.RestoreRequest{Paths: []string{"typo"}}), problem.NotFound)
	refused(t, restore(models.RestoreRequest{Paths: []string{"d"}, Base: &previewed}), problem.Conflict)
	require.NoError(t, restore(models.RestoreRequest{Paths: []string{"d/"}}))
	require.Equal(t, content{"d/a": "1", "d/b": "\x00", "top/below": "z"}, c.files())
	require.NoError(t, restore(models.RestoreRequest{}))
	require.Equal(t, goodTree, c.state().Tree)
	c.verify()
}
