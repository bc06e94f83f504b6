package dynamoledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/require"
	minidyn "github.com/truora/minidyn/server"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/ledgertest"
	"bothy.example/bothy/internal/testenv/dynamo"
)

func open(t testing.TB, server *dynamo.Server, cell string) (*Ledger, error) {
	return Open(t.Context(), server.Config(), Options{Table: dynamo.Table, Endpoint: server.Endpoint, Cell: cell}, slog.New(slog.DiscardHandler))
}

func start(t *testing.T) (*dynamo.Server, *Ledger) {
	t.Parallel()
	server := dynamo.Start(t)
	store, err := open(t, server, "cell")
	require.NoError(t, err)
	return server, store
}

func TestConformance(t *testing.T) {
	for name, oneIn := range map[string]int{"calm": 0, "with faults": 8} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ledgertest.RunUnbounded(t, func(t *testing.T) func(func() time.Time) ledger.Ledger {
				server := dynamo.Start(t)
				if oneIn > 0 {
					server.Inject(dynamo.Sometimes(uint64(len(t.Name())), oneIn))
				}
				return func(now func() time.Time) ledger.Ledger {
					store, err := open(t, server, "cell")
					require.NoError(t, err)
					store.now = now
					return store
				}
			})
		})
	}
}

// failSwaps gives the next transactions these faults, and every later one the last.
func failSwaps(server *dynamo.Server, faults ...dynamo.Fault) {
	server.Inject(func(operation string) dynamo.Fault {
		if operation != "TransactWriteItems" {
			return dynamo.None
		}
		fault := faults[0]
		if len(faults) > 1 {
			faults = faults[1:]
		}
		return fault
	})
}

func requireRevision(t *testing.T, store *Ledger, revision int64) {
	t.Helper()
	head, err := store.Head(t.Context(), "repo")
	require.NoError(t, err)
	require.Equal(t, revision, head.Revision)
}

func TestASwapSaysOnlyWhatIsCertain(t *testing.T) {
	for name, test := range map[string]struct {
		faults   []dynamo.Fault
		revision int64
		verdict  string
	}{
		"a lost reply":                     {[]dynamo.Fault{dynamo.LostReply, dynamo.None}, 2, "landed"},
		"a late arrival":                   {[]dynamo.Fault{dynamo.Late, dynamo.Collided, dynamo.None}, 2, "landed"},
		"overtaken by its resend":          {[]dynamo.Fault{dynamo.Late, dynamo.None}, 2, "landed"},
		"brief trouble":                    {[]dynamo.Fault{dynamo.Throttled, dynamo.Collided, dynamo.ServerError, dynamo.None}, 2, "landed"},
		"lasting throttling":               {[]dynamo.Fault{dynamo.Throttled}, 1, "busy"},
		"a lost reply and then throttling": {[]dynamo.Fault{dynamo.LostReply, dynamo.Throttled}, 2, "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			server, store := start(t)
			require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
			failSwaps(server, test.faults...)

			err := store.Swap(t.Context(), largeSwap(1, 1, 20_000))

			require.Equal(t, test.verdict == "landed", err == nil, "%v", err)
			require.NotErrorIs(t, err, ledger.ErrLostSwap)
			require.Equal(t, test.verdict == "busy", errors.Is(err, ledger.ErrBusy), "%v", err)
			requireRevision(t, store, test.revision)
			_, _, err = store.Tail(t.Context(), "repo")
			require.NoError(t, err, "the record keeps its parts")
			backlog, err := store.Backlog(t.Context())
			require.NoError(t, err)
			require.Equal(t, test.revision, backlog)
		})
	}
}

func TestASwapThatOutlastsItsMarkIsNotCalledLost(t *testing.T) {
	_, store := start(t)
	clock := time.Now()
	store.now = func() time.Time { clock = clock.Add(operationLifetime); return clock }
	err := store.Swap(t.Context(), ledgertest.NewSwap("repo", 7, "slow"))
	require.ErrorContains(t, err, "may have forgotten")
}

// largeSwap has versions that each change so many files, with names that do not compress well.
func largeSwap(expected int64, versions, files int) ledger.Swap {
	random := rand.New(rand.NewPCG(uint64(expected), 1))
	swap := ledgertest.NewSwap("repo", expected, "large")
	swap.Outbox = make([]ledger.Event, versions)
	for version := range swap.Outbox {
		event := ledger.Event{Repo: "repo", Version: expected + int64(version)}
		for range files {
			event.Paths = append(event.Paths, fmt.Sprintf("secret/%016x.md", random.Uint64()))
		}
		swap.Outbox[version] = event
	}
	swap.Record, _ = json.Marshal(swap.Outbox)
	swap.Receipts["large"] = swap.Record
	return swap
}

