package journal

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"bothy.example/bothy/internal/fsync"
	"bothy.example/bothy/server/internal/storage/fence"
)

// Copy is the journal of the next epoch, which a purge writes beside the real one. It is named for the operation
// of the purge's swap, so whoever finds that swap in the ledger can put it in place. Every swap in it has the new epoch.
type Copy struct {
	// Operation must be that of the swap which ends the copy.
	Operation string

	// from is a path, since a copy may replace the file when a stalled process is passed over.
	from  string
	to    fence.Prepared
	epoch int64
	// sequence is that of the last record copied. read and written are where it ends in each file.
	sequence, read, written int64
	// mayBeNeeded is set while the ledger may have the swap.
	mayBeNeeded bool
}

// NewCopy starts an empty copy, which must be closed.
func (j *Journal) NewCopy() (_ *Copy, err error) {
	c := &Copy{Operation: rand.Text(), from: j.path, epoch: j.Epoch() + 1}
	if c.to, err = fence.Prepare(j.path, c.Operation); err != nil {
		return nil, err
	}
	return c, nil
}

// Size is the length of the records copied so far.
func (c *Copy) Size() int64 { return c.written }

// Extend copies the records up to a sequence that the journal holds, as edit leaves them.
func (c *Copy) Extend(sequence int64, edit func(*Record) error) error {
	from, err := fence.Open(c.from)
	if err != nil {
		return err
	}
	defer from.Close()
	lines := bufio.NewReaderSize(io.NewSectionReader(from, c.read, math.MaxInt64-c.read), 64<<10)
	out := bufio.NewWriterSize(io.NewOffsetWriter(c.to, c.written), 64<<10)
	for c.sequence < sequence {
		record, length, err := readRecord(lines)
		if err == nil && record.Swap.Epoch != c.epoch-1 {
			err = errors.New("another purge has replaced the journal")
		}
		if err == nil {
			err = edit(record)
		}
		if err == nil {
			record.Swap.Epoch = c.epoch
			record, err = NewRecord(record.Entries, record.Swap)
		}
		if err != nil {
			return err
		}
		_, _ = out.Write(record.encoded) // Flush reports any error.
		c.sequence, c.read, c.written = record.Swap.Sequence, c.read+length, c.written+int64(len(record.encoded))
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return c.to.Sync()
}

func readRecord(lines *bufio.Reader) (record *Record, length int64, _ error) {
	record = &Record{}
	for complete := false; !complete; {
		text, err := lines.ReadBytes('\n')
		if err == nil {
			complete, err = record.decode(text)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("read the journal: %w", err)
		}
		length += int64(len(text))
	}
	return record, length, nil
}

// Finish durably ends the copy with the purge's own record. From then on Close keeps the file, unless Reopen is called.
func (c *Copy) Finish(last *Record) error {
	_, err := c.to.WriteAt(last.encoded, c.written)
	err = errors.Join(err, c.to.Truncate(c.written+int64(len(last.encoded))), c.to.Keep())
	c.mayBeNeeded = err == nil
	return err
}

// Reopen says that the swap was lost, so the copy may be extended and finished again.
func (c *Copy) Reopen() { c.mayBeNeeded = false }

// Close deletes a copy that the ledger cannot name.
func (c *Copy) Close() {
	_ = c.to.Close()
	if !c.mayBeNeeded {
		_ = c.to.Remove()
	}
}

// RemoveCopies deletes what failed purges left. The caller must hold the lock on the packs, and have made a fence since taking it.
func (j *Journal) RemoveCopies() error { return fence.RemoveLeftovers(j.path) }

// Adopt brings the journal to the epoch of a head in the ledger. No later swap is made before
// some process has put the copy in place, so a copy that is still waiting is that of this head.
func (j *Journal) Adopt(ctx context.Context, head HeadState) error {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	if j.Epoch() >= head.Epoch {
		return nil
	}
	j.unlock()
	j.files.Close(j.path)
	if err := fence.Install(ctx, j.path, head.Operation); err != nil {
		return err
	}
	defer j.unlock()
	return j.lock(ctx)
}

// followPurge indexes a newly opened file from its start, if it is of a later epoch than the index.
func (j *Journal) followPurge(file *os.File, length int64) error {
	last := j.index.last()
	if file == j.checked || j.size == 0 || isSwapLine(file, j.size-j.index.lastLine, j.index.lastLine, last) {
		j.checked = file
		return nil
	}
	first, _, err := readRecord(bufio.NewReader(io.NewSectionReader(file, 0, length)))
	if err != nil || first.Swap.Epoch == last.Epoch {
		return nil //nolint:nilerr // No purge made this file. Reading its tail reports what is wrong.
	}
	if first.Swap.Epoch < last.Epoch {
		return fmt.Errorf("%w: the file is from before a purge", ErrLedgerMismatch)
	}
	fresh := Open(j.path, nil)
	// The rename must be durable before anything is appended to the new file.
	if err := errors.Join(fsync.Path(filepath.Dir(j.path)), fresh.readUpTo(file, length)); err != nil {
		return err
	}
	j.index.mu.Lock()
	close(j.index.grown)
	j.index.contents = fresh.index.contents
	j.index.mu.Unlock()
	j.size, j.synced, j.checked = fresh.size, 0, file
	j.savedSize.Store(0)
	if j.OnPurge != nil {
		j.OnPurge()
	}
	return nil
}
