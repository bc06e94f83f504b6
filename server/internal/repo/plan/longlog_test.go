package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/repo/journal"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func TestTheJournalNotesOnlyTrueAppends(t *testing.T) {
	c := NewCell(t)
	long := strings.Repeat("line\n", 4000)
	c.Seed(Content{"grown": long, "edited": long, "moved": long + "m\n", "short": "line\n"})
	version := c.Land(Put("grown", long+"more\n"), Put("edited", "L"+long[1:]+"more\n"), Move("moved", "to"), AppendTo("to", "more\n"), AppendTo("short", long))

	history := c.Repo().Journal.Timeline(version)
	defer history.Close()
	entry, err := history.Entry(version)
	require.NoError(t, err)
	require.ElementsMatch(t, []journal.Change{
		{Op: journal.Modify, Path: "grown", AppendedTo: int64(len(long))}, {Op: journal.Modify, Path: "edited"},
		{Op: journal.Move, Path: "to", From: "moved"}, {Op: journal.Modify, Path: "short"},
	}, entry.Changes)
}

// The late write lands after the undo has been planned, and before its swap.
func TestAnUndoInALongLogMeetsALateWrite(t *testing.T) {
	start := "# Log\n\n" + strings.Repeat("- An old entry"+strings.Repeat(" that goes on", 40)+".\n", 1500)
	for name, test := range map[string]struct {
		lastByRun string
		late      models.Change
		lateByRun bool
		want      string
	}{
		"an append":                     {late: AppendTo("log.md", "- Late.\n"), want: "- Late.\n"},
		"an append by the run":          {late: AppendTo("log.md", "- Late.\n"), lateByRun: true},
		"an edit":                       {late: Replace("log.md", "- Other 15.\n", "- Other 15.\n- Late.\n"), want: "- Late.\n"},
		"an append under the run's end": {lastByRun: "\n## Done\n\nAll is well.\n", late: AppendTo("log.md", "\nLate.\n"), want: "\n## Done\n\nLate.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := NewCell(t)
			c.Seed(Content{"log.md": start})
			others := ""
			for n := range 16 {
				c.AsRun("a").Land(AppendTo("log.md", fmt.Sprintf("- Run %d.\n", n)))
				c.Land(AppendTo("log.md", fmt.Sprintf("- Other %d.\n", n)))
				others += fmt.Sprintf("- Other %d.\n", n)
			}
			if test.lastByRun != "" {
				c.AsRun("a").Land(AppendTo("log.md", test.lastByRun))
			}
			late := c
			if test.lateByRun {
				late = c.AsRun("a")
			}
			undoer, interrupt := Interruptible(c)
			interrupt(func(swap func() error) error {
				late.Land(test.late)
				return swap()
			})

			_, err := undoer.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "a"})

			require.NoError(t, err)
			require.Equal(t, others+test.want, strings.TrimPrefix(c.Files()["log.md"], start))
		})
	}
}
