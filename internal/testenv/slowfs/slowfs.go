// Package slowfs gives tests a folder in which every call is a round trip, as on a network filesystem that caches nothing.
package slowfs

import (
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/stretchr/testify/require"
)

// Folder is a FUSE mount.
type Folder struct {
	// Dir is where the folder is mounted.
	Dir string

	mu    sync.Mutex
	delay time.Duration
	trace *Trace
}

// Trace is the calls that reached the filesystem during some work.
type Trace struct {
	Calls []string
	// Rounds is the longest series of calls in which each began after the one before had ended.
	Rounds int
}

// Mount skips the test if it cannot mount a folder. This process serves the mount, so it must
// have no file open there while it starts a program.
func Mount(t testing.TB) *Folder {
	t.Helper()
	folder := &Folder{Dir: t.TempDir(), trace: &Trace{}}
	root, err := fs.NewLoopbackRoot(t.TempDir())
	require.NoError(t, err)
	server, err := fuse.NewServer(delayed{fs.NewNodeFS(root, &fs.Options{}), folder}, folder.Dir, &fuse.MountOptions{DirectMount: true, DisableXAttrs: true, EnableLocks: true})
	if err != nil {
		t.Skipf("this test needs FUSE: run it as root, or install fuse3 (%v)", err)
	}
	go server.Serve()
	require.NoError(t, server.WaitMount())
	t.Cleanup(func() { require.NoError(t, server.Unmount()) })
	return folder
}

// Record adds a delay to each call while work runs, and returns those calls.
func (f *Folder) Record(delay time.Duration, work func()) Trace {
	f.mu.Lock()
	f.delay, f.trace = delay, &Trace{}
	f.mu.Unlock()
	work()
	f.mu.Lock()
	defer f.mu.Unlock()
	recorded := *f.trace
	f.delay, f.trace = 0, &Trace{}
	return recorded
}

// wait delays a call, and returns a function that marks its end.
func (f *Folder) wait(call string) (done func()) {
	f.mu.Lock()
	trace, delay := f.trace, syscall.NsecToTimespec(int64(f.delay))
	round := trace.Rounds + 1
	trace.Calls = append(trace.Calls, call)
	f.mu.Unlock()
	// time.Sleep may take a millisecond too long.
	for syscall.Nanosleep(&delay, &delay) != nil {
		continue
	}
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		trace.Rounds = max(trace.Rounds, round)
	}
}
