package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"bothy.example/bothy/server/internal/repo/contract"
)

const (
	lockPoll = time.Millisecond
	// lockPatience is how long a stalled process may hold the others up.
	lockPatience = 10 * time.Second
	// maxLockedRead is how much of the file is read while other processes wait.
	maxLockedRead = 1 << 20
)

// ErrLedgerMismatch means that the ledger's record is neither in the journal nor the next one after its end.
var ErrLedgerMismatch = errors.New("the journal and the ledger disagree")

// Journal is one repository's file, with an index in memory. It is safe for
// concurrent use, by several processes too, and holds no file open.
type Journal struct {
	path string
	// onDurable is called with the last head, under the file's lock, once its record is synced.
	onDurable func(HeadState) error

	// fileMu orders this process's use of the file.
	fileMu sync.Mutex
	// size is how much of the file is indexed.
	size int64
	// published is whether this process has synced the last record and called onDurable for it.
	published bool

	index index
}

// Open touches nothing: the file is read by the first Refresh.
func Open(path string, onDurable func(HeadState) error) *Journal {
	return &Journal{path: path, onDurable: onDurable, index: newIndex()}
}

// Refresh reads what other processes have appended and returns the last head, which
// is zero for an empty journal. That head is durable, even if its writer died.
func (j *Journal) Refresh(ctx context.Context) (HeadState, error) {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	info, err := os.Stat(j.path)
	if errors.Is(err, fs.ErrNotExist) && j.size == 0 {
		return HeadState{}, nil
	}
	if err == nil && info.Size()-j.size > maxLockedRead {
		j.readAhead(info.Size())
	}
	if err == nil && (info.Size() != j.size || !j.published) {
		err = j.extend(ctx, nil)
	}
	return j.index.last(), err
}

// End is where the journal ended when it was last read.
type End struct {
	Head     HeadState
	Contract contract.Contract
	// Size is the length of the file up to there. Those bytes never change.
	Size int64
}

// End returns all that the ledger must hold to agree with the journal.
func (j *Journal) End() End {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	return End{j.index.head, j.index.contract, j.size}
}

// Append adds a record that the ledger has accepted, unless another process already has.
// With a nil record it only reads the file under its lock, which on NFS bypasses stale caches.
func (j *Journal) Append(ctx context.Context, record *Record) error {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	return j.extend(ctx, record)
}

// extend indexes what other processes have appended, and then appends the record if there is one.
func (j *Journal) extend(ctx context.Context, record *Record) error {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	// The lock is on the file itself: on NFS, taking it also drops what was cached.
	lock := flock.New(j.path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o640))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("lock %s: %w", j.path, err)
	}
	defer lock.Close()
	file, err := os.OpenFile(j.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()

	if err := j.readTail(file); err != nil {
		return fmt.Errorf("read %s: %w", j.path, err)
	}
	if record != nil {
		if err := j.write(file, record); err != nil {
			return err
		}
	}
	if j.published || j.size == 0 {
		return nil
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return j.publish()
}

func (j *Journal) publish() error {
	err := j.onDurable(j.index.last())
	j.published = err == nil
	return err
}

func (j *Journal) write(file *os.File, record *Record) error {
	last := j.index.last()
	if record.Swap.Sequence <= last.Sequence && j.index.holds(record.Swap.HeadState) {
		return nil
	}
	if record.Swap.Sequence != last.Sequence+1 || record.Swap.Previous != last.Operation {
		return ErrLedgerMismatch
	}
	_, err := file.WriteAt(record.encoded, j.size)
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		// After a failed sync the pages read back as written, and may never reach the disk.
		return errors.Join(err, file.Truncate(j.size))
	}
	j.add(record)
	return j.publish()
}

func (j *Journal) add(record *Record) {
	j.size = j.index.add(record, j.size)
	j.published = false
}

// readTail indexes the records past size, and cuts off one whose writer died.
func (j *Journal) readTail(file *os.File) error {
	info, err := file.Stat()
	if err != nil || info.Size() == j.size {
		return err
	}
	if info.Size() < j.size {
		return fmt.Errorf("%w: the file has shrunk", ErrLedgerMismatch)
	}
	if err := j.readUpTo(file, info.Size()); err != nil || j.size == info.Size() {
		return err
	}
	return file.Truncate(j.size)
}

// readAhead indexes the file without taking the lock. It leaves out the last record, whose sync may still fail.
// Errors are ignored, because the read under the lock will meet them again.
func (j *Journal) readAhead(size int64) {
	if file, err := os.Open(j.path); err == nil {
		defer file.Close()
		_ = j.readUpTo(file, size-1)
	}
}

func (j *Journal) readUpTo(file *os.File, end int64) error {
	lines := bufio.NewReaderSize(io.NewSectionReader(file, j.size, end-j.size), 64<<10)
	record, torn := &Record{}, false
	for {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		complete, err := record.decode(text)
		switch {
		case errors.Is(err, errDamagedLine):
			torn = true
		case err != nil:
			return err
		case complete && record.Swap.Sequence != j.index.last().Sequence+1:
			// A power cut can tear only the record being written, and nothing follows that.
			return fmt.Errorf("it is damaged after byte %d: restore it from a backup", j.size)
		case complete && !torn:
			j.add(record)
			record = &Record{}
		}
	}
}
