package catalog_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// forgetful is a store in memory that can go back to any earlier commit.
type forgetful struct {
	mu sync.Mutex
	// states has the entries after each commit.
	states []map[string][]byte
	// dies makes the next commit land without its writer hearing of it.
	dies bool
}

func (f *forgetful) now() (map[string][]byte, int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.states[len(f.states)-1], int64(len(f.states) - 1)
}

func (f *forgetful) forget(commits int) { f.states = f.states[:max(1, len(f.states)-commits)] }

func (f *forgetful) Revision(context.Context) (int64, error) {
	_, revision := f.now()
	return revision, nil
}

func (f *forgetful) Get(_ context.Context, key string) ([]byte, error) {
	state, _ := f.now()
	return state[key], nil
}

func (f *forgetful) Scan(_ context.Context, after, before string, limit int) (entries []catalog.Entry, _ error) {
	state, _ := f.now()
	for _, key := range slices.Sorted(maps.Keys(state)) {
		if after < key && key < before && len(entries) != limit {
			entries = append(entries, catalog.Entry{Key: key, Value: state[key]})
		}
	}
	return entries, nil
}

func (f *forgetful) All(ctx context.Context) ([]catalog.Entry, error) {
	return f.Scan(ctx, "", "\xff", -1)
}

func (f *forgetful) Commit(_ context.Context, expected int64, writes map[string][]byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if int(expected) != len(f.states)-1 {
		return catalog.ErrStale
	}
	next := maps.Clone(f.states[expected])
	maps.Copy(next, writes)
	maps.DeleteFunc(next, func(_ string, value []byte) bool { return value == nil })
	f.states = append(f.states, next)
	if f.dies {
		f.dies = false
		return errors.New("the writer died")
	}
	return nil
}

type journalled struct {
	*catalog.Catalog
	t     *testing.T
	store *forgetful
	path  string
}

// newJournalled returns a catalog whose first records were stored before it had a journal.
func newJournalled(t *testing.T, adminID string) journalled {
	store := &forgetful{states: []map[string][]byte{{}, {
		"user admin": fmt.Appendf(nil, `{"id":%q}`, adminID), "key k1": []byte(`{"id":"k1","private":"c2VjcmV0"}`),
	}}}
	j := journalled{t: t, store: store, path: newJournal(t)}.replica()
	require.NoError(t, j.Begin(t.Context()))
	return j
}

func (j journalled) replica() journalled {
	j.Catalog = catalog.New(j.store, j.path)
	return j
}

// set gives a key a value, or deletes it for "".
func (j journalled) set(key, value string) error {
	return j.Update(j.t.Context(), func(tx *catalog.Tx) error {
		if value == "" {
			tx.LiveProjects().Delete(key)
		} else {
			tx.LiveProjects().Put(key, value)
		}
		return nil
	})
}

func (j journalled) values() (values map[string]string, err error) {
	err = j.View(j.t.Context(), func(tx *catalog.Tx) error {
		values = maps.Collect(tx.LiveProjects().All())
		return nil
	})
	return values, err
}

func (j journalled) requireValues(want map[string]string) {
	j.t.Helper()
	got, err := j.values()
	require.NoError(j.t, err)
	require.Equal(j.t, want, got)
}

func (j journalled) repair() string {
	j.t.Helper()
	done, err := j.Repair(j.t.Context(), catalog.SigningKey{ID: "k2", Private: []byte("secret")})
	require.NoError(j.t, err)
	require.NoError(j.t, errors.Join(j.Verify(j.t.Context())))
	return done
}

func (j journalled) content() []byte {
	content, err := os.ReadFile(j.path)
	require.NoError(j.t, err)
	return content
}

func (j journalled) overwrite(content []byte) {
	require.NoError(j.t, os.WriteFile(j.path, content, 0o600))
}

func TestNoAcknowledgedWriteIsEverMissing(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 2))
	first := newJournalled(t, "u1")
	replicas := []journalled{first, first.replica(), first.replica()}
	want := map[string]string{}
	for step := range 300 {
		j := replicas[random.IntN(len(replicas))]
		key, value := fmt.Sprint(random.IntN(8)), strings.Repeat(fmt.Sprint(step, "<é\n"), random.IntN(3)*random.IntN(2000))
		switch random.IntN(6) {
		case 0:
			require.NoError(t, j.set("other", ""))
			j.store.forget(1 + random.IntN(3)*random.IntN(len(j.store.states)))
			_, err := j.values()
			require.ErrorIs(t, err, catalog.ErrLostWrites)
			require.ErrorIs(t, j.set(key, value), catalog.ErrLostWrites)
			require.ErrorIs(t, j.Begin(t.Context()), catalog.ErrLostWrites)
			j.repair()
			j.requireValues(want)
			continue
		case 1:
			j.store.dies = true
			require.Equal(t, problem.OutcomeUnknown, problem.From(j.set(key, value)).Code)
			j.overwrite(append(j.content(), `1234abcd {"format":2,"seq`...))
		default:
			require.NoError(t, j.set(key, value))
		}
		want[key] = value
		maps.DeleteFunc(want, func(_, value string) bool { return value == "" })
		require.NoError(t, j.Compact(t.Context()))
		j.requireValues(want)
	}
}

