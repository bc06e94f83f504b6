// Package ledgertest is the behaviour that every ledger must have.
package ledgertest

import (
	"bytes"
	"crypto/rand"
	"errors"
	"maps"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
)

// NewStore makes an empty store. Each call of its result connects to that store
// as another process would, with now as its clock.
type NewStore func(t *testing.T) (connect func(now func() time.Time) ledger.Ledger)

// Run tests an implementation whose outbox stops at ledger.MaxOutboxBytes.
func Run(t *testing.T, newStore NewStore) { run(t, newStore, fullOutboxTakesNoEvents) }

// RunUnbounded tests an implementation whose outbox is never full.
func RunUnbounded(t *testing.T, newStore NewStore) { run(t, newStore, largeOutboxTakesEvents) }

func run(t *testing.T, newStore NewStore, atOutboxLimit func(*fixture)) {
	for name, test := range map[string]func(*fixture){
		"a swap stores state and record":               swapStoresStateAndRecord,
		"a lost swap changes nothing":                  lostSwapChangesNothing,
		"a repeated swap succeeds once":                repeatedSwapSucceedsOnce,
		"exactly one racing swap wins":                 exactlyOneRacingSwapWins,
		"a swap is seen whole":                         swapIsSeenWhole,
		"a large swap lands":                           largeSwapLands,
		"erasing touches one repository":               erasingTouchesOneRepository,
		"receipts expire":                              receiptsExpire,
		"remove forgets one repository":                removeForgetsOneRepository,
		"events arrive in order":                       eventsArriveInOrder,
		"a claim waits for an event":                   claimWaitsForAnEvent,
		"consumers share events":                       consumersShareEvents,
		"abandoned deliveries are taken over":          abandonedDeliveriesAreTakenOver,
		"renewed deliveries stay":                      renewedDeliveriesStay,
		"a repeated ack spares later events":           repeatedAckSparesLaterEvents,
		"the outbox reaches its limit":                 atOutboxLimit,
		"leases keep the collector away":               leasesKeepTheCollectorAway,
		"condemned objects cannot be leased":           condemnedObjectsCannotBeLeased,
		"old leases are forgotten":                     oldLeasesAreForgotten,
		"an object is leased or condemned, never both": leasedOrCondemned,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := &fixture{T: t}
			connect := newStore(t)
			f.one, f.other = connect(f.now), connect(f.now)
			require.NoError(t, f.one.Ping(t.Context()))
			test(f)
		})
	}
}

// fixture is two processes on one store.
type fixture struct {
	*testing.T
	one, other ledger.Ledger
	skipped    atomic.Int64
}

func (f *fixture) now() time.Time { return time.Now().Add(time.Duration(f.skipped.Load())) }

func (f *fixture) skip(duration time.Duration) { f.skipped.Add(int64(duration)) }

// process alternates between the two.
func (f *fixture) process(n int) ledger.Ledger { return []ledger.Ledger{f.one, f.other}[n%2] }

// NewSwap returns a swap whose state, record, event and receipt all carry name.
func NewSwap(repo string, expected int64, name string) ledger.Swap {
	return ledger.Swap{
		Repo: repo, Expected: expected, Operation: rand.Text(),
		State: []byte("state " + name), Record: []byte("record " + name),
		Outbox:   []ledger.Event{{Repo: repo, Version: expected, User: name}},
		Receipts: map[string][]byte{name: []byte("result " + name)},
	}
}

func (f *fixture) swap(repo string, expected int64, name string) {
	f.Helper()
	require.NoError(f, f.one.Swap(f.Context(), NewSwap(repo, expected, name)))
}

func (f *fixture) requireHead(repo string, revision int64, name string) {
	f.Helper()
	head, err := f.other.Head(f.Context(), repo)
	require.NoError(f, err)
	require.Equal(f, ledger.StoredHead{Revision: revision, State: []byte("state " + name)}, head)
	tail, record, err := f.other.Tail(f.Context(), repo)
	require.NoError(f, err)
	require.Equal(f, revision, tail)
	require.Equal(f, "record "+name, string(record))
}

func (f *fixture) receipts(repo string, keys ...string) map[string][]byte {
	f.Helper()
	receipts, err := f.other.Receipts(f.Context(), repo, keys)
	require.NoError(f, err)
	// Head must give the same receipts.
	if head, err := f.other.Head(f.Context(), repo, keys...); !errors.Is(err, ledger.ErrNoHead) {
		require.NoError(f, err)
		require.True(f, maps.EqualFunc(receipts, head.Receipts, bytes.Equal), "%q and %q", receipts, head.Receipts)
		require.Positive(f, head.Revision)
	}
	return receipts
}

func (f *fixture) requireBacklog(count int) {
	f.Helper()
	backlog, err := f.other.Backlog(f.Context())
	require.NoError(f, err)
	require.EqualValues(f, count, backlog)
}
