package plan_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func TestAStaleEditHitsThePlaceThatItsAuthorSaw(t *testing.T) {
	const tasks = "## A\nstatus: open\n\nnotes\n"
	for name, test := range map[string]struct {
		base         string
		theirs, mine Changes
		want         Content
		conflict     string
	}{
		"old is now only in a new section": {base: tasks, theirs: Changes{Put("f.md", "## A\nstatus: done\n\nnotes\n\n## B\nstatus: open\n")},
			mine: Changes{Replace("f.md", "open", "mine")}, conflict: "both_edited"},
		"old is now in a new section too": {base: tasks, theirs: Changes{AppendTo("f.md", "## B\nstatus: open\n")},
			mine: Changes{Replace("f.md", "open", "mine")}, want: Content{"f.md": "## A\nstatus: mine\n\nnotes\n## B\nstatus: open\n"}},
		"another word of the sentence": {base: "Sales rose 4%.\n", theirs: Changes{Replace("f.md", "rose", "fell")},
			mine: Changes{Replace("f.md", "4%", "7%")}, conflict: "both_edited"},
		"old was not in the base":   {base: tasks, theirs: Changes{AppendTo("f.md", "later\n")}, mine: Changes{Replace("f.md", "later", "x")}, conflict: "not_in_base"},
		"old was in the base twice": {base: "x\n1\nx\n", theirs: Changes{Put("f.md", "x\n1\n")}, mine: Changes{Replace("f.md", "x", "y")}, conflict: "no_match"},
		"the same claim":            {base: tasks, theirs: Changes{Replace("f.md", "open", "taken")}, mine: Changes{Replace("f.md", "open", "taken")}, conflict: "no_match"},
		"an edit of an edit": {base: fiveLines, theirs: Changes{Replace("f.md", "1", "one")},
			mine: Changes{Replace("f.md", "5", "x"), Replace("f.md", "x", "y")}, want: Content{"f.md": "one\n2\n3\n4\ny\n"}},
		"an edit of an append": {base: fiveLines, theirs: Changes{Replace("f.md", "1", "x")},
			mine: Changes{AppendTo("f.md", "x\n"), Replace("f.md", "x", "y"), AppendTo("f.md", "z\n")}, want: Content{"f.md": "x\n2\n3\n4\n5\ny\nz\n"}},
		"an edit of a put": {base: fiveLines, theirs: Changes{Replace("f.md", "1", "x")},
			mine: Changes{Put("f.md", "1\n2\n3\n4\nx\n"), Replace("f.md", "x", "y")}, want: Content{"f.md": "x\n2\n3\n4\ny\n"}},
		"an edit after a move": {base: fiveLines, theirs: Changes{Replace("f.md", "1", "5")},
			mine: Changes{Move("f.md", "g.md"), Replace("g.md", "5", "y")}, want: Content{"g.md": "5\n2\n3\n4\ny\n"}},
		"several changes follow a move": {base: fiveLines, theirs: Changes{Move("f.md", "g.md"), Replace("g.md", "1", "one")},
			mine: Changes{Replace("f.md", "5", "x"), Replace("f.md", "x", "y"), AppendTo("f.md", "6\n"), Replace("f.md", "6", "z")}, want: Content{"g.md": "one\n2\n3\n4\ny\nz\n"}},
		"CRLF": {base: "1\r\n2\r\n3\r\n4\r\n", theirs: Changes{Replace("f.md", "1", "one")},
			mine: Changes{Replace("f.md", "3\n4", "3\n4\n5")}, want: Content{"f.md": "one\r\n2\r\n3\r\n4\r\n5\r\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewCell(t)
			base := c.Land(Put("f.md", test.base))
			c.AsRun("other").Land(test.theirs...)

			result, err := c.Replay(base, test.mine...)

			if test.conflict != "" {
				require.Equal(t, test.conflict, Refused(t, err, problem.Conflict).Conflicts[0].Reason)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.want, c.Files())
			require.Len(t, result.Merged, 1)
		})
	}
}

func TestAStaleAppendFitsTheFileAsItIsNow(t *testing.T) {
	c := NewCell(t)
	base := c.Land(Put("t.csv", "id,a\n1,x\n"), Put("c.yaml", "a: 1\n"))
	c.Land(Put("t.csv", "id,n,a\n1,0,x\n"), AppendTo("c.yaml", "status: ok\n"))

	_, err := c.Replay(base, AppendTo("c.yaml", "status: failed\n"))
	require.Equal(t, "both_edited", Refused(t, err, problem.Conflict).Conflicts[0].Reason)

	_, err = c.Replay(base, AppendTo("t.csv", "2,y\n"), AppendTo("t.csv", "3,z\n"), AppendTo("c.yaml", "b: 2\n"))
	require.NoError(t, err)
	require.Equal(t, Content{"t.csv": "id,n,a\n1,0,x\n2,,y\n3,,z\n", "c.yaml": "a: 1\nstatus: ok\nb: 2\n"}, c.Files())
}

func TestAnEditWithoutABaseAppliesToTheHead(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("f.md", "Sales rose 4%.\n"))
	c.Land(Replace("f.md", "rose", "fell"))

	_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Changes: Changes{Replace("f.md", "4%", "7%"), Replace("f.md", "fell 7", "fell 8")}})

	require.NoError(t, err)
	require.Equal(t, "Sales fell 8%.\n", c.Files()["f.md"])
}

func TestOnlyBase64IsAppendedByteForByte(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("f.csv", "a,b\r\n1,2"))

	c.Land(AppendTo("f.csv", "3,4\n5,"), models.Change{Op: models.ChangeOpAppend, Path: "f.csv", Base64: new([]byte("\xfc\n"))})

	require.Equal(t, "a,b\r\n1,2\r\n3,4\r\n5,\xfc\n", c.Files()["f.csv"])
}

func TestLettersAreNotWrittenInAnUnknownEncoding(t *testing.T) {
	c := NewCell(t)
	ascii := c.Land(Put("f.csv", fiveLines))
	head := c.Land(models.Change{Op: models.ChangeOpAppend, Path: "f.csv", Base64: new([]byte("M\xfcller\n"))})

	for _, base := range []int64{ascii, head} {
		for _, change := range (Changes{AppendTo("f.csv", "Möller\n"), Replace("f.csv", "1", "€"), Replace("f.csv", "Müller", "Meyer")}) {
			_, err := c.Replay(base, change)
			require.Equal(t, []string{"encoding f.csv"}, Rules(t, err))
		}
	}
}
