package pdf

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/gofrs/flock"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"

	"bothy.example/bothy/worker/internal/document"
)

const wasmPageBytes = 64 << 10

// Engine is PDFium, run as WebAssembly with no access to files or the network.
// It is compiled when first needed, and is not safe for concurrent use.
type Engine struct {
	cacheDir    string
	memoryBytes int64
	pool        pdfium.Pool
	// exhausted is set when the current document asks for more than memoryBytes.
	exhausted bool
}

// NewEngine keeps the compiled module in cacheDir, if that is not empty.
func NewEngine(cacheDir string, memoryBytes int64) *Engine {
	return &Engine{cacheDir: cacheDir, memoryBytes: memoryBytes}
}

// Close frees the compiled module.
func (e *Engine) Close() error {
	if e.pool == nil {
		return nil
	}
	return e.pool.Close()
}

// instance starts PDFium with fresh memory, so that no document can see or damage another.
func (e *Engine) instance() (instance pdfium.Pdfium, err error) {
	if e.pool == nil {
		e.pool, err = e.compileCached()
		if err != nil {
			e.pool, err = e.compile(nil) // The cache only saves time, so go on without it.
		}
		debug.FreeOSMemory()
	}
	e.exhausted = false
	if err == nil {
		instance, err = e.pool.GetInstanceWithContext(context.Background())
	}
	if err != nil {
		return nil, fmt.Errorf("%w: start PDFium: %w", document.ErrMachine, err)
	}
	return instance, nil
}

func (e *Engine) compileCached() (pdfium.Pool, error) {
	if err := os.MkdirAll(e.cacheDir, 0o700); err != nil {
		return nil, err
	}
	// With the lock, only one of several starting processes compiles, and the others load its
	// result.
	lock := flock.New(filepath.Join(e.cacheDir, "pdfium.lock"))
	if lock.Lock() == nil {
		defer lock.Close()
	}
	dir := filepath.Join(e.cacheDir, "pdfium")
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	pool, err := e.compile(cache)
	if err != nil {
		_ = os.RemoveAll(dir) // The cache is probably damaged. The next process fills it again.
	}
	return pool, err
}

func (e *Engine) compile(cache wazero.CompilationCache) (pdfium.Pool, error) {
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(e.allocate))
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)),
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // Nil would mount the host's root.
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache),
		Stdout: io.Discard,
		Stderr: io.Discard,
	})
}

// mappedMemory is the module's memory. It is reserved once with mmap, and uses real memory only as
// pages are touched. On Go's heap it would be copied as it grew, taking three times its size.
type mappedMemory struct {
	reserved  []byte
	exhausted *bool
}

func (e *Engine) allocate(_, _ uint64) experimental.LinearMemory {
	// After an error nothing is reserved, and the instance fails to start.
	reserved, _ := unix.Mmap(-1, 0, int(e.memoryBytes/wasmPageBytes*wasmPageBytes),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE|unix.MAP_NORESERVE)
	return &mappedMemory{reserved: reserved, exhausted: &e.exhausted}
}

func (m *mappedMemory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.reserved)) {
		*m.exhausted = true
		return nil
	}
	return m.reserved[:size]
}

func (m *mappedMemory) Free() {
	_ = unix.Munmap(m.reserved) // It fails only for what was never mapped.
	m.reserved = nil
}
