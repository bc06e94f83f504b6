package provenance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/content"
)

// longLog is a history in which three writers take turns to add an entry.
type longLog struct {
	head    string
	atTop   bool
	entries []string
	writers []int
	steps   []Step
}

func (l *longLog) textWithout(writers ...int) string {
	var kept []string
	for i, entry := range l.entries {
		if !slices.Contains(writers, l.writers[i]) {
			kept = append(kept, entry)
		}
	}
	if l.atTop {
		slices.Reverse(kept)
	}
	return l.head + strings.Join(kept, "")
}

func newLongLog(head, entry string, atTop bool, count int) *longLog {
	l, random := &longLog{head: head, atTop: atTop}, rand.New(rand.NewPCG(1, 2))
	for i := range count {
		l.entries, l.writers = append(l.entries, strings.ReplaceAll(entry, "#N", fmt.Sprint(i))), append(l.writers, min(i, 1+random.IntN(3)))
		l.steps = append(l.steps, stepOf(i, l.textWithout()))
	}
	return l
}

func (l *longLog) stepsOf(writer int) (steps []int) {
	for i, by := range l.writers {
		if by == writer {
			steps = append(steps, i)
		}
	}
	return steps
}

func longLogs(count int) map[string]*longLog {
	padding := strings.Repeat("and so on ", 20) + "to the end"
	return map[string]*longLog{
		"equal.log":   newLongLog("", "batch ok "+padding+"\n", false, count),
		"rows.csv":    newLongLog("id,note\n", "#N,"+padding+"\n", false, count),
		"items.md":    newLongLog("# Log\n\n", "- Item #N "+padding+".\n", false, count),
		"sections.md": newLongLog("# Log\n", "\n## Entry #N\n\nIt went on "+padding+".\n", false, count),
		"newest.md":   newLongLog("# Log\n\n", "## Entry #N\n\nIt went on "+padding+".\n\n", true, count),
	}
}

func TestUndoInALogTooLongForTrees(t *testing.T) {
	for path, l := range longLogs(700) {
		t.Run(path, func(t *testing.T) {
			var undone []int
			for writer := 1; writer <= 2; writer++ {
				file, targets := File{Path: path, Steps: l.steps}, l.stepsOf(writer)
				effects := effectsOf(file.Steps, targets)

				got, done, err := undoByRanges(file, effects, effects.needed())

				require.NoError(t, err)
				require.True(t, done)
				undone = append(undone, writer)
				require.Equal(t, l.textWithout(undone...), string(got.Content))
				step := stepOf(len(l.steps), string(got.Content))
				step.Targets = targets
				l.steps = append(l.steps, step)
			}
		})
	}
}

func TestRangesLeaveAllButInsertionsToTheTrees(t *testing.T) {
	for name, texts := range map[string][]string{
		"the run's line was edited":      {"- a\n", "- a\n- run\n", "- a\n- run!\n"},
		"one of equal lines was removed": {"- a\n", "- a\n- a\n", "- a\n- a\n- b\n", "- a\n- b\n"},
		"the run edited":                 {"- a\n", "- b\n", "- b\n- c\n"},
		"the run's item was continued":   {"- a\n", "- a\n- run\n", "- a\n- run\n  - more\n"},
	} {
		var steps []Step
		for i, text := range texts {
			steps = append(steps, stepOf(i, text))
		}
		effects := effectsOf(steps, []int{1})

		_, done, err := undoByRanges(File{Path: "a.md", Steps: steps}, effects, effects.needed())

		require.NoError(t, err)
		require.False(t, done, name)
	}
}

func TestRangesDoNotLoseLinesThatCameBack(t *testing.T) {
	steps := []Step{stepOf(0, "a\n"), stepOf(1, "a\nrun\n"), stepOf(2, "a\nrun\nb\n"), stepOf(3, "a\nb\n"), stepOf(4, "a\nb\nc\n"), stepOf(5, "a\nrun\nb\nc\n"), stepOf(6, "a\nrun\nb\nc\nd\n")}
	steps[3].Targets, steps[5].Targets = []int{1}, []int{3}
	file, effects := File{Path: "a.log", Steps: steps}, effectsOf(steps, []int{1})

	_, done, err := undoByRanges(file, effects, effects.needed())
	require.NoError(t, err)
	require.False(t, done)
	got, err := Undo(file, []int{1})
	require.NoError(t, err)
	require.Equal(t, "a\nb\nc\nd\n", string(got.Content))
}

func TestUndoOfAnAppendToALogWithTooManyLinesForATree(t *testing.T) {
	old := strings.Repeat("ok\n", content.MaxUnits+1)
	steps := []Step{stepOf(0, old), stepOf(1, old+"run\n"), stepOf(2, old+"run\nother\n"), stepOf(3, old+"run\nother\nrun\n")}

	got, err := Undo(File{Path: "a.log", Steps: steps}, []int{1})

	require.NoError(t, err)
	require.Empty(t, got.Conflict)
	require.Equal(t, "other\nrun\n", strings.TrimPrefix(string(got.Content), old))
}

func BenchmarkUndoInALongLog(b *testing.B) {
	for _, count := range []int{200, 2000} {
		for path, l := range longLogs(count) {
			b.Run(fmt.Sprint(path, "/", count), func(b *testing.B) {
				for b.Loop() {
					got, err := Undo(File{Path: path, Steps: l.steps}, l.stepsOf(1))
					require.NoError(b, err)
					require.Empty(b, got.Conflict)
				}
			})
		}
	}
}

func TestUndoReadsOnlyTheLastOfASeriesOfAppends(t *testing.T) {
	const edited = 300
	logs := longLogs(700)
	delete(logs, "newest.md")
	logs["unended.log"] = newLongLog("start", "\r\nbatch #N "+strings.Repeat("ok ", 70), false, 700)
	logs["unended.md"] = newLongLog("# Log\n", "\n- Item #N"+strings.Repeat(" ok", 70)+".", false, 700)
	for path, l := range logs {
		for writer := 1; writer <= 3; writer++ {
			reads, steps := 0, slices.Clone(l.steps)
			for i, step := range l.steps {
				// One step is not known to be an append, as in a history from an older release.
				steps[i].Appended = i > 0 && i != edited
				steps[i].Read = func() ([]byte, error) {
					reads++
					return step.Read()
				}
			}

			got, err := Undo(File{Path: path, Steps: steps}, l.stepsOf(writer))

			require.NoError(t, err)
			require.Equal(t, l.textWithout(writer), string(got.Content), path)
			require.Equal(t, 2, reads, path)
		}
	}
}

func TestAnEditBetweenAppendsIsNotPassedOver(t *testing.T) {
	steps := []Step{stepOf(0, "a\n"), stepOf(1, "a\nrun\n"), stepOf(2, "a\nrun\nb\n"), stepOf(3, "a\nrun!\nb\n"), stepOf(4, "a\nrun!\nb\nc\n"), stepOf(5, "a\nrun!\nb\nc\nd\n")}
	for _, i := range []int{1, 2, 4, 5} {
		steps[i].Appended = true
	}
	for target, want := range map[int]string{1: "", 2: "a\nrun!\nc\nd\n", 4: "a\nrun!\nb\nd\n"} {
		effects := effectsOf(steps, []int{target})

		got, done, err := undoByRanges(File{Path: "a.log", Steps: steps}, effects, effects.needed())

		require.NoError(t, err)
		require.Equal(t, want != "", done)
		require.Equal(t, want, string(got.Content))
	}
}
