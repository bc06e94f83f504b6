package upkeep_test

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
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
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func noGrace(config *Config) { config.Grace = time.Nanosecond }

func compact(c Cell) error { return c.Upkeep.Compact(c.Ctx(), c.Repo()) }
func collect(c Cell) error { return c.Upkeep.Collect(c.Ctx(), c.Repo()) }

func keepOnly(commits int64) models.ContractPatch {
	return models.ContractPatch{CompactAfter: new(2 * commits), KeepCommits: &commits, KeepHours: new(int64(0))}
}

func lfsObjects(c Cell) (count int) {
	c.T.Helper()
	for _, err := range c.Config.Blobs.List(c.Ctx(), lfs.KeyPrefix(RepoID)) {
		require.NoError(c.T, err)
		count++
	}
	return count
}

func needsCompaction(c Cell) bool {
	state := c.State()
	return state.CompactionNeeded(c.Repo().Journal.Timeline(state.Version))
}

func TestCompactionKeepsVersionsAndFreesTheRest(t *testing.T) {
	c := NewCell(t, noGrace)
	c.SetContract(keepOnly(5))
	for i := 1; i <= 12; i++ {
		c.AsRun("old").Land(Put("f", fmt.Sprint(i)), Put("f.png", fmt.Sprint(i)))
		require.Equal(t, i >= 9, needsCompaction(c), "at version %d", i)
	}
	before := c.State()
	c.Outbox()

	require.NoError(t, compact(c))
	require.NoError(t, collect(c))

	after := c.State()
	require.Equal(t, []any{before.Version, before.Tree, int64(7)}, []any{after.Version, after.Tree, after.Oldest})
	require.NotEqual(t, before.Commit, after.Commit)
	require.Empty(t, c.Outbox())
	require.Equal(t, 6, lfsObjects(c))
	require.Empty(t, c.Git("fsck", "--unreachable"))
	c.Replica().Verify()

	_, err := c.Replay(6, Put("g", "x"))
	require.EqualValues(t, 7, Refused(t, err, problem.BaseCompacted).OldestVersion)
	_, err = c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: 6})
	require.EqualValues(t, 7, Refused(t, err, problem.VersionCompacted).OldestVersion)
	_, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "old"})
	Refused(t, err, problem.VersionCompacted)
	_, err = c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: 7})
	require.NoError(t, err)
	require.Equal(t, Content{"f": "7", "f.png": "7"}, c.Files())
}

func TestARunawayCannotFlushYoungHistory(t *testing.T) {
	c := NewCell(t)
	c.SetContract(models.ContractPatch{CompactAfter: new(int64(4)), KeepCommits: new(int64(2))})
	for i := range 10 {
		c.Land(Put("f", fmt.Sprint(i)))
	}
	require.False(t, needsCompaction(c))
	require.NoError(t, compact(c))
	require.Zero(t, c.State().Oldest)
}

func TestCollectionSparesAReplacedHeadForItsGrace(t *testing.T) {
	c := NewCell(t)
	c.SetContract(keepOnly(1))
	for i := range 4 {
		c.Land(Put("f.png", fmt.Sprint(i)))
	}
	advertised := c.State().Commit.String()
	require.NoError(t, compact(c))
	require.False(t, c.Upkeep.CollectionDue(c.Repo()))
	require.NoError(t, collect(c))

	require.Equal(t, "5", c.Git("rev-list", "--count", advertised))
	require.Equal(t, 4, lfsObjects(c))
}

func TestAWriteInFlightOutlivesACollection(t *testing.T) {
	collector := NewCell(t, noGrace)
	c, interrupt := Interruptible(collector)
	c.State()
	// Its pack is published and its lease has run out, but no head names either yet.
	interrupt(func(swap func() error) error {
		assert.NoError(t, collect(collector))
		assert.Zero(t, lfsObjects(collector))
		return swap()
	})
	c.Land(Put("a.txt", "text"), Put("b.png", "image"))

	require.Equal(t, Content{"a.txt": "text", "b.png": "image"}, collector.Files())
	collector.Verify()
}

// unlistable is a bucket that is away when a collection needs it.
type unlistable struct{ blob.Store }

func (unlistable) List(context.Context, string) iter.Seq2[blob.Info, error] {
	return func(yield func(blob.Info, error) bool) { yield(blob.Info{}, os.ErrDeadlineExceeded) }
}

func TestAFailedCollectionWaitsBeforeItsNextAttempt(t *testing.T) {
	const grace = 200 * time.Millisecond
	c := NewCell(t, func(config *Config) { config.Grace, config.Blobs = grace, unlistable{config.Blobs} })
	c.SetContract(keepOnly(1))
	for i := range 4 {
		c.Land(Put("f", fmt.Sprint(i)))
	}
	require.NoError(t, compact(c))
	due := func() bool { return c.Upkeep.CollectionDue(c.Repo()) }
	require.Eventually(t, due, time.Minute, grace/10)

	began := time.Now()
	require.ErrorIs(t, c.Upkeep.CollectIfDue(c.Ctx(), c.Repo()), os.ErrDeadlineExceeded)

	require.Eventually(t, due, time.Minute, grace/10)
	require.Greater(t, time.Since(began), 2*grace)
}

