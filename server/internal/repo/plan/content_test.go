package plan_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func putFrom(path, baseText, text string) models.Change {
	change := Put(path, text)
	change.BaseText = &baseText
	return change
}

func TestASecondPutMergesFromTheTextOfTheFirst(t *testing.T) {
	for name, test := range map[string]struct{ path, theirs, first, second, want string }{
		"changes its own change": {"f", "one\n2\n3\n4\n5\n", "1\n2\n3\n4\nfive\n", "1\n2\n3\n4\nV\n", "one\n2\n3\n4\nV\n"},
		"takes its change back":  {"f", "one\n2\n3\n4\n5\n", "1\n2\n3\n4\nfive\n", fiveLines, "one\n2\n3\n4\n5\n"},
		"adds to a log":          {"f.log", fiveLines + "t\n", fiveLines + "a\n", fiveLines + "a\nb\n", fiveLines + "t\na\nb\n"},
		"had changed nothing":    {"f", "one\n2\n3\n4\n5\n", fiveLines, "1\n2\n3\n4\nfive\n", "one\n2\n3\n4\nfive\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCell(t)
			base := c.Seed(Content{test.path: fiveLines})
			c.AsRun("other").Land(Put(test.path, test.theirs))
			first, err := c.Replay(base, Put(test.path, test.first))
			require.NoError(t, err)
			require.Equal(t, []string{test.path}, first.Merged)

			second, err := c.Replay(first.Version, putFrom(test.path, test.first, test.second))

			require.NoError(t, err)
			require.Equal(t, test.want, c.Files()[test.path])
			require.Equal(t, []string{test.path}, second.Merged)
			require.False(t, second.Verbatim)
		})
	}
}

func TestBaseTextStillConflictsWithTheUnseenChange(t *testing.T) {
	c := NewCell(t)
	head := c.Seed(Content{"f": "one\n2\n3\n4\n5\n"})

	_, err := c.Replay(head, putFrom("f", fiveLines, "I\n2\n3\n4\n5\n"))

	require.Equal(t, "both_edited", Refused(t, err, problem.Conflict).Conflicts[0].Reason)
}

func TestBaseTextNeedsATextFile(t *testing.T) {
	c := NewCell(t)
	head := c.Seed(Content{"f": "a\n", "b.bin": "\x00"})
	for _, change := range (Changes{putFrom("new", "a", "b"), putFrom("b.bin", "a", "b"), putFrom("f", string(lfs.PointerTo([]byte("\x00")).Bytes()), "b")}) {
		_, err := c.Replay(head, change)
		Refused(t, err, problem.InvalidRequest)
	}
}

func TestAPutInPlaceNeedsItsFileToBeThere(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"moved": "1", "deleted": "2", "kept": "3"})
	c.Land(Move("moved", "archive"), Remove("deleted"))
	put := func(path, text string) error {
		change := Put(path, text)
		change.InPlace = true
		_, err := c.Replay(base, change)
		return err
	}

	require.Contains(t, Refused(t, put("moved", "new"), problem.Conflict).Conflicts[0].Message, `moved it to "archive"`)
	Refused(t, put("deleted", "2"), problem.Conflict)
	require.NoError(t, put("kept", "new"))
	require.Equal(t, Content{"archive": "1", "kept": "new"}, c.Files())
}
