package lfsstore

import (
	"hash/maphash"
	"maps"
	"sync"
	"time"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
)

// maxRemembered is how many of one writer's waiting objects are told apart. Further ones count until they expire.
const maxRemembered = 250_000

// Uploader is someone who stores objects in a repository.
type Uploader struct {
	Actor access.Actor
	// Admit refuses bytes for which there is no room. It is told the bytes that wait for a version, in all and from this actor.
	Admit func(bytes, waiting, own int64) error
	// Check, if set, refuses an object that must not be stored.
	Check func(lfs.Pointer) error
	// Claimant is set for a writer with read paths.
	Claimant *Claimant
}

// waitingUploads counts the objects that have been uploaded, or have a link, and that no version names yet. An upload may
// go straight to S3, so the count is made when it is allowed. It is in memory, since one replica serves a repository.
type waitingUploads struct {
	mu     sync.Mutex
	seed   maphash.Seed
	byRepo map[string]map[access.Actor]*uploads
	pruned time.Time
}

type uploads struct {
	bytes   int64
	objects map[uint64]bool
	// expires is when the first of them may be collected.
	expires time.Time
}

// admit counts objects that the repository lacks, if the uploader has room for them all. The zero Uploader has no limit.
func (s *Store) admit(repoID string, by Uploader, pointers ...lfs.Pointer) error {
	if by.Admit == nil {
		return nil
	}
	for _, pointer := range pointers {
		if by.Check == nil {
			break
		}
		if err := by.Check(pointer); err != nil {
			return err
		}
	}
	w, now := &s.waiting, time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	if now.Sub(w.pruned) > s.Grace() {
		w.prune(now)
	}
	sizes := map[uint64]int64{}
	for _, pointer := range pointers {
		sizes[maphash.Comparable(w.seed, pointer)] = pointer.Size
	}
	var bytes, inRepo int64
	for _, waiting := range w.byRepo[repoID] {
		maps.DeleteFunc(sizes, func(key uint64, _ int64) bool { return waiting.objects[key] })
		inRepo += waiting.bytes
	}
	for _, size := range sizes {
		bytes += size
	}
	if bytes == 0 {
		return nil
	}
	own := w.byRepo[repoID][by.Actor]
	if own == nil {
		own = &uploads{objects: map[uint64]bool{}, expires: now.Add(s.UploadGrace())}
	}
	if err := by.Admit(bytes, inRepo, own.bytes); err != nil {
		return err
	}
	own.bytes += bytes
	for key := range sizes {
		if len(own.objects) < maxRemembered {
			own.objects[key] = true
		}
	}
	if w.byRepo[repoID] == nil {
		w.byRepo[repoID] = map[access.Actor]*uploads{}
	}
	w.byRepo[repoID][by.Actor] = own
	return nil
}

func (w *waitingUploads) prune(now time.Time) {
	w.pruned = now
	maps.DeleteFunc(w.byRepo, func(_ string, byActor map[access.Actor]*uploads) bool {
		maps.DeleteFunc(byActor, func(_ access.Actor, waiting *uploads) bool { return now.After(waiting.expires) })
		return len(byActor) == 0
	})
}

// Landed says that versions now name these objects, which therefore wait no longer.
func (h *Holds) Landed(pointers []lfs.Pointer) {
	if len(pointers) == 0 {
		return
	}
	w := &h.store.waiting
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.byRepo[h.repoID], func(_ access.Actor, waiting *uploads) bool {
		for _, pointer := range pointers {
			if key := maphash.Comparable(w.seed, pointer); waiting.objects[key] {
				delete(waiting.objects, key)
				waiting.bytes -= pointer.Size
			}
		}
		return waiting.bytes == 0
	})
}