// The stand-in fails the test if a request passes one of DynamoDB's limits.
func TestTheLargestPushAndSubmitFit(t *testing.T) {
	for name, swap := range map[string]ledger.Swap{"push": largeSwap(0, 10_000, 1), "submit": largeSwap(0, 1, 200_000)} {
		t.Run(name, func(t *testing.T) {
			_, store := start(t)
			require.NoError(t, store.Swap(t.Context(), swap))

			_, record, err := store.Tail(t.Context(), "repo")
			require.NoError(t, err)
			require.True(t, bytes.Equal(swap.Record, record))
			receipts, err := store.Receipts(t.Context(), "repo", []string{"large", "large"})
			require.NoError(t, err)
			require.True(t, bytes.Equal(swap.Record, receipts["large"]))
			deliveries, err := store.Claim(t.Context(), "worker", 3, time.Hour)
			require.NoError(t, err)
			require.Len(t, deliveries, min(3, len(swap.Outbox)))
			for i, delivery := range deliveries {
				require.True(t, slices.Equal(swap.Outbox[i].Paths, delivery.Paths))
			}
			backlog, err := store.Backlog(t.Context())
			require.NoError(t, err)
			require.EqualValues(t, len(swap.Outbox), backlog)
		})
	}
}

func TestPendingReceiptsOutliveTheirWriter(t *testing.T) {
	for name, next := range map[string]func(*testing.T, *Ledger){
		"a reader": func(*testing.T, *Ledger) {},
		"a writer": func(t *testing.T, store *Ledger) {
			require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 1, "next")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, store := start(t)
			swap := ledgertest.NewSwap("repo", 0, "batch")
			for n := range 256 {
				swap.Receipts[fmt.Sprint(n)] = fmt.Append(nil, "result ", n)
			}
			unfinished, err := store.newTransaction(swap)
			require.NoError(t, err)
			require.NoError(t, putAll(t.Context(), store.table, unfinished.parts))
			require.NoError(t, store.commit(t.Context(), unfinished))

			next(t, store)

			head, err := store.Head(t.Context(), "repo", slices.Collect(maps.Keys(swap.Receipts))...)
			require.NoError(t, err)
			require.Equal(t, swap.Receipts, head.Receipts)
		})
	}
}

func TestALateSettlingDoesNotUndoAPurge(t *testing.T) {
	_, store := start(t)
	swap := ledgertest.NewSwap("repo", 0, "secret")
	for n := range itemsPerTransaction {
		swap.Receipts[fmt.Sprint(n)] = []byte("secret")
	}
	paused, err := store.newTransaction(swap)
	require.NoError(t, err)
	require.NoError(t, store.commit(t.Context(), paused))
	require.NoError(t, store.RewriteReceipts(t.Context(), "repo", func([]byte) []byte { return []byte("bare") }))

	require.NoError(t, store.settle(t.Context(), paused.head))

	receipts, err := store.Receipts(t.Context(), "repo", []string{"0"})
	require.NoError(t, err)
	require.Equal(t, "bare", string(receipts["0"]))
}

func TestASwapThatCannotHaveLandedIsNeverUnknown(t *testing.T) {
	server, store := start(t)
	reads := 0
	server.Inject(func(operation string) dynamo.Fault {
		if operation == "TransactGetItems" && reads < maxAttempts {
			reads++
			return dynamo.Collided
		}
		return dynamo.None
	})
	require.ErrorIs(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 7, "stale")), ledger.ErrLostSwap)
}

func TestACollectionListsTheLeasesOnce(t *testing.T) {
	server, store := start(t)
	listings, began := 0, time.Now()
	server.Inject(func(operation string) dynamo.Fault {
		listings += strings.Count(operation, "Query")
		return dynamo.None
	})
	for n := range 5 {
		_, err := store.Condemn(t.Context(), "repo", []string{fmt.Sprint(n)}, began)
		require.NoError(t, err)
	}
	server.Inject(nil)
	require.Equal(t, 1, listings)
}

func partitionsWith(server *dynamo.Server, text string) (found []string) {
	for partition, content := range server.Contents() {
		if bytes.Contains(content, []byte(text)) {
			found = append(found, partition)
		}
	}
	return found
}

func TestAPurgeLeavesNoPartBehind(t *testing.T) {
	server, store := start(t)
	require.NoError(t, store.Swap(t.Context(), largeSwap(0, 2, 5000)))
	abandoned, err := store.newTransaction(largeSwap(1, 1, 5000))
	require.NoError(t, err)
	require.NoError(t, putAll(t.Context(), store.table, abandoned.parts))
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 1, "purge")))
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 2, "fence")))
	require.Len(t, partitionsWith(server, "secret/"), 3)

	shortened := bytes.Repeat([]byte("x"), 2*maxInReceipt)
	require.NoError(t, store.RewriteReceipts(t.Context(), "repo", func([]byte) []byte { return shortened }))
	require.NoError(t, store.DropEvents(t.Context(), "repo", 1))

	require.Empty(t, partitionsWith(server, "secret/"))
	receipts, err := store.Receipts(t.Context(), "repo", []string{"large"})
	require.NoError(t, err)
	require.Equal(t, shortened, receipts["large"])
}

