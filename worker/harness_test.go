package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/sqliteledger"
	"bothy.example/bothy/worker/internal/fixture"
)

// waitTimeout is long enough to compile the PDF engine under the race detector.
const waitTimeout = 5 * time.Minute

var errOutage = errors.New("the store is down")

// TestMain also lets the test binary run as a parser child.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "child":
		if err := RunChild(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	case "faulty-child":
		runFaultyChild()
	case "parent":
		runDoomedParent()
	default:
		m.Run()
	}
}

// runFaultyChild stands in for a parser with bugs. Each document's content tells it how to
// misbehave. For any other content it replies with its environment.
func runFaultyChild() {
	messages := json.NewDecoder(os.Stdin)
	replies := json.NewEncoder(os.NewFile(replyDescriptor, ""))
	input := os.NewFile(inputDescriptor, "")
	for next := (request{}); messages.Decode(&next) == nil; {
		content, _ := io.ReadAll(io.NewSectionReader(input, 0, next.Size))
		if bytes.Contains(content, []byte("crash")) {
			os.Exit(2)
		} else if bytes.Contains(content, []byte("hang")) {
			time.Sleep(time.Hour)
		}
		_ = replies.Encode(reply{Artifact: artifact.Artifact{Status: artifact.NoText, Reason: strings.Join(os.Environ(), " ")}})
	}
}

// runDoomedParent starts a child that gets stuck, prints the child's process id, and dies without
// stopping it.
func runDoomedParent() {
	stuck, err := startProcess(context.Background(), Config{Command: []string{os.Args[0], "faulty-child"}})
	if err == nil && stuck.load(strings.NewReader("hang")) == nil && json.NewEncoder(stuck.requests).Encode(request{Size: 4}) == nil {
		fmt.Print(stuck.command.Process.Pid)
	}
}

// cell is a real outbox and artifact store, and a source that can fail.
type cell struct {
	t        testing.TB
	config   Config
	registry *prometheus.Registry
	stop     func()

	documents                sync.Map
	opened, bytesRead        atomic.Int64
	claims, acknowledgements atomic.Int64
	sourceDown, storeDown    atomic.Bool
}

func newCell(t testing.TB, child string) *cell {
	outbox, err := sqliteledger.Open(filepath.Join(t.TempDir(), "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, outbox.Close()) })
	blobs, err := folder.Open(t.TempDir())
	require.NoError(t, err)
	c := &cell{t: t}
	c.config = Config{
		Outbox: countedOutbox{outbox, c}, Source: c, Artifacts: artifact.NewStore(failingStore{blobs, c}),
		Command: []string{os.Args[0], child}, CacheDir: fixture.CacheDir(), TempDir: t.TempDir(), Size: 1,
		Limits: Limits{Time: waitTimeout},
	}
	return c
}

func (c *cell) start() *cell {
	c.registry = prometheus.NewRegistry()
	c.config.Metrics = c.registry
	pool, err := New(c.config)
	require.NoError(c.t, err)
	c.run(pool)
	return c
}

func (c *cell) run(pool *Pool) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- pool.Run(ctx) }()
	c.stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(c.t, <-done)
	})
	c.t.Cleanup(c.stop)
}

func (c *cell) add(content []byte) ledger.Document {
	hash := fmt.Sprintf("%x", sha256.Sum256(content))
	c.documents.Store(hash, content)
	return ledger.Document{Path: "file", SHA256: hash, Size: int64(len(content))}
}

func (c *cell) announce(project string, documents ...ledger.Document) {
	require.NoError(c.t, c.config.Outbox.Enqueue(context.Background(), ledger.Event{Repo: project, Project: project, Documents: documents}))
}

func (c *cell) submit(project, content string) ledger.Document {
	document := c.add([]byte(content))
	c.announce(project, document)
	return document
}

func (c *cell) get(document ledger.Document) artifact.Artifact {
	found, err := c.config.Artifacts.Get(context.Background(), document.SHA256)
	require.NoError(c.t, err)
	return found
}

func (c *cell) text(document ledger.Document) string {
	text, err := c.config.Artifacts.OpenText(context.Background(), document.SHA256, c.get(document))
	require.NoError(c.t, err)
	defer text.Close()
	content, err := io.ReadAll(text)
	require.NoError(c.t, err)
	return string(content)
}

func (c *cell) until(what string, condition func() bool) {
	for deadline := time.Now().Add(waitTimeout); !condition(); time.Sleep(2 * time.Millisecond) {
		require.True(c.t, time.Now().Before(deadline), "waited in vain until %s", what)
	}
}

func (c *cell) outcome(document ledger.Document) artifact.Artifact {
	c.until("the document is parsed", func() bool { return c.get(document).Status != artifact.Pending })
	return c.get(document)
}

func (c *cell) backlog() int64 {
	count, err := c.config.Outbox.Backlog(context.Background())
	require.NoError(c.t, err)
	return count
}

func (c *cell) drain() { c.until("the outbox is empty", func() bool { return c.backlog() == 0 }) }

// metric adds up a counter or a gauge over its labels.
func (c *cell) metric(name string) (total float64) {
	families, err := c.registry.Gather()
	require.NoError(c.t, err)
	for _, family := range families {
		for _, sample := range family.GetMetric() {
			if family.GetName() == name {
				total += sample.GetCounter().GetValue() + sample.GetGauge().GetValue()
			}
		}
	}
	return total
}

func (c *cell) OpenDocument(_ context.Context, _ string, document ledger.Document) (io.ReadCloser, error) {
	content, ok := c.documents.Load(document.SHA256)
	if c.sourceDown.Load() {
		return nil, errOutage
	} else if !ok {
		return nil, blob.ErrNotFound
	}
	c.opened.Add(1)
	return io.NopCloser(io.TeeReader(bytes.NewReader(content.([]byte)), c)), nil
}

func (c *cell) HasLost(_ context.Context, _ string, document ledger.Document) bool {
	_, ok := c.documents.Load(document.SHA256)
	return !ok
}

func (c *cell) Write(read []byte) (int, error) {
	c.bytesRead.Add(int64(len(read)))
	return len(read), nil
}

type failingStore struct {
	blob.Store
	cell *cell
}

func (s failingStore) Put(ctx context.Context, key string, content io.Reader, want blob.Digest) error {
	if s.cell.storeDown.Load() {
		return errOutage
	}
	return s.Store.Put(ctx, key, content, want)
}

type countedOutbox struct {
	ledger.Outbox
	cell *cell
}

func (o countedOutbox) Claim(ctx context.Context, consumer string, limit int, takeOver time.Duration) ([]ledger.Delivery, error) {
	o.cell.claims.Add(1)
	return o.Outbox.Claim(ctx, consumer, limit, takeOver)
}

func (o countedOutbox) Ack(ctx context.Context, ids []string) error {
	o.cell.acknowledgements.Add(1)
	return o.Outbox.Ack(ctx, ids)
}
