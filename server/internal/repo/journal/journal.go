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
	"sync/atomic"
	"time"

	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/openfiles"
	"bothy.example/bothy/server/internal/storage/fence"
)

// maxLockedRead is how much of the file is read while other processes wait.
const maxLockedRead = 1 << 20

// ErrLedgerMismatch means that the ledger's record is neither in the journal nor the next one after its end.
var ErrLedgerMismatch = errors.New("the journal and the ledger disagree")

// Journal is one repository's file, with an index in memory. It is safe for
// concurrent use, by several processes too, and needs no closing.
type Journal struct {
	// OnPurge, if set, is called when this process finds that a purge has replaced the file. It must not use the journal.
	OnPurge func()

	path  string
	files *openfiles.Pool

	// fileMu orders this process's use of the file.
	fileMu sync.Mutex
	// locked is the file, while this process holds its lock.
	locked *fence.Lock
	// checked is the last open file that was found to be the one that is indexed.
	checked *os.File
	// reservation releases a lock that Reserve took, if no append follows.
	reservation *time.Timer
	// size is how much of the file is indexed, and synced is how much this process knows to be on disk.
	size, synced int64

	index index
	// savedIndexPath is empty if no saved index is to be used. savedSize is how much of the file that is known to cover.
	savedIndexPath string
	savedSize      atomic.Int64
}

// Open touches nothing: the file is read by the first Refresh. Files may be nil.
func Open(path string, files *openfiles.Pool) *Journal {
	return &Journal{path: path, files: files, index: newIndex()}
}

// Refresh reads what other processes have appended and returns the last head, which
// is zero for an empty journal. That head is durable, even if its writer died.
func (j *Journal) Refresh(ctx context.Context) (HeadState, error) {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	info, err := fence.Stat(j.path)
	if errors.Is(err, fs.ErrNotExist) && j.size == 0 {
		return HeadState{}, nil
	}
	if err == nil && j.size == 0 && info.Size() > minUnsavedBytes && j.savedIndexPath != "" {
		_ = j.loadIndex() // Without it, the whole journal is read.
	}
	if err == nil && info.Size()-j.size > maxLockedRead {
		j.readAhead(info.Size())
	}
	if err == nil && (info.Size() != j.size || j.synced != j.size) {
		// The path may name another file than the one that was kept open.
		j.unlock()
		j.files.Close(j.path)
		err = j.lock(ctx)
		j.unlock()
	}
	return j.index.last(), err
}

// End is where the journal ended when it was last read.
type End struct {
	Head     HeadState
	Contract contract.Contract
	Tags     Tags
	// Size is the length of the file up to there. Only a purge changes those bytes.
	Size int64
}

// Roots returns the commits that reach all the content which can be read.
func (e End) Roots() []gitstore.ID { return append(e.Tags.Snapshots(), e.Head.Commit) }

// End returns all that the ledger must hold to agree with the journal.
func (j *Journal) End() End {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	return End{j.index.head, j.index.contract, j.Tags(), j.size}
}

// Append adds a record that the ledger has accepted, unless another process already has.
// With a nil record it only reads the file under its lock, which on NFS bypasses stale caches.
func (j *Journal) Append(ctx context.Context, record *Record) error {
	return j.WhileLocked(ctx, func(held *fence.Lock) error {
		if record == nil {
			// A reservation may have been passed over since it read the file.
			return held.Check()
		}
		return j.write(record)
	})
}

func (j *Journal) write(record *Record) error {
	last := j.index.last()
	if record.Swap.Sequence <= last.Sequence && j.index.holds(record.Swap.HeadState) {
		return nil
	}
	if record.Swap.Sequence != last.Sequence+1 || record.Swap.Previous != last.Operation {
		return j.locked.Explain(ErrLedgerMismatch)
	}
	if err := j.locked.Write(record.encoded, j.size); err != nil {
		j.takeLock().Close()
		return err
	}
	reusable, err := j.takeLock().Release()
	if err != nil {
		return err
	}
	j.files.Put(reusable)
	j.size = j.index.add(record, j.size)
	j.synced = j.size
	return nil
}

// readTail indexes the records past size, cuts off one whose writer died, and makes sure that the rest is on disk.
func (j *Journal) readTail(file *os.File, length int64) (err error) {
	if length < j.size {
		return fmt.Errorf("%w: the file has shrunk", ErrLedgerMismatch)
	}
	if length > j.size {
		err = j.readUpTo(file, length)
	}
	if err == nil && length > j.size {
		err = file.Truncate(j.size)
	}
	if err == nil && j.synced != j.size {
		err = file.Sync()
	}
	if err == nil {
		j.synced = j.size
	}
	return err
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
		case complete && j.size > 0 && record.Swap.Epoch != j.Epoch():
			return fmt.Errorf("it has a record of another epoch after byte %d", j.size)
		case complete && record.Swap.Sequence != j.index.last().Sequence+1:
			// A power cut can tear only the record being written, and nothing follows that.
			return fmt.Errorf("it is damaged after byte %d: restore it from a backup", j.size)
		case complete && !torn:
			j.size = j.index.add(record, j.size)
			record = &Record{}
		}
	}
}
