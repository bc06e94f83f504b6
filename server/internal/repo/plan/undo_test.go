package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

// turn is one version, by the run that is undone or by a person.
type turn struct {
	byRun   bool
	changes Changes
}

func run(all ...models.Change) turn    { return turn{true, all} }
func person(all ...models.Change) turn { return turn{false, all} }

func play(c Cell, turns []turn) {
	c.T.Helper()
	for _, next := range turns {
		if next.byRun {
			c.AsRun("bad").Land(next.changes...)
		} else {
			c.Land(next.changes...)
		}
	}
}

func TestUndoKeepsEveryoneElsesEdits(t *testing.T) {
	for name, test := range map[string]struct {
		base     Content
		turns    []turn
		want     Content
		conflict string
	}{
		"every op": {base: Content{"a": "1", "b": "2", "c": "3", "x.pdf": "old"},
			turns: []turn{run(Put("a", "x"), Remove("b"), Move("c", "d/c"), Put("new", "\x00"), Put("x.pdf", "new")), person(Put("mine", "4"))},
			want:  Content{"a": "1", "b": "2", "c": "3", "x.pdf": "old", "mine": "4"}},
		"later edits in the same file": {base: Content{"f": fiveLines},
			turns: []turn{run(Replace("f", "2", "bad")), person(Replace("f", "3", "three")), run(Replace("f", "5", "bad too"))},
			want:  Content{"f": "1\n2\nthree\n4\n5\n"}},
		"interleaved appends": {base: Content{"log.md": "0\n"},
			turns: []turn{run(AppendTo("log.md", "bad 1\n")), person(AppendTo("log.md", "ok 1\n")), run(AppendTo("log.md", "bad 2\n")), person(AppendTo("log.md", "ok 2\n"))},
			want:  Content{"log.md": "0\nok 1\nok 2\n"}},
		"a log that the run started":     {turns: []turn{run(AppendTo("log.md", "bad\n")), person(AppendTo("log.md", "ok\n"))}, want: Content{"log.md": "ok\n"}},
		"moved by someone since":         {base: Content{"a": "1"}, turns: []turn{run(Put("a", "bad")), person(Move("a", "b"))}, want: Content{"b": "1"}},
		"moved by the run, edited since": {base: Content{"a": "1"}, turns: []turn{run(Move("a", "b")), person(Put("b", "2"))}, want: Content{"a": "2"}},
		"swapped by the run":             {base: Content{"a": "1", "b": "2"}, turns: []turn{run(Move("a", "t")), run(Move("b", "a")), run(Move("t", "b"))}, want: Content{"a": "1", "b": "2"}},
		"a name used again by the run":   {base: Content{"a": "1"}, turns: []turn{run(Move("a", "b")), run(Put("a", "new")), run(Put("b", "bad")), run(Remove("b"))}, want: Content{"a": "1"}},
		"a file that became a folder":    {base: Content{"a": "1"}, turns: []turn{run(Remove("a"), Put("a/b", "2"))}, want: Content{"a": "1"}},
		"deleted by someone since":       {base: Content{"a": "1", "b": "1"}, turns: []turn{run(Put("a", "bad"), Put("b", "bad")), person(Remove("a"))}, want: Content{"b": "1"}},
		"another file of the same name":  {turns: []turn{run(Put("a.json", "{}")), person(Remove("a.json")), person(Put("a.json", "{}"))}, want: Content{"a.json": "{}"}},
		"a name taken in another case":   {base: Content{"Docs/a": "1"}, turns: []turn{run(Remove("Docs")), person(Put("docs/b", "2"))}, conflict: "Docs/a"},
		"the same line edited since":     {base: Content{"a": "1\n"}, turns: []turn{run(Put("a", "bad\n")), person(Put("a", "fixed\n"))}, conflict: "a"},
		"a new file edited since":        {turns: []turn{run(Put("a.go", "bad\n")), person(AppendTo("a.go", "ok\n"))}, conflict: "a.go"},
		"a binary replaced since":        {base: Content{"a.png": "1"}, turns: []turn{run(Put("a.png", "2")), person(Put("a.png", "3"))}, conflict: "a.png"},
		"a name taken since":             {base: Content{"a": "1"}, turns: []turn{run(Move("a", "b")), person(Put("a", "other"))}, conflict: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCell(t)
			c.Seed(test.base)
			play(c, append(test.turns, run(Put("litter", "x"))))
			before, damaged := c.State(), c.Files()

			preview, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "bad", DryRun: true})
			require.Equal(t, before, c.State())
			if test.conflict != "" {
				require.Equal(t, test.conflict, Refused(t, err, problem.Conflict).Conflicts[0].Path)
				test.want = damaged
				delete(test.want, "litter")
			}
			request := models.UndoRequest{Run: "bad", SkipConflicts: test.conflict != ""}
			result, err := c.Undo(c.Ctx(), c.Grant, "", request)
			require.NoError(t, err)
			require.Equal(t, test.want, c.Files())
			require.Equal(t, before.Version+1, result.Version)
			if test.conflict == "" {
				require.Equal(t, preview.Changes, result.Changes)
			} else {
				require.Len(t, result.Skipped, 1)
			}
			c.Verify()
		})
	}
}

