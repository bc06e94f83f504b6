// Package space keeps a full disk from stopping the server. Ordinary writes are refused while a reserve is still free.
// Other programs respect no reserve, so a spare file also holds some space, which is given up piece by piece when it is needed.
package space

import (
	"io"
	"sync"
	"syscall"
	"time"

	"bothy.example/bothy/server/internal/problem"
)

const (
	// The reserve is a tenth of a filesystem's bytes and of its inodes, up to these amounts.
	maxReserveBytes, maxReserveInodes = 1 << 30, 10_000
	// measureEvery spares most writes the system call, which on NFS is a round trip.
	measureEvery = 100 * time.Millisecond
	// While ampleBytes more than a write needs are free, the measurements that Tend takes are enough.
	ampleBytes, ampleMeasureEvery = 8 << 30, 30 * time.Second
	// maxBlocks keeps sums from overflowing on filesystems that report 8 EiB.
	maxBlocks = 1 << 36
)

// Guard watches one filesystem, and is safe for concurrent use. A nil Guard allows everything.
type Guard struct {
	dir, spareFile string

	mu sync.Mutex
	// last is the latest measurement, less the bytes that have been admitted since.
	last measurement
}

type measurement struct {
	at               time.Time
	total, free      int64
	hasInodesToSpare bool
}

func (m measurement) reserve() int64 { return min(m.total/10, maxReserveBytes) }

func (m measurement) fits(bytes int64) bool { return m.hasInodesToSpare && bytes <= m.free-m.reserve() }

// settles reports whether the measurement is recent enough to admit bytes.
func (m measurement) settles(bytes int64) bool {
	age := time.Since(m.at)
	return age <= measureEvery && m.fits(bytes) || age <= ampleMeasureEvery && m.fits(bytes+ampleBytes)
}

// New returns the guard of a folder's filesystem. The spare file, if there is one, must be on it too.
func New(dir, spareFile string) *Guard { return &Guard{dir: dir, spareFile: spareFile} }

// measure takes a filesystem that gives no size for an empty one. If it has gone, the write itself will say so.
func (g *Guard) measure() measurement {
	var fs syscall.Statfs_t
	if err := syscall.Statfs(g.dir, &fs); err != nil || fs.Blocks == 0 {
		fs = syscall.Statfs_t{Bsize: 4096, Blocks: maxBlocks, Bavail: maxBlocks}
	}
	block := int64(fs.Bsize) //nolint:unconvert // It has another type on macOS.
	g.last = measurement{
		at: time.Now(), total: int64(min(fs.Blocks, maxBlocks)) * block, free: int64(min(fs.Bavail, maxBlocks)) * block,
		hasInodesToSpare: fs.Ffree >= min(fs.Files/10, maxReserveInodes),
	}
	return g.last
}

// Admit refuses to let bytes be written unless that leaves the reserve free.
func (g *Guard) Admit(bytes int64) error {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.last.settles(bytes) && !g.measure().fits(bytes) {
		return problem.DiskFull(syscall.ENOSPC)
	}
	g.last.free -= bytes
	return nil
}

// IsFull reports whether the disk has no room for even a small write.
func (g *Guard) IsFull() bool { return g.Admit(SmallWrite) != nil }

// Limit returns a stream that fails once the disk has no room for so many copies of what has been read from it.
// The first copy is taken to be written as the stream is read, and the others afterwards.
func (g *Guard) Limit(stream io.Reader, copies int64) *Stream {
	return &Stream{guard: g, stream: stream, laterCopies: copies - 1}
}

// Stream is a reader whose content is on its way to the disk.
type Stream struct {
	// Refusal is set once the disk has run out of room, for a caller that cannot tell the errors of a read apart.
	Refusal error

	guard             *Guard
	stream            io.Reader
	laterCopies       int64
	read, nextCheckAt int64
}

// After lets the start of a stream pass whatever room there is.
func (s *Stream) After(bytes int64) *Stream {
	s.nextCheckAt = bytes
	return s
}

func (s *Stream) Read(p []byte) (int, error) {
	if s.Refusal == nil && s.read >= s.nextCheckAt {
		s.nextCheckAt = s.read + SmallWrite
		s.Refusal = s.guard.Admit(SmallWrite + s.laterCopies*s.read)
	}
	if s.Refusal != nil {
		return 0, s.Refusal
	}
	n, err := s.stream.Read(p)
	s.read += int64(n)
	return n, err
}
