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

// ticket is a file made from a template.
func ticket(subject, status string) string {
	return "Status: " + status + "\n\nFill in every field before you close the ticket.\n\nSubject: " + subject + "\n\nAsk the desk if in doubt.\n"
}

func TestEditsAgainstRenames(t *testing.T) {
	const printer, door = "the printer on floor two jams", "a door will not lock at night"
	open, done, other := ticket(printer, "open"), ticket(printer, "done"), ticket(door, "open")
	for name, test := range map[string]struct {
		theirs, mine Changes
		want         Content
		conflict     string
	}{
		"their delete and put": {theirs: Changes{Remove("a"), Put("c", open+"Seen.\n")}, mine: Changes{Put("a", done)}, want: Content{"b": other, "c": done + "Seen.\n"}},
		"their move and put":   {theirs: Changes{Move("a", "c"), Put("c", open+"Seen.\n")}, mine: Changes{Put("a", done)}, want: Content{"b": other, "c": done + "Seen.\n"}},
		"my delete and put":    {theirs: Changes{Put("a", done)}, mine: Changes{Put("c", open+"Seen.\n"), Remove("a")}, want: Content{"b": other, "c": done + "Seen.\n"}},
		"my plain rename":      {theirs: Changes{Put("a", done)}, mine: Changes{Remove("a"), Put("c", open)}, want: Content{"b": other, "c": done}},
		"the same rename":      {theirs: Changes{Remove("a"), Put("c", done)}, mine: Changes{Remove("a"), Put("c", open+"Seen.\n")}, want: Content{"b": other, "c": done + "Seen.\n"}},
		"their new ticket":     {theirs: Changes{Remove("a"), Put("c", ticket("no milk", "open"))}, mine: Changes{Put("a", done)}, conflict: "deleted it"},
		"my new ticket":        {theirs: Changes{Put("a", done)}, mine: Changes{Remove("a"), Put("c", ticket("no milk", "open"))}, conflict: "written it since"},
		"their two copies":     {theirs: Changes{Remove("a"), Put("y", open), Put("z", open)}, mine: Changes{Put("a", done)}, conflict: "same content"},
		"their swap":           {theirs: Changes{Put("a", other), Put("b", open)}, mine: Changes{Put("a", done)}, conflict: `now at "b"`},
		"their chain":          {theirs: Changes{Move("a", "c"), Put("a", ticket("no milk", "open"))}, mine: Changes{Replace("a", "open", "done")}, conflict: `now at "c"`},
		"my swap":              {theirs: Changes{Put("a", done)}, mine: Changes{Put("a", other), Put("b", open)}, conflict: `put at "b"`},
		"my stated swap":       {theirs: Changes{Put("a", done)}, mine: Changes{Move("a", "t"), Move("b", "a"), Move("t", "b")}, want: Content{"a": other, "b": done}},
		"their backup":         {theirs: Changes{Put("a", open+"Seen.\n"), Put("c", open)}, mine: Changes{Put("a", done)}, want: Content{"a": done + "Seen.\n", "b": other, "c": open}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCell(t)
			base := c.Seed(Content{"a": open, "b": other})
			c.AsRun("other").Land(test.theirs...)
			_, err := c.Replay(base, test.mine...)
			if test.conflict != "" {
				conflicts := Refused(t, err, problem.Conflict).Conflicts
				require.Len(t, conflicts, 1)
				require.Contains(t, conflicts[0].Message, test.conflict)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.want, c.Files())
		})
	}
}

func TestOnlyContentThatIsKeptEscapesTheLimitOnDeletions(t *testing.T) {
	c := NewCell(t)
	c.SetContract(models.ContractPatch{MaxDeletes: new(int64(3))})
	files := Content{}
	var renamed, merged, edited Changes
	for i := range 10 {
		same, own := fmt.Sprintf("same/%d", i), fmt.Sprintf("own/%d", i)
		files[same], files[own] = "alike\n", strings.Repeat(fmt.Sprintf("word%d ", i), 10)
		renamed = append(renamed, Remove(same), Put(fmt.Sprintf("new/x%d", i), files[same]))
		merged = append(merged, Remove(same))
		edited = append(edited, Remove(own), Put(fmt.Sprintf("new/%d", i), files[own]+"more"))
	}
	base := c.Seed(files)
	for _, changes := range []Changes{append(merged, Put("one", "alike\n")), edited} {
		_, err := c.Replay(base, changes...)
		require.Equal(t, []string{"max_deletes "}, Rules(t, err))
	}
	c.Land(renamed...)
}