func TestReadersTakeNoWriteForALoss(t *testing.T) {
	j := newJournalled(t, "u1")
	var group errgroup.Group
	for i := range 4 {
		writer, reader := j.replica(), j.replica()
		group.Go(func() (err error) {
			for n := range 40 {
				err = errors.Join(err, writer.set(fmt.Sprint(i), strings.Repeat("x", 1000*n)), writer.Compact(t.Context()))
			}
			return err
		})
		group.Go(func() (err error) {
			for range 500 {
				_, failure := reader.Revision(t.Context())
				err = errors.Join(err, failure)
			}
			return err
		})
	}
	require.NoError(t, group.Wait())
	assert.Less(t, len(j.content()), 2<<20, "3 MB were written")
	want, err := j.values()
	require.NoError(t, err)
	j.store.forget(1000)
	j.repair()
	j.requireValues(want)
}

func TestTheJournalHoldsNoSigningKeyAndARepairKeepsNone(t *testing.T) {
	j := newJournalled(t, "u1")
	require.NoError(t, j.Update(t.Context(), func(tx *catalog.Tx) error {
		tx.SigningKeys().Delete("k1")
		tx.SigningKeys().Put("k3", catalog.SigningKey{ID: "k3", Private: []byte("secret")})
		return nil
	}))
	assert.NotContains(t, string(j.content()), "c2VjcmV0")
	j.store.forget(1) // The key that was rotated away is back.
	assert.NotEmpty(t, j.repair())
	assert.NotContains(t, string(j.content()), "c2VjcmV0")
	dump, err := j.Dump(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"user admin", "key k2"}, slices.Collect(maps.Keys(dump)))
	assert.Empty(t, j.repair())
}

func TestALostHeartbeatIsNoLoss(t *testing.T) {
	j := newJournalled(t, "u1")
	before := j.content()
	require.NoError(t, j.Update(t.Context(), func(tx *catalog.Tx) error {
		tx.Heartbeats().Put("east", time.Now())
		return nil
	}))
	assert.Equal(t, before, j.content())
	j.store.forget(1)
	assert.Empty(t, j.repair())
}

func TestAWriteWithoutTheJournalReachesItLater(t *testing.T) {
	j := newJournalled(t, "u1")
	cell := j
	cell.Catalog = catalog.WithoutJournal(j.store)
	require.NoError(t, errors.Join(cell.set("a", "1"), cell.set("b", "2")))
	assert.Empty(t, j.repair())
	require.NoError(t, j.set("b", ""))
	j.store.forget(1)
	j.repair()
	j.requireValues(map[string]string{"a": "1"})
	j.store.forget(1000)
	j.repair()
	j.requireValues(map[string]string{"a": "1"})
}

func TestADamagedJournalIsWrittenAnewAndNeverReplayed(t *testing.T) {
	for name, damage := range map[string]func(lines [][]byte) [][]byte{
		"a changed byte":    func(lines [][]byte) [][]byte { lines[3][20] ^= 1; return lines },
		"a missing commit":  func(lines [][]byte) [][]byte { return slices.Delete(lines, 3, 4) },
		"a missing start":   func(lines [][]byte) [][]byte { return lines[1:] },
		"only its snapshot": func(lines [][]byte) [][]byte { return lines[:1] },
	} {
		t.Run(name, func(t *testing.T) {
			j := newJournalled(t, "u1")
			require.NoError(t, errors.Join(j.set("a", "1"), j.set("b", "2"), j.set("c", "3")))
			j.overwrite(bytes.Join(damage(bytes.SplitAfter(j.content(), []byte("\n"))), nil))
			fault, err := j.Verify(t.Context())
			require.NoError(t, err)
			require.ErrorContains(t, fault, "damaged")

			whole := j.store.states
			j.store.forget(1000)
			_, err = j.Repair(t.Context(), catalog.SigningKey{})
			require.ErrorContains(t, err, "restore a backup")

			j.store.states = whole
			assert.Contains(t, j.repair(), "anew")
			j.store.forget(1000)
			j.repair()
			j.requireValues(map[string]string{"a": "1", "b": "2", "c": "3"})
		})
	}
}

func TestAReplicaWithAnotherFolderStartsNoSecondJournal(t *testing.T) {
	j := newJournalled(t, "u1")
	j.path = newJournal(t)
	stray := j.replica()
	require.ErrorIs(t, stray.Begin(t.Context()), catalog.ErrJournalBehind)
	require.ErrorIs(t, stray.set("a", "1"), catalog.ErrJournalBehind)
	assert.NoFileExists(t, stray.path)
	assert.Contains(t, stray.repair(), "anew")
}

func TestARepairLeavesAnotherServersCatalogAlone(t *testing.T) {
	ours, theirs := newJournalled(t, "u1"), newJournalled(t, "u2")
	require.NoError(t, errors.Join(ours.set("a", "1"), ours.set("b", "2")))
	for _, mixed := range []*catalog.Catalog{catalog.New(theirs.store, ours.path), catalog.New(ours.store, theirs.path)} {
		_, err := mixed.Repair(t.Context(), catalog.SigningKey{})
		assert.ErrorContains(t, err, "different servers")
	}
	ours.requireValues(map[string]string{"a": "1", "b": "2"})
	theirs.requireValues(map[string]string{})
}

func TestARecordThatVanishedAloneComesBack(t *testing.T) {
	j := newJournalled(t, "u1")
	require.NoError(t, j.set("a", "1"))
	state, _ := j.store.now()
	delete(state, "live a")
	assert.NotEmpty(t, j.repair())
	j.requireValues(map[string]string{"a": "1"})
}

func TestANewerJournalIsRefused(t *testing.T) {
	j := newJournalled(t, "u1")
	text := []byte(`{"format":1000}`)
	j.overwrite(fmt.Appendf(j.content(), "%08x %s\n", crc32.Checksum(text, crc32.MakeTable(crc32.Castagnoli)), text))
	assert.ErrorContains(t, j.Begin(t.Context()), "run a newer bothyd")
}