// Each line has one writer, so undoing the run must leave just the others' lines.
func TestUndoOfRandomRuns(t *testing.T) {
	for seed := range uint64(15) {
		random, c := rand.New(rand.NewPCG(seed, 1)), NewCell(t)
		c.Seed(Content{"0.md": "start 0\n", "1.md": "start 1\n", "2.md": "start 2\n"})
		play(c, []turn{run(Put("litter", "x"))})
		for i := range 20 {
			path, who := fmt.Sprintf("%d.md", random.IntN(3)), []string{"bad", "ok"}[random.IntN(2)]
			lines := slices.Collect(strings.Lines(c.Files()[path]))
			lines = slices.Insert(lines, random.IntN(len(lines)+1), fmt.Sprintln(who, i))
			play(c, []turn{{who == "bad", Changes{Put(path, strings.Join(lines, ""))}}})
		}
		want := c.Files()
		delete(want, "litter")
		for path, text := range want {
			want[path] = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.HasPrefix(line, "bad") }), "")
		}

		_, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "bad"})
		require.NoError(t, err, "seed %d", seed)
		require.Equal(t, want, c.Files(), "seed %d", seed)

		again, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "bad"})
		require.NoError(t, err, "seed %d", seed)
		require.False(t, again.Changed, "seed %d", seed)
	}
}

func TestASecondUndoTakesBackOnlyWhatIsLeft(t *testing.T) {
	c := NewCell(t)
	undo := func(want string) int64 {
		result, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "bad"})
		require.NoError(t, err)
		require.Equal(t, want, c.Files()["log.md"])
		return result.Version
	}
	play(c, []turn{person(Put("log.md", "0\n")), run(AppendTo("log.md", "same\n")), person(AppendTo("log.md", "same\n"))})
	undo("0\nsame\n")
	play(c, []turn{run(AppendTo("log.md", "still running\n"))})
	undo("0\nsame\n")

	play(c, []turn{run(Put("late", "x"))})
	_, err := c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: undo("0\nsame\n")})
	require.NoError(t, err)
	require.Contains(t, c.Files(), "late")
	undo("0\nsame\n")
	require.NotContains(t, c.Files(), "late")
}

func TestUndoKnowsWhatOtherRollbacksDid(t *testing.T) {
	c := NewCell(t)
	good := Content{"log.md": "0\n", "kept": "1", "restored": "1"}
	c.Seed(good)
	rollBack := func(_ models.WriteResult, err error) { require.NoError(t, err) }

	play(c, []turn{run(AppendTo("log.md", "bad\n"), Remove("kept"))})
	rollBack(c.Undo(c.Ctx(), c.AsRun("bad").Grant, "", models.UndoRequest{Run: "bad"}))
	rollBack(c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: c.AsRun("bad").Land(AppendTo("log.md", "done\n"))}))
	c.Land(AppendTo("log.md", "done\n"))
	damaged := c.AsRun("bad").Land(Put("restored", "bad"))
	c.Land(Remove("restored"))
	rollBack(c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: damaged, Paths: []string{"./restored"}}))

	rollBack(c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "bad"}))
	good["log.md"] = "0\ndone\n"
	require.Equal(t, good, c.Files())
}

func TestRunsOfOneNameBelongToTheirUsers(t *testing.T) {
	c := NewCell(t)
	bobs := c.AsRun("nightly")
	bobs.Grant.Actor.User = "bob"
	c.Land(Put("log.md", "start\n"))
	c.AsRun("nightly").Land(Put("ann", "1"), AppendTo("log.md", "ann\n"))
	bobs.Land(Put("bob", "1"), AppendTo("log.md", "bob\n"))

	_, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "nightly"})
	Refused(t, err, problem.InvalidRequest)
	_, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "nightly", User: "bob"})
	require.NoError(t, err)
	require.Equal(t, Content{"ann": "1", "log.md": "start\nann\n"}, c.Files())
	_, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "nightly", User: c.Grant.Actor.User})
	require.NoError(t, err)
	require.Equal(t, Content{"log.md": "start\n"}, c.Files())
}

func TestRevertAndItsRevert(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("f", fiveLines))
	mistake := c.Land(Replace("f", "1", "one"), Put("g", "\x00"))
	c.Land(Replace("f", "5", "five"))

	reverted, err := c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: mistake})
	require.NoError(t, err)
	require.Equal(t, Content{"f": "1\n2\n3\n4\nfive\n"}, c.Files())

	_, err = c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: reverted.Version})
	require.NoError(t, err)
	require.Equal(t, Content{"f": "one\n2\n3\n4\nfive\n", "g": "\x00"}, c.Files())

	_, err = c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: 99})
	Refused(t, err, problem.NotFound)
	_, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "unknown"})
	Refused(t, err, problem.NotFound)
}

func TestRestore(t *testing.T) {
	c := NewCell(t)
	good := c.Seed(Content{"d/a": "1", "d/b": "\x00", "top": "2"})
	goodTree := c.State().Tree
	previewed := c.Land(Put("d/a", "x"), Remove("d/b"), Put("d/new", "y"), Remove("top"), Put("top/below", "z"))
	restore := func(request models.RestoreRequest) error {
		request.Version = good
		_, err := c.Restore(c.Ctx(), c.Grant, "", request)
		return err
	}
	c.Land(Put("d/a", "newer"))

	Refused(t, restore(models.RestoreRequest{Paths: []string{"typo"}}), problem.NotFound)
	Refused(t, restore(models.RestoreRequest{Paths: []string{"d"}, Base: &previewed}), problem.Conflict)
	require.NoError(t, restore(models.RestoreRequest{Paths: []string{"d/"}}))
	require.Equal(t, Content{"d/a": "1", "d/b": "\x00", "top/below": "z"}, c.Files())
	require.NoError(t, restore(models.RestoreRequest{}))
	require.Equal(t, goodTree, c.State().Tree)
	c.Verify()
}
