package upkeep_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func tag(c Cell, name string, version int64) error {
	_, err := c.CreateTag(c.Ctx(), c.Grant, models.CreateTagRequest{Name: name, Version: &version})
	return err
}

func TestATagKeepsItsVersionUntilItsLastNameGoes(t *testing.T) {
	c := NewCell(t, noGrace)
	c.SetContract(keepOnly(1))
	page := func(i int) string { return fmt.Sprintf("<p>%d</p>", i) }
	for i := 1; i <= 6; i++ {
		c.Land(Put("in/f.html", page(i)), Put("in/f.png", fmt.Sprint(i)), Put("out.png", fmt.Sprint(-i)))
	}
	require.NoError(t, tag(c, "sent", 2))
	tidy := func() {
		require.NoError(t, compact(c))
		require.NoError(t, collect(c))
		c.Replica().Verify()
	}
	tidy()
	require.Equal(t, 6, lfsObjects(c), "those of versions 2, 5 and 6")
	require.EqualValues(t, 9, c.State().Stored.LFS)
	documents, err := c.Replica().Upkeep.Documents(c.Ctx(), RepoID)
	require.NoError(t, err)
	require.Equal(t, []bool{true, false}, []bool{documents[lfs.PointerTo([]byte(page(2))).OID], documents[lfs.PointerTo([]byte(page(3))).OID]})

	scoped := c.Reading("in")
	downloads, err := c.Reads.Downloads(c.Ctx(), scoped.Grant, []lfs.Pointer{lfs.PointerTo([]byte("2")), lfs.PointerTo([]byte("-2"))})
	require.NoError(t, err)
	require.Equal(t, []bool{true, false}, []bool{downloads[0].Link != nil, downloads[1].Link != nil})

	Refused(t, tag(c, "gone", 3), problem.VersionCompacted)
	require.NoError(t, tag(c, "again", 2))
	require.NoError(t, c.DeleteTag(c.Ctx(), c.Grant, "sent"))
	tidy()
	_, err = c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: 2, Paths: []string{"in"}})
	require.NoError(t, err)
	require.NoError(t, c.DeleteTag(c.Ctx(), c.Grant, "again"))
	require.True(t, c.Upkeep.CollectionDue(c.Repo()))
	require.NoError(t, collect(c))
	require.Equal(t, Content{"in/f.html": page(2), "in/f.png": "2", "out.png": "-6"}, c.Files())
	require.Equal(t, 5, lfsObjects(c))
	_, err = c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: 2})
	Refused(t, err, problem.VersionCompacted)
}

func TestATagThatLosesItsSwapToACompactionIsRefused(t *testing.T) {
	c := NewCell(t, noGrace)
	c.SetContract(keepOnly(1))
	for i := range 4 {
		c.Land(Put("f.png", fmt.Sprint(i)))
	}
	for _, version := range []int64{1, 4} {
		slow, interrupt := Interruptible(c)
		interrupt(func(swap func() error) error {
			require.NoError(t, compact(c))
			require.NoError(t, collect(c))
			return swap()
		})
		if err := tag(slow, "late", version); version == 1 {
			Refused(t, err, problem.VersionCompacted)
		} else {
			require.NoError(t, err)
		}
	}
	require.NoError(t, collect(c))
	c.Replica().Verify()
}

func TestWhoMayTagAndWithWhatName(t *testing.T) {
	owner := NewCell(t)
	owner.Land(Put("f", "1"))
	for _, name := range []string{"", "41", "v41", "V7", "-a", ".a", "a b", "a/b", "a..b", "a.", "a.lock", "HEAD", "main", "a\n", "a~1", "a\u202eb", fmt.Sprintf("%0101x", 10)} {
		Refused(t, tag(owner, name, 1), problem.InvalidRequest)
	}
	for _, name := range []string{"v1.0", "2026-12-01", "Übergabe", "भेजा", "納品"} {
		require.NoError(t, tag(owner, name, 1))
	}
	require.NoError(t, tag(owner, "U\u0308BERGABE", 1))
	Refused(t, tag(owner, "übergabe", 0), problem.AlreadyExists)
	Refused(t, tag(owner, "future", 2), problem.NotFound)
	require.Equal(t, 5, owner.State().Tags)

	run, person, colleague, limited := owner.AsRun("a"), owner, owner, owner.AsRun("a")
	person.Grant.Own, colleague.Grant.Own, colleague.Grant.UserID, limited.Grant.WritePaths = false, false, "u2", []string{"f"}
	Refused(t, tag(limited, "mine", 1), problem.Forbidden)
	Refused(t, tag(owner.Reading("f"), "mine", 1), problem.Forbidden)
	for _, deleter := range []Cell{run, person, owner} {
		require.NoError(t, tag(run, "mine", 1))
		for _, other := range []Cell{owner.AsRun("b"), colleague, limited} {
			Refused(t, other.DeleteTag(other.Ctx(), other.Grant, "mine"), problem.Forbidden)
		}
		require.NoError(t, deleter.DeleteTag(deleter.Ctx(), deleter.Grant, "MINE"))
	}
	Refused(t, run.DeleteTag(run.Ctx(), run.Grant, "v1.0"), problem.Forbidden)
	Refused(t, owner.DeleteTag(owner.Ctx(), owner.Grant, "mine"), problem.NotFound)
}
