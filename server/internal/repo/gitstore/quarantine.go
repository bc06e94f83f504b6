package gitstore

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"bothy.example/bothy/internal/crashpoint"
)

const receivedFile = "received"

// maxAllocation stops Git before it loads a huge file to apply a small delta to it.
const maxAllocation = "GIT_ALLOC_LIMIT=256m"

// Quarantine is a pushed pack that no fetch can see until a Draft publishes it.
type Quarantine struct {
	// Weight bounds the content that Git holds while it indexes the pack.
	Weight int64

	store    *Store
	dir      string
	received *os.File
	pack     *pack
	// sentEnd is where the entries that the client sent end. Git adds the bases of a thin pack after them.
	sentEnd int64
}

// Receive saves a pushed pack to disk, so that no subprocess has to wait for a
// slow client. A *PackError says what is wrong with the pack.
func (s *Store) Receive(stream io.Reader) (_ *Quarantine, err error) {
	q := &Quarantine{store: s, dir: s.tempPath()}
	err = os.Mkdir(q.dir, 0o750)
	if err == nil {
		q.received, err = os.Create(filepath.Join(q.dir, receivedFile))
	}
	if err == nil {
		spool := bufio.NewWriterSize(q.received, 64<<10)
		q.Weight, err = inspectPack(io.TeeReader(stream, spool))
		// A full disk is not the pack's fault.
		err = cmp.Or(spool.Flush(), err)
	}
	if err != nil {
		q.Discard()
		return nil, err
	}
	return q, nil
}

// Index has Git check the pack, and add the delta bases that a thin pack
// leaves out. A *PackError says what is wrong with the pack.
func (g Git) Index(ctx context.Context, q *Quarantine) error {
	size, err := q.received.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = q.received.Seek(0, io.SeekStart)
	}
	if err != nil {
		return err
	}
	q.sentEnd = size - int64(idSize)
	path := filepath.Join(q.dir, "pushed")
	err = g.run(ctx, q.store, invocation{
		args:  []string{"index-pack", "--stdin", "--fix-thin", "--strict", "--threads=1", path + ".pack"},
		env:   []string{unsyncedOutput, maxAllocation},
		input: q.received,
	})
	if refused, ok := errors.AsType[*GitError](err); ok {
		return &PackError{"was refused by Git: " + refused.Message}
	} else if err != nil {
		return err
	}
	indexed, err := loadPack(path)
	if err == nil && indexed.count > 0 {
		q.pack = indexed
	}
	q.store.CrashAt.Reach(crashpoint.Quarantined)
	return err
}

// holdsOnly reports whether there is a pack, and every object that the client sent in it is among those given.
func (q *Quarantine) holdsOnly(reached []Reached) bool {
	if q.pack == nil {
		return false
	}
	needed := make(map[ID]bool, len(reached))
	for _, object := range reached {
		needed[object.ID] = true
	}
	for i := range q.pack.count {
		if q.pack.offset(i) < q.sentEnd && !needed[ID(q.pack.id(i))] {
			return false
		}
	}
	return true
}

// Discard deletes the quarantine. What it cannot delete, Sweep will.
func (q *Quarantine) Discard() {
	_ = q.received.Close()
	_ = os.RemoveAll(q.dir)
}
