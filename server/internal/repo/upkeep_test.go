package repo

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
)

func noGrace(config *Config) { config.Grace = time.Nanosecond }

func keepOnly(commits int64) models.ContractPatch {
	return models.ContractPatch{CompactAfter: new(2 * commits), KeepCommits: &commits, KeepHours: new(int64(0))}
}

func (c cell) lfsObjects() (count int) {
	c.t.Helper()
	for _, err := range c.config.Blobs.List(c.ctx(), lfs.KeyPrefix(testRepo)) {
		require.NoError(c.t, err)
		count++
	}
	return count
}

func (c cell) needsCompaction() bool {
	view, err := c.View(c.ctx(), c.grant)
	require.NoError(c.t, err)
	defer view.Close()
	return view.Compaction().Needed
}

func TestCompactionKeepsVersionsAndFreesTheRest(t *testing.T) {
	c := newCell(t, noGrace)
	c.setContract(keepOnly(5))
	for i := 1; i <= 12; i++ {
		c.asRun("old").land(put("f", fmt.Sprint(i)), put("f.png", fmt.Sprint(i)))
		require.Equal(t, i >= 9, c.needsCompaction(), "at version %d", i)
	}
	before := c.state()
	c.outbox()

	require.NoError(t, c.repo().compact(c.ctx()))
	require.NoError(t, c.repo().collect(c.ctx()))

	after := c.state()
	require.Equal(t, []any{before.Version, before.Tree, int64(7)}, []any{after.Version, after.Tree, after.Oldest})
	require.NotEqual(t, before.Commit, after.Commit)
	require.Empty(t, c.outbox())
	require.Equal(t, 6, c.lfsObjects())
	require.Empty(t, c.git("fsck", "--unreachable"))
	c.replica().verify()

	_, err := c.replay(6, put("g", "x"))
	require.EqualValues(t, 7, refused(t, err, problem.BaseCompacted).OldestVersion)
	_, err = c.Restore(c.ctx(), c.grant, "", models.RestoreRequest{Version: 6})
	require.EqualValues(t, 7, refused(t, err, problem.VersionCompacted).OldestVersion)
	_, err = c.Undo(c.ctx(), c.grant, "", models.UndoRequest{Run: "old"})
	refused(t, err, problem.VersionCompacted)
	_, err = c.Restore(c.ctx(), c.grant, "", models.RestoreRequest{Version: 7})
	require.NoError(t, err)
	require.Equal(t, content{"f": "7", "f.png": "7"}, c.files())
}

func TestARunawayCannotFlushYoungHistory(t *testing.T) {
	c := newCell(t)
	c.setContract(models.ContractPatch{CompactAfter: new(int64(4)), KeepCommits: new(int64(2))})
	for i := range 10 {
		c.land(put("f", fmt.Sprint(i)))
	}
	require.False(t, c.needsCompaction())
	require.NoError(t, c.repo().compact(c.ctx()))
	require.Zero(t, c.state().Oldest)
}

func TestCollectionSparesAReplacedHeadForItsGrace(t *testing.T) {
	c := newCell(t)
	c.setContract(keepOnly(1))
	for i := range 4 {
		c.land(put("f.png", fmt.Sprint(i)))
	}
	advertised := c.state().Commit.String()
	require.NoError(t, c.repo().compact(c.ctx()))
	require.False(t, c.repo().collectionDue())
	require.NoError(t, c.repo().collect(c.ctx()))

	require.Equal(t, "5", c.git("rev-list", "--count", advertised))
	require.Equal(t, 4, c.lfsObjects())
}

func TestAWriteInFlightOutlivesACollection(t *testing.T) {
	collector := newCell(t, noGrace)
	c, interrupt := interruptible(collector)
	c.state()
	// Its pack is published and its lease has run out, but no head names either yet.
	interrupt(func(swap func() error) error {
		assert.NoError(t, collector.repo().collect(c.ctx()))
		assert.Zero(t, collector.lfsObjects())
		return swap()
	})
	c.land(put("a.txt", "text"), put("b.png", "image"))

	require.Equal(t, content{"a.txt": "text", "b.png": "image"}, collector.files())
	collector.verify()
}

// unlistable is a bucket that is away when a collection needs it.
type unlistable struct{ blob.Store }

func (unlistable) List(context.Context, string) iter.Seq2[blob.Info, error] {
	return func(yield func(blob.Info, error) bool) { yield(blob.Info{}, os.ErrDeadlineExceeded) }
}

func TestAFailedCollectionWaitsBeforeItsNextAttempt(t *testing.T) {
	const grace = 200 * time.Millisecond
	c := newCell(t, func(config *Config) { config.Grace, config.Blobs = grace, unlistable{config.Blobs} })
	c.setContract(keepOnly(1))
	for i := range 4 {
		c.land(put("f", fmt.Sprint(i)))
	}
	require.NoError(t, c.repo().compact(c.ctx()))
	require.Eventually(t, c.repo().collectionDue, time.Minute, grace/10)

	began := time.Now()
	require.ErrorIs(t, c.repo().collectIfDue(c.ctx()), os.ErrDeadlineExceeded)

	require.Eventually(t, c.repo().collectionDue, time.Minute, grace/10)
	require.Greater(t, time.Since(began), 2*grace)
}