func TestLeasesDecideWhichUploadsAreAbandoned(t *testing.T) {
	patient := NewCell(t)
	hasty := patient.Replica(noGrace)
	upload := func(c Cell, text string) models.Change {
		pointer := lfs.PointerTo([]byte(text))
		transfers, err := c.Uploads(c.Ctx(), c.Grant, []lfs.Pointer{pointer})
		require.NoError(t, err)
		require.NotNil(t, transfers[0].Link)
		require.NoError(t, c.Config.Blobs.Put(c.Ctx(), lfs.Key(RepoID, pointer.OID), strings.NewReader(text), lfsstore.Digest(pointer)))
		return Put(text, string(pointer.Bytes()))
	}
	leased, abandoned := upload(patient, "leased"), upload(hasty, "abandoned")

	require.NoError(t, collect(hasty))

	patient.Land(leased)
	_, err := patient.Replay(0, abandoned)
	require.Equal(t, []string{"lfs_object abandoned"}, Rules(t, err))

	condemned := upload(hasty, "condemned")
	_, err = hasty.Config.Ledger.Condemn(hasty.Ctx(), RepoID, []string{lfs.PointerTo([]byte("condemned")).OID}, time.Now().Add(time.Second))
	require.NoError(t, err)
	_, err = patient.Replay(0, condemned)
	require.Equal(t, []string{"lfs_object condemned"}, Rules(t, err))
}

func TestTheServiceDoesItsOwnUpkeep(t *testing.T) {
	c := NewCell(t, func(config *Config) { config.Grace, config.Interval = 20*time.Millisecond, 20*time.Millisecond })
	c.SetContract(keepOnly(2))
	parsed := func(text string) string {
		hash := lfs.PointerTo([]byte(text)).OID
		require.NoError(t, c.Artifacts.Put(c.Ctx(), hash, artifact.Artifact{Status: artifact.Ready}, bytes.NewReader([]byte(text))))
		return hash
	}
	for i := range 20 {
		c.Land(Put("f.pdf", fmt.Sprint(i)), Put("page.html", "inline"))
	}
	folded, inLFS, inline := parsed("0"), parsed("19"), parsed("inline")
	status := func(hash string) artifact.Status {
		found, err := artifact.NewStore(c.Config.Blobs).Get(c.Ctx(), hash)
		assert.NoError(t, err)
		return found.Status
	}
	ctx, stop := context.WithCancel(c.Ctx())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, c.Upkeep.Run(ctx)) })

	assert.Eventually(t, func() bool { return lfsObjects(c) == 3 && status(folded) == artifact.Pending }, time.Minute, 20*time.Millisecond)
	stop()
	running.Wait()
	require.Equal(t, []artifact.Status{artifact.Ready, artifact.Ready}, []artifact.Status{status(inLFS), status(inline)})
	c.Verify()

	require.NoError(t, c.Repos.Remove(c.Ctx(), RepoID))
	require.Zero(t, lfsObjects(c))
	left, err := os.ReadDir(filepath.Join(c.Config.Dir, repo.Folder))
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestUpkeepRacingWritersBreaksNobody(t *testing.T) {
	c := NewCell(t, func(config *Config) { config.Grace = 200 * time.Millisecond })
	c.SetContract(keepOnly(8))
	const writers, rounds = 4, 40
	var writing, tidying sync.WaitGroup
	ctx, stop := context.WithCancel(c.Ctx())
	other := c.Replica()
	compactOther := func() error { return compact(other) }
	compactOwn := func() error { return compact(c) }
	collectOther := func() error { return collect(other) }
	repack := func() error { return other.Repos.Git().Repack(c.Ctx(), other.Repo().Store, math.MaxInt64) }
	for _, chores := range [][]func() error{{compactOther}, {compactOwn}, {collectOther, repack, repack}} {
		tidying.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				assert.NoError(t, chores[i%len(chores)]())
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	for writer := range writers {
		writing.Go(func() {
			for round := range rounds {
				_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Changes: Changes{
					AppendTo("log", "\n"), Put(fmt.Sprintf("%d/%d.png", writer, round), fmt.Sprint(writer, round)),
				}})
				assert.NoError(t, err)
			}
		})
	}
	writing.Wait()
	stop()
	tidying.Wait()

	require.Len(t, c.Files(), writers*rounds+1)
	require.Len(t, c.Files()["log"], writers*rounds)
	require.Positive(t, c.State().Oldest)
	require.Positive(t, c.State().Collections)
	c.Verify()
}

func TestAReplicaForgetsARepositoryThatAnotherRemoved(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a.md", "text"))
	c.Upkeep.ExpectRetiredPacks(RepoID)
	require.NoError(t, c.Replica().Repos.Remove(c.Ctx(), RepoID))

	c.Upkeep.CheckAndWait()
	require.Empty(t, c.Repos.InMemory())
	require.NoError(t, c.Repos.Remove(c.Ctx(), RepoID))
}

func TestRemovalWaitsForUpkeep(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a.md", "text"))
	r := c.Repo()
	require.NoError(t, r.WithPacksLocked(c.Ctx(), func() error {
		ctx, cancel := context.WithTimeout(c.Ctx(), 50*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, c.Repos.Remove(ctx, RepoID), context.DeadlineExceeded)
		return nil
	}))
	require.DirExists(t, r.Store.Dir())
	require.NoError(t, c.Repos.Remove(c.Ctx(), RepoID))
	require.NoDirExists(t, r.Store.Dir())
}