func TestOnlyTheLastRecordsPartsLast(t *testing.T) {
	server, store := start(t)
	for revision := range int64(3) {
		require.NoError(t, store.Swap(t.Context(), largeSwap(revision, 1, 5000)))
	}
	require.ErrorIs(t, store.Swap(t.Context(), largeSwap(7, 1, 5000)), ledger.ErrLostSwap)
	require.Equal(t, 5000, bytes.Count(server.Contents()["cell/parts/head/repo"], []byte("secret/")))

	deliveries, err := store.Claim(t.Context(), "worker", 10, time.Hour)
	require.NoError(t, err)
	for _, delivery := range deliveries {
		require.NoError(t, store.Ack(t.Context(), []string{delivery.ID}))
	}
	require.NoError(t, store.Remove(t.Context(), "repo"))
	require.Empty(t, partitionsWith(server, "repo"))
}

func TestNoKeyIsHotForAWholeCell(t *testing.T) {
	server, store := start(t)
	const repositories = 320
	for n := range repositories {
		require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap(fmt.Sprint(n), 0, "first")))
	}
	require.Less(t, slices.Max(slices.Collect(maps.Values(server.Writes()))), repositories/6)
}

func TestCellsThatShareATableSeeNothingOfEachOther(t *testing.T) {
	server, store := start(t)
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
	other, err := open(t, server, "other")
	require.NoError(t, err)

	_, err = other.Head(t.Context(), "repo")
	require.ErrorIs(t, err, ledger.ErrNoHead)
	backlog, err := other.Backlog(t.Context())
	require.NoError(t, err)
	require.Zero(t, backlog)
}

func TestTheIAMPolicyHasExactlyTheActionsInUse(t *testing.T) {
	server, store := start(t)
	require.NoError(t, store.Swap(t.Context(), largeSwap(0, 2, 5000)))
	_, err := store.Claim(t.Context(), "worker", 1, time.Hour)
	require.NoError(t, err)
	_, err = store.Lease(t.Context(), "repo", []string{"old"}, time.Now().Add(-2*ledger.LeaseMemory))
	require.NoError(t, err)
	_, err = store.Condemn(t.Context(), "repo", nil, time.Now())
	require.NoError(t, err)

	text, err := os.ReadFile("../../../deployments/aws/iam-policy.json")
	require.NoError(t, err)
	var policy struct{ Statement []struct{ Action []string } }
	require.NoError(t, json.Unmarshal(text, &policy))
	var allowed []string
	for _, statement := range policy.Statement {
		for _, action := range statement.Action {
			if name, ok := strings.CutPrefix(action, "dynamodb:"); ok {
				allowed = append(allowed, name)
			}
		}
	}
	require.ElementsMatch(t, server.Actions(), allowed)
}

func TestAWrongTableIsRefusedClearly(t *testing.T) {
	server, store := start(t)
	require.NoError(t, putAll(t.Context(), store.table, []setting{{store.onlyKey("setting", "format"), "2"}}))
	_, err := open(t, server, "cell")
	require.ErrorContains(t, err, "run a newer bothyd")

	other := dynamo.Start(t)
	client, err := newClient(other.Config(), Options{Table: dynamo.Table, Endpoint: other.Endpoint})
	require.NoError(t, err)
	_, err = client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: new(dynamo.Table), BillingMode: types.BillingModePayPerRequest, KeySchema: keySchema()[:1],
		AttributeDefinitions: []types.AttributeDefinition{{AttributeName: new("pk"), AttributeType: types.ScalarAttributeTypeS}},
	})
	require.NoError(t, err)
	_, err = open(t, other, "cell")
	require.ErrorContains(t, err, "is not a ledger")

	for options, want := range map[Options]string{
		{Table: "bothy"}: "set AWS_REGION", {Table: "arn:aws:dynamodb:x"}: "not an ARN", {Table: "bothy", Endpoint: "localhost:8000"}: "is not a URL",
	} {
		_, err := newClient(aws.Config{}, options)
		require.ErrorContains(t, err, want)
	}
}

func TestAServerWithoutATimeToLiveGetsAWarning(t *testing.T) {
	plain := httptest.NewServer(minidyn.NewServer())
	defer plain.Close()
	var log strings.Builder
	store, err := Open(t.Context(), dynamo.Start(t).Config(), Options{Table: "bothy", Endpoint: plain.URL}, slog.New(slog.NewTextHandler(&log, nil)))
	require.NoError(t, err)
	require.Contains(t, log.String(), "turn on its time to live")
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
	requireRevision(t, store, 1)
}
