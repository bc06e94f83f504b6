package write_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func TestADryRunStoresNothing(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"plan.md": "1"})
	before, packs := c.State(), c.Repo().Store.PackCount()
	absent := Put("absent.pdf", string(lfs.PointerTo([]byte("never uploaded")).Bytes()))
	// The first file goes to LFS before the queue, and the second while the write is planned.
	submission := models.Submission{DryRun: true, Base: &base, Changes: Changes{Put("a.bin", "\x00"), Put("b.pdf", "text"), absent}}

	result, err := c.Submit(c.Ctx(), c.Grant, "key", submission)

	require.NoError(t, err)
	require.True(t, result.DryRun && result.Changed)
	require.Equal(t, base, result.Version)
	require.Contains(t, result.Changes, models.PathChange{Op: "add", Path: "b.pdf"})
	require.Equal(t, before, c.State())
	require.Equal(t, packs, c.Repo().Store.PackCount())
	for object, err := range c.Config.Blobs.List(c.Ctx(), lfs.KeyPrefix(RepoID)) {
		require.Failf(t, "an LFS object was stored", "%v %v", object, err)
	}

	// The real submit needs its objects, and the dry run has not used up its key.
	submission.DryRun = false
	_, err = c.Submit(c.Ctx(), c.Grant, "key", submission)
	require.Equal(t, []string{"lfs_object absent.pdf"}, Rules(t, err))
	submission.Changes = submission.Changes[:2]
	result, err = c.Submit(c.Ctx(), c.Grant, "key", submission)
	require.NoError(t, err)
	require.Equal(t, base+1, result.Version)

	submission.DryRun = true
	_, err = c.Submit(c.Ctx(), c.Grant, "key", submission)
	Refused(t, err, problem.StaleBase)
	c.Verify()
}

func TestADryRunIsRefusedAsTheSubmitWouldBe(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"plan.md": "1"})
	submission := models.Submission{DryRun: true, Base: &base, Changes: Changes{Put("Plan.md", "2"), Link("out", "../x")}}
	_, err := c.Submit(c.Ctx(), c.Grant, "", submission)
	require.ElementsMatch(t, []string{"name_collision Plan.md", "link out"}, Rules(t, err))

	c.Grant.Write = false
	_, err = c.Submit(c.Ctx(), c.Grant, "", submission)
	Refused(t, err, problem.Forbidden)
}
