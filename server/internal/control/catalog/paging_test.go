package catalog_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const manyRecords = 3500

// beforeScripts is a hook that runs before each script.
type beforeScripts struct {
	resend
	run func()
}

func (b beforeScripts) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if command.Name() == "evalsha" {
			b.run()
		}
		return next(ctx, command)
	}
}

func TestACopyInPagesIsOfOneMomentUnderSteadyWrites(t *testing.T) {
	url := services.Redis(t).URL
	writer, random := openRedis(t, url), rand.New(rand.NewPCG(1, 2))
	want, revision := map[string][]byte{}, int64(0)
	write := func(count int) {
		writes := map[string][]byte{}
		for i := range count {
			key := fmt.Sprint("key ", random.IntN(2*max(count, manyRecords)))
			writes[key] = nil
			if i%4 != 0 {
				writes[key] = fmt.Append(nil, revision)
			}
		}
		require.NoError(t, writer.Commit(t.Context(), revision, writes))
		revision++
		maps.Copy(want, writes)
		maps.DeleteFunc(want, func(_ string, value []byte) bool { return value == nil })
	}
	write(2 * manyRecords)

	// The second copy meets a commit with more keys than the store lists.
	for _, burst := range []int{100, 20_000} {
		pages := 0
		entries, err := openRedis(t, url, beforeScripts{run: func() {
			if pages++; pages == 3 {
				write(burst)
			}
			write(100)
		}}).All(t.Context())
		require.NoError(t, err)
		require.Greater(t, pages, 3)
		got := map[string][]byte{}
		for _, entry := range entries {
			got[entry.Key] = entry.Value
		}
		require.True(t, maps.EqualFunc(want, got, bytes.Equal), "after a burst of %d", burst)
	}
}

// cramped is a store that takes only small commits, and only so many of them.
type cramped struct {
	catalog.Store
	commits int
}

func (c *cramped) Commit(ctx context.Context, expected int64, writes map[string][]byte) error {
	if c.commits--; c.commits < 0 || len(writes) > manyRecords/2 {
		return errors.New("timed out")
	}
	return c.Store.Commit(ctx, expected, writes)
}

func largeDump(adminID string) catalog.Dump {
	dump := catalog.Dump{"user admin": fmt.Appendf(nil, `{"id":%q}`, adminID)}
	for i := range manyRecords {
		dump[fmt.Sprint("name ", i)] = fmt.Append(nil, i)
	}
	return dump
}

func TestALargeCatalogIsLoadedAndRepairedInPartsThatNoServerUses(t *testing.T) {
	ctx, dump, journal := t.Context(), largeDump("u1"), newJournal(t)
	store := &cramped{openRedis(t, services.Redis(t).URL), 3}
	records := catalog.New(store, journal)
	requireUnusable := func() {
		t.Helper()
		_, err := records.Revision(ctx)
		require.Equal(t, problem.Unavailable, problem.From(err).Code)
		require.Error(t, records.Begin(ctx))
	}
	requireWhole := func() {
		t.Helper()
		got, err := records.Dump(ctx)
		require.NoError(t, err)
		delete(got, "key new")
		require.Equal(t, dump, got)
		fault, err := records.Verify(ctx)
		require.NoError(t, errors.Join(fault, err))
	}

	require.Error(t, records.Load(ctx, dump))
	store.commits = 100
	requireUnusable()
	require.ErrorIs(t, records.Load(ctx, largeDump("u2")), catalog.ErrStale)
	require.NoError(t, records.Load(ctx, dump))
	requireWhole()
	require.ErrorIs(t, records.Load(ctx, dump), catalog.ErrStale)

	store.Store, store.commits = openRedis(t, services.Redis(t).URL), 2
	_, err := records.Repair(ctx, catalog.SigningKey{ID: "new"})
	require.Error(t, err)
	store.commits = 100
	requireUnusable()
	_, err = records.Repair(ctx, catalog.SigningKey{ID: "new"})
	require.NoError(t, err)
	requireWhole()
}
