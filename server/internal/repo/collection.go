package repo

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	// collectedFile's modification time is when the last finished collection began.
	collectedFile = "collected"
	// condemnedAtOnce can be deleted well within a condemnation's lifetime.
	condemnedAtOnce = 200
)

func (r *repository) lastCollected() time.Time {
	return modified(filepath.Join(r.store.Dir(), collectedFile))
}

// modified is zero for a file that cannot be read.
func modified(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func stamp(file string, at time.Time) error {
	if err := os.WriteFile(file, nil, 0o640); err != nil {
		return err
	}
	return os.Chtimes(file, at, at)
}

// collectionDue reports whether a compaction's grace has run out since the last collection.
func (r *repository) collectionDue() bool {
	for _, replaced := range slices.Backward(r.journal.Replaced()) {
		if freed := replaced.Time.Add(r.config.Grace); freed.Before(time.Now()) {
			return freed.After(r.lastCollected()) && time.Now().UnixNano() > r.collectAfter.Load()
		}
	}
	return false
}

// collect frees the Git and LFS objects that no retained version needs. It lists the
// packs, fences off every write in flight, and only then marks from the head.
func (r *repository) collect(ctx context.Context) error {
	began := time.Now()
	collection, err := r.git.BeginCollection(r.store)
	if err != nil {
		return err
	}
	// A write that published a listed pack either lands before this swap, and is marked,
	// or loses to it and packs its objects again. One in the same batch does the same.
	_, err = r.write(ctx, &job{apply: func(_ context.Context, b *batch, _ *job) (models.WriteResult, error) {
		b.state.Collections, b.changed = b.state.Collections+1, true
		return models.WriteResult{}, nil
	}})
	if err != nil {
		return err
	}
	r.config.CrashAt.Reach(crashpoint.Fenced)
	state, err := r.current(ctx)
	if err != nil {
		return err
	}
	pointers, err := collection.Finish(ctx, append(r.replacedSince(began.Add(-r.config.Grace)), state.Commit))
	if err == nil {
		err = r.collectLFS(ctx, pointers, began)
	}
	if err != nil {
		return err
	}
	return stamp(filepath.Join(r.store.Dir(), collectedFile), began)
}

// replacedSince returns the heads that compactions left behind, if they are still there: a backup has none.
func (r *repository) replacedSince(since time.Time) (heads []gitstore.ID) {
	for _, replaced := range r.journal.Replaced() {
		if replaced.Time.After(since) && r.store.Has(replaced.Commit) {
			heads = append(heads, replaced.Commit)
		}
	}
	return heads
}

func (r *repository) collectLFS(ctx context.Context, pointers []lfs.Pointer, began time.Time) error {
	referenced := make(map[string]bool, len(pointers))
	for _, pointer := range pointers {
		referenced[pointer.OID] = true
	}
	var unused []string
	for object, err := range r.config.Blobs.List(ctx, lfs.KeyPrefix(r.id)) {
		if err != nil {
			return err
		}
		// An upload may outlast its lease, so a new object gets a grace of its own.
		if oid := path.Base(object.Key); !referenced[oid] && object.Modified.Add(r.config.Grace).Before(began) {
			unused = append(unused, oid)
		}
	}
	for oids := range slices.Chunk(unused, condemnedAtOnce) {
		if err := r.deleteUnleased(ctx, oids, began); err != nil {
			return err
		}
	}
	return nil
}

func (r *repository) deleteUnleased(ctx context.Context, oids []string, began time.Time) error {
	// A deletion must not outlive the mark that keeps writes off its object.
	ctx, cancel := context.WithTimeout(ctx, ledger.CondemnationLifetime/2)
	defer cancel()
	condemned, err := r.config.Ledger.Condemn(ctx, r.id, oids, began)
	for _, oid := range condemned {
		if err == nil {
			r.config.CrashAt.Reach(crashpoint.Condemned)
			err = r.config.Blobs.Delete(ctx, lfs.Key(r.id, oid))
		}
	}
	if err != nil || len(condemned) == 0 {
		return err
	}
	r.config.CrashAt.Reach(crashpoint.Deleted)
	return r.config.Ledger.Absolve(ctx, r.id, condemned)
}
