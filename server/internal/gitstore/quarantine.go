package gitstore

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// MaxPushBytes bounds the pack of one push.
const MaxPushBytes = 2 << 30

// Quarantine is a pushed pack that no fetch can see until a Draft publishes it.
type Quarantine struct {
	dir  string
	pack *pack
}

// Receive checks and indexes a pushed pack. A *GitError says what is wrong with it.
func (g Git) Receive(ctx context.Context, store *Store, stream io.Reader) (*Quarantine, error) {
	quarantine := &Quarantine{dir: store.tempPath()}
	if err := os.Mkdir(quarantine.dir, 0o750); err != nil {
		return nil, err
	}
	path := filepath.Join(quarantine.dir, "pushed")
	err := g.run(ctx, store, invocation{
		args: []string{"index-pack", "--stdin", "--fix-thin", "--strict", "--threads=1",
			"--max-input-size=" + strconv.Itoa(MaxPushBytes), path + ".pack"},
		env:   []string{unsyncedOutput},
		input: stream,
	})
	if err == nil {
		quarantine.pack, err = loadPack(path)
	}
	if err != nil {
		quarantine.Discard()
		return nil, err
	}
	if quarantine.pack.count == 0 {
		quarantine.pack = nil
	}
	return quarantine, nil
}

// Discard deletes the quarantine. What it cannot delete, Sweep will.
func (q *Quarantine) Discard() { _ = os.RemoveAll(q.dir) }
