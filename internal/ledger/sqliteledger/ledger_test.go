package sqliteledger

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/ledgertest"
	"bothy.example/bothy/internal/sqlitedb"
)

func open(t testing.TB, dir string) *Ledger {
	store, err := Open(filepath.Join(dir, "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

func TestConformance(t *testing.T) {
	ledgertest.Run(t, func(t *testing.T) func(func() time.Time) ledger.Ledger {
		dir := t.TempDir()
		return func(now func() time.Time) ledger.Ledger {
			store := open(t, dir)
			store.now = now
			return store
		}
	})
}

func TestSwapsPruneTheReceiptsOfEveryRepository(t *testing.T) {
	store := open(t, t.TempDir())
	for n := range 20 {
		require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap(fmt.Sprint("idle", n), 0, "old")))
	}
	store.now = func() time.Time { return time.Now().Add(ledger.ReceiptLifetime + time.Minute) }
	for n := range int64(3) {
		require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("busy", n, fmt.Sprint(n))))
	}
	var expired int
	require.NoError(t, store.db.Reader.QueryRow(`SELECT count(*) FROM receipts WHERE repo != 'busy'`).Scan(&expired))
	require.Zero(t, expired)
}

func TestASwapWakesWaitingClaims(t *testing.T) {
	store := open(t, t.TempDir())
	arrival := store.nextArrival()
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
	select {
	case <-arrival:
	default:
		t.Fatal("a claim would sleep until its next poll")
	}
}

func BenchmarkSwap(b *testing.B) { ledgertest.BenchmarkSwap(b, open(b, b.TempDir())) }

func BenchmarkHead(b *testing.B) {
	store := open(b, b.TempDir())
	require.NoError(b, store.Swap(b.Context(), ledgertest.NewSwap("repo", 0, "first")))
	for b.Loop() {
		if _, err := store.Head(b.Context(), "repo"); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheEventsOfAFormat1LedgerCountTowardsTheLimit(t *testing.T) {
	dir := t.TempDir()
	old, err := sqlitedb.Open(filepath.Join(dir, "ledger.db"), []string{schema})
	require.NoError(t, err)
	require.NoError(t, old.Update(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO outbox (event) VALUES (zeroblob(?))`, ledger.MaxOutboxBytes)
		return err
	}))
	require.NoError(t, old.Close())

	store := open(t, dir)
	require.ErrorIs(t, store.Enqueue(t.Context(), ledger.Event{}), ledger.ErrOutboxFull)
	require.NoError(t, store.Ack(t.Context(), []string{"1"}))
	require.NoError(t, store.Enqueue(t.Context(), ledger.Event{}))
}