func TestLeasesDecideWhichUploadsAreAbandoned(t *testing.T) {
	patient := newCell(t)
	hasty := patient.replica(noGrace)
	upload := func(c cell, text string) models.Change {
		pointer := lfs.PointerTo([]byte(text))
		transfers, err := c.Uploads(c.ctx(), c.grant, []lfs.Pointer{pointer})
		require.NoError(t, err)
		require.NotNil(t, transfers[0].Link)
		require.NoError(t, c.config.Blobs.Put(c.ctx(), lfs.Key(testRepo, pointer.OID), strings.NewReader(text), digest(pointer)))
		return put(text, string(pointer.Bytes()))
	}
	leased, abandoned := upload(patient, "leased"), upload(hasty, "abandoned")

	require.NoError(t, hasty.repo().collect(hasty.ctx()))

	patient.land(leased)
	_, err := patient.replay(0, abandoned)
	require.Equal(t, []string{"lfs_object abandoned"}, rules(t, err))

	condemned := upload(hasty, "condemned")
	_, err = hasty.config.Ledger.Condemn(hasty.ctx(), testRepo, []string{lfs.PointerTo([]byte("condemned")).OID}, time.Now().Add(time.Second))
	require.NoError(t, err)
	_, err = patient.replay(0, condemned)
	require.Equal(t, []string{"lfs_object condemned"}, rules(t, err))
}

func TestTheServiceDoesItsOwnUpkeep(t *testing.T) {
	c := newCell(t, func(config *Config) { config.Grace, config.Interval = 20*time.Millisecond, 20*time.Millisecond })
	c.setContract(keepOnly(2))
	parsed := func(text string) string {
		hash := lfs.PointerTo([]byte(text)).OID
		require.NoError(t, c.config.Artifacts.Put(c.ctx(), hash, artifact.Artifact{Status: artifact.Ready}, bytes.NewReader([]byte(text))))
		return hash
	}
	for i := range 20 {
		c.land(put("f.pdf", fmt.Sprint(i)), put("page.html", "inline"))
	}
	folded, inLFS, inline := parsed("0"), parsed("19"), parsed("inline")
	status := func(hash string) artifact.Status {
		found, err := artifact.NewStore(c.config.Blobs).Get(c.ctx(), hash)
		assert.NoError(t, err)
		return found.Status
	}
	ctx, stop := context.WithCancel(c.ctx())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, c.Run(ctx)) })

	assert.Eventually(t, func() bool { return c.lfsObjects() == 3 && status(folded) == artifact.Pending }, time.Minute, 20*time.Millisecond)
	stop()
	running.Wait()
	require.Equal(t, []artifact.Status{artifact.Ready, artifact.Ready}, []artifact.Status{status(inLFS), status(inline)})
	c.verify()

	require.NoError(t, c.Remove(c.ctx(), testRepo))
	require.Zero(t, c.lfsObjects())
	left, err := os.ReadDir(c.reposDir())
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestUpkeepRacingWritersBreaksNobody(t *testing.T) {
	c := newCell(t, func(config *Config) { config.Grace = 200 * time.Millisecond })
	c.setContract(keepOnly(8))
	const writers, rounds = 4, 40
	var writing, upkeep sync.WaitGroup
	ctx, stop := context.WithCancel(c.ctx())
	other := c.replica().repo()
	repack := func(ctx context.Context) error { return other.git.Repack(ctx, other.store) }
	for _, chores := range [][]func(context.Context) error{{other.compact}, {c.repo().compact}, {other.collect, repack, repack}} {
		upkeep.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				assert.NoError(t, chores[i%len(chores)](c.ctx()))
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	for writer := range writers {
		writing.Go(func() {
			for round := range rounds {
				_, err := c.Submit(c.ctx(), c.grant, "", models.Submission{Changes: changes{
					appendTo("log", "x"), put(fmt.Sprintf("%d/%d.png", writer, round), fmt.Sprint(writer, round)),
				}})
				assert.NoError(t, err)
			}
		})
	}
	writing.Wait()
	stop()
	upkeep.Wait()

	require.Len(t, c.files(), writers*rounds+1)
	require.Len(t, c.files()["log"], writers*rounds)
	require.Positive(t, c.state().Oldest)
	require.Positive(t, c.state().Collections)
	c.verify()
}

func TestAReplicaForgetsARepositoryThatAnotherRemoved(t *testing.T) {
	c := newCell(t)
	c.land(put("a.md", "text"))
	c.repo().hasRetired.Store(true)
	require.NoError(t, c.replica().Remove(c.ctx(), testRepo))

	c.checkOpenRepositories()
	c.chores.group.Wait()
	require.Zero(t, c.open.Len())
	require.NoError(t, c.Remove(c.ctx(), testRepo))
}

func TestRemovalWaitsForUpkeep(t *testing.T) {
	c := newCell(t)
	c.land(put("a.md", "text"))
	r := c.repo()
	require.NoError(t, r.withoutUpkeep(c.ctx(), func() error {
		ctx, cancel := context.WithTimeout(c.ctx(), 50*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, c.Remove(ctx, testRepo), context.DeadlineExceeded)
		return nil
	}))
	require.DirExists(t, r.store.Dir())
	require.NoError(t, c.Remove(c.ctx(), testRepo))
	require.NoDirExists(t, r.store.Dir())
}
