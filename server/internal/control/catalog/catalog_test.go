package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// backend creates an empty store, and returns a function that opens it as another process would.
type backend func(t *testing.T) (open func() catalog.Store)

func onSQLite(t *testing.T) func() catalog.Store {
	path := filepath.Join(t.TempDir(), "catalog.db")
	return func() catalog.Store {
		store, err := catalog.OpenSQLite(path)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, store.Close()) })
		return store
	}
}

func newJournal(t *testing.T) string { return filepath.Join(t.TempDir(), "catalog.journal") }

func openRedis(t *testing.T, url string, hooks ...redis.Hook) catalog.Store {
	client, err := redisdb.Open(t.Context(), url, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	for _, hook := range hooks {
		client.AddHook(hook)
	}
	store, err := catalog.OpenRedis(t.Context(), client)
	require.NoError(t, err)
	return store
}

func onRedis(start func(testing.TB) *services.RedisServer, hooks ...redis.Hook) backend {
	return func(t *testing.T) func() catalog.Store {
		url := start(t).URL
		return func() catalog.Store { return openRedis(t, url, hooks...) }
	}
}

// resend sends every command twice, as go-redis does when a reply is lost.
type resend struct{}

func (resend) DialHook(next redis.DialHook) redis.DialHook { return next }
func (resend) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
func (resend) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		_ = next(ctx, command)
		return next(ctx, command)
	}
}

func TestConformance(t *testing.T) {
	standalone := func(t testing.TB) *services.RedisServer { return services.Redis(t) }
	for name, backend := range map[string]backend{
		"SQLite": onSQLite, "Redis": onRedis(standalone), "Redis resending": onRedis(standalone, resend{}), "Redis Cluster": onRedis(services.RedisCluster),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open, journal := backend(t), newJournal(t)
			t.Run("commits", func(t *testing.T) { testCommits(t, open(), open()) })
			t.Run("tables", func(t *testing.T) { testTables(t, catalog.New(open(), journal)) })
			t.Run("updates are serializable", func(t *testing.T) { testSerializable(t, open, journal) })
		})
	}
}

func testCommits(t *testing.T, store, other catalog.Store) {
	ctx := t.Context()
	require.NoError(t, store.Commit(ctx, 0, map[string][]byte{"a": []byte("1"), "b": []byte("2"), "b\xfe": []byte("3"), "c": []byte("4")}))
	require.ErrorIs(t, other.Commit(ctx, 0, map[string][]byte{"a": nil}), catalog.ErrStale)
	require.NoError(t, other.Commit(ctx, 1, map[string][]byte{"b": nil, "never there": nil, "c": []byte("5")}))

	revision, err := store.Revision(ctx)
	require.NoError(t, err)
	assert.EqualValues(t, 2, revision)
	for key, want := range map[string][]byte{"a": []byte("1"), "b": nil} {
		value, err := store.Get(ctx, key)
		require.NoError(t, err)
		assert.Equal(t, want, value)
	}
	entries, err := store.Scan(ctx, "a", "d", 10)
	require.NoError(t, err)
	assert.Equal(t, []catalog.Entry{{Key: "b\xfe", Value: []byte("3")}, {Key: "c", Value: []byte("5")}}, entries)
	entries, err = store.Scan(ctx, "", "c", 1)
	require.NoError(t, err)
	assert.Equal(t, []catalog.Entry{{Key: "a", Value: []byte("1")}}, entries)
}

func testTables(t *testing.T, records *catalog.Catalog) {
	var want []string
	require.NoError(t, records.Update(t.Context(), func(tx *catalog.Tx) error {
		for i := range 600 {
			want = append(want, fmt.Sprintf("%03d", i))
			tx.HeldTokens("mira").Put(want[i], "hash")
		}
		tx.HeldTokens("mira-2").Put("000", "a neighbour's")
		_, found := tx.HeldTokens("mira").Get("007")
		assert.True(t, found, "a transaction reads its own writes")
		return nil
	}))
	refusal := errors.New("no")
	require.ErrorIs(t, records.Update(t.Context(), func(tx *catalog.Tx) error {
		tx.HeldTokens("mira").Delete("007")
		return refusal
	}), refusal)

	var got []string
	require.NoError(t, records.View(t.Context(), func(tx *catalog.Tx) error {
		for key := range tx.HeldTokens("mira").After("004") {
			got = append(got, key)
		}
		return nil
	}))
	assert.Equal(t, want[5:], got)
}

func testSerializable(t *testing.T, open func() catalog.Store, journal string) {
	const processes, increments = 4, 10
	var group errgroup.Group
	for range processes {
		records := catalog.New(open(), journal)
		for range increments {
			group.Go(func() error {
				return records.Update(t.Context(), func(tx *catalog.Tx) error {
					cell, _ := tx.Cells().Get("east")
					cell.Repos++
					tx.Cells().Put("east", cell)
					return nil
				})
			})
		}
	}
	require.NoError(t, group.Wait())
	require.NoError(t, catalog.New(open(), journal).View(t.Context(), func(tx *catalog.Tx) error {
		cell, _ := tx.Cells().Get("east")
		assert.EqualValues(t, processes*increments, cell.Repos)
		return nil
	}))
}

func TestAnOutageIsNeverTakenForAMissingRecord(t *testing.T) {
	server := services.Redis(t)
	records := catalog.New(openRedis(t, server.URL), newJournal(t))
	server.Stop()
	err := records.View(t.Context(), func(tx *catalog.Tx) error {
		tx.Users().Get("mira")
		return problem.New(problem.NotFound, "there is no such user")
	})
	assert.Equal(t, problem.Unavailable, problem.From(err).Code)
}
