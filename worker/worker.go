// Package worker follows a cell's outbox and parses the documents it names into
// the artifact store. It also draws pages, and merges, edits and compares Office files.
// All of that happens in child processes, so that no document can crash or stall the server.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
)

// CacheVariable names the environment variable that overrides Config.CacheDir,
// so that the servers of one machine can share the compiled PDF engine.
const CacheVariable = "BOTHY_PARSER_CACHE"

// Source reads documents from their repositories.
type Source interface {
	// OpenDocument streams a document's bytes. It returns blob.ErrNotFound if the bytes, or their
	// repository, are gone.
	OpenDocument(ctx context.Context, repoID string, document ledger.Document) (io.ReadCloser, error)
	// HasLost reports whether a document's bytes are known to be gone.
	HasLost(ctx context.Context, repoID string, document ledger.Document) bool
}

// Config sets up a Pool, a Renderer or an Office. A Pool needs the first four fields.
type Config struct {
	Outbox    ledger.Outbox
	Source    Source
	Artifacts *artifact.Store
	// Command is the argv of a process that calls RunChild.
	Command []string

	// CacheDir keeps the compiled PDF engine, which is machine code: only the
	// server's user may write there. With none, each child compiles it.
	CacheDir string
	// TempDir holds documents while they are parsed. The default is the system's.
	TempDir string
	// Size is how many documents are parsed at once: by default one per core, from 2 to 8.
	// One more may run for a project that would otherwise wait.
	Size int
	// OCRLanguages are tesseract's names for the languages of scans, as in "eng+deu".
	OCRLanguages string
	// IdleTime is how long an idle child is kept: 30 seconds by default.
	IdleTime time.Duration
	Limits   Limits
	Logger   *slog.Logger
	Metrics  prometheus.Registerer
	CrashAt  *crashpoint.Trap
}

func (c Config) withDefaults() Config {
	c.CacheDir = cmp.Or(os.Getenv(CacheVariable), c.CacheDir)
	c.Size = cmp.Or(c.Size, min(max(runtime.GOMAXPROCS(0), 2), 8))
	c.OCRLanguages = cmp.Or(c.OCRLanguages, DefaultOCRLanguages)
	c.IdleTime = cmp.Or(c.IdleTime, 30*time.Second)
	c.Limits = c.Limits.withDefaults()
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c
}

// Limits bound the work on one document. Zero means the default.
type Limits struct {
	// Time is two minutes by default.
	Time time.Duration
	// InputBytes is 1 GiB by default.
	InputBytes int64
	// TextBytes is 64 MiB by default.
	TextBytes int64
	// MemoryBytes limits a child's heap: 1 GiB by default. The PDF engine's memory is separate, and
	// is limited to half of this.
	MemoryBytes int64
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Time:        cmp.Or(l.Time, 2*time.Minute),
		InputBytes:  cmp.Or(l.InputBytes, 1<<30),
		TextBytes:   cmp.Or(l.TextBytes, 64<<20),
		MemoryBytes: cmp.Or(l.MemoryBytes, 1<<30),
	}
}

// Pool parses documents. Any number of pools may follow one outbox.
type Pool struct {
	config   Config
	consumer string
	// queue holds the documents to parse, and scans those whose pictures OCR is to read. Each has its own
	// parsers, so that slow OCR never delays parsing.
	queue, scans *queue
	tesseract    *tesseract
	children     *children
	metrics      *metrics
}

// New returns a pool. It starts no processes: children are started when documents arrive.
func New(config Config) (*Pool, error) {
	if config.Outbox == nil || config.Source == nil || config.Artifacts == nil || len(config.Command) == 0 {
		return nil, errors.New("a worker needs an outbox, a source, an artifact store and a command")
	}
	if config.Size < 0 {
		return nil, errors.New("the number of parsers cannot be negative")
	}
	config = config.withDefaults()
	pool := &Pool{
		config: config, consumer: rand.Text(), tesseract: &tesseract{languages: config.OCRLanguages},
		queue: newQueue(config.Size, maxHeld), scans: newQueue(max(config.Size/2, 1), maxHeld),
	}
	var err error
	pool.metrics, err = newMetrics(config.Metrics, pool.queue, pool.scans)
	if err != nil {
		return nil, err
	}
	pool.children = &children{config: config, running: pool.metrics.children}
	return pool, nil
}

// Run works until ctx ends, retrying through outages, and returns nil once every child has exited.
// Unfinished events stay in the outbox for the next pool.
func (p *Pool) Run(ctx context.Context) error {
	var tasks sync.WaitGroup
	tasks.Go(func() { p.follow(ctx) })
	tasks.Go(func() { p.housekeep(ctx) })
	for jobs, stage := range map[*queue]stage{p.queue: p.process, p.scans: p.readScans} {
		tasks.Go(func() {
			for next, ok := jobs.next(ctx); ok; next, ok = jobs.next(ctx) {
				tasks.Go(func() { p.work(ctx, jobs, next, stage) })
			}
		})
	}
	tasks.Wait()
	p.children.stopIdleSince(time.Now())

	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	p.acknowledge(last)
	return nil
}

// tick sleeps for interval, and reports whether ctx is still live.
func tick(ctx context.Context, interval time.Duration) bool {
	sleep(ctx, interval)
	return ctx.Err() == nil
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
