package stale

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestJudge(t *testing.T) {
	const (
		notes = "# Notes\n\nalpha\nbeta\n"
		entry = "## Deploy 1\nstatus: ok\nby: ann\n"
	)
	for name, c := range map[string]struct {
		before, after, saved string
		want                 Verdict
	}{
		"an edit elsewhere":               {notes, notes + "from Bob\n", "# Title\n\nalpha\nbeta\n", TakenBack},
		"a line at the same place":        {notes, notes + "line from colleague\n", notes + "line from agent\n", TakenBack},
		"an entry of the same pattern":    {entry, entry + "## Deploy 2\nstatus: ok\nby: bob\n", entry + "## Deploy 3\nstatus: ok\nby: cy\n", TakenBack},
		"a row of the same pattern":       {"id,state\n1,open today\n", "id,state\n1,open today\n2,open today\n", "id,state\n1,open today\n3,open today\n", TakenBack},
		"a deleted line comes back":       {notes, "# Notes\n\nbeta\n", notes + "gamma\n", TakenBack},
		"a changed line goes back":        {notes, "# Notes\n\nALPHA 2\nbeta\n", notes + "gamma\n", TakenBack},
		"another sentence of the line":    {"Sales rose 4%. Costs fell.\n", "Sales rose 5%. Costs fell.\n", "Sales rose 4%. Costs held.\n", TakenBack},
		"one of two changes is rewritten": {"a: 1\n\nb: 1\n", "a: 2\n\nb: 2\n", "a: 3\n\nb: 1\n", TakenBack},
		"the first line of an empty file": {"", "from Bob\n", "from me\n", TakenBack},
		"only the indent is edited":       {"if a:\nb\n", "if a:\nb\nc\n", "if a:\n  b\n", TakenBack},
		"a sort goes back":                {"c\nb\na\n", "a\nb\nc\n", "c\nb\na\nd\n", TakenBack},
		"an equal record is gone":         {"go\nok\n", "go\nok\nok\n", "start\nok\n", TakenBack},

		"their line is deleted":       {notes, notes + "from Bob\n", notes, Reverted},
		"with a blank line left over": {notes, notes + "\nfrom Bob\n", notes + "\n", Reverted},

		"their line stays":         {notes, notes + "from Bob\n", notes + "from Bob\nfrom me\n", Kept},
		"their line is extended":   {notes, notes + "from Bob\n", "# Title\n\nalpha\nbeta\nfrom Bob, and checked\n", Kept},
		"their figure is changed":  {notes, notes + "Revenue is up 4%\n", notes + "Revenue is up 5%\n", Kept},
		"their day is changed":     {notes, notes + "The launch is on Tuesday\n", notes + "The launch is on Wednesday\n", Kept},
		"their line is moved":      {notes, notes + "from Bob\n", "from Bob\n" + notes, Kept},
		"one of their lines stays": {notes, notes + "one\ntwo\nthree\nfour\n", "# Title\n\nalpha\nbeta\ntwo\n", Kept},
		"their deletion stays":     {notes, "# Notes\n\nbeta\n", "# Notes\n\nbeta\ngamma\n", Kept},
		"their sort stays":         {"c\nb\na\n", "a\nb\nc\n", "a\nb\nc\nd\n", Kept},
		"the file is replaced":     {notes, notes + "from Bob\n", "Something else.\n", Unclear},
		"their value is changed":   {"limit: 1\n", "limit: 2\n", "limit: 3\n", Unclear},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, c.want, Judge([]byte(c.before), []byte(c.after), []byte(c.saved)))
		})
	}
}
