package gitstore

import (
	"io"

	"github.com/go-git/go-git/v5/plumbing"
)

// Draft gathers new objects, can read them back, and stores them together. It stores an object even if the
// store has it already, because garbage collection may remove any object that no head reaches.
type Draft struct {
	*Reader
	order []*draftObject
	bytes int
	// adoptedBytes is the size of the adopted objects.
	adoptedBytes int64
	// kept has the pushed packs that are published as they are.
	kept []*pack
}

type draftObject struct {
	object
	id ID
	// previous is what the object replaces, and so a likely base for a delta.
	previous ID
	// adopted is set for an object whose content is not held here, but is read from the store when the pack is written.
	adopted bool
}

// NewDraft starts an empty draft, which must be closed like a Reader.
func (s *Store) NewDraft() *Draft {
	reader := s.NewReader()
	reader.drafted = map[ID]*draftObject{}
	return &Draft{Reader: reader}
}

// Bytes is how much content the draft holds in memory.
func (d *Draft) Bytes() int { return d.bytes }

// PutBlob adds a file's content, which the caller must not change afterwards.
func (d *Draft) PutBlob(content []byte, previous ID) ID {
	return d.put(object{kind: plumbing.BlobObject, data: content}, previous)
}

func (d *Draft) putTree(tree Tree, previous ID) ID {
	return d.put(object{kind: plumbing.TreeObject, data: tree.raw, starts: tree.starts}, previous)
}

func (d *Draft) put(content object, previous ID) ID {
	id := hashObject(content.kind, content.data)
	if id != previous {
		d.add(&draftObject{object: content, id: id, previous: previous})
	}
	return id
}

func (d *Draft) add(added *draftObject) {
	if _, ok := d.drafted[added.id]; !ok {
		d.drafted[added.id] = added
		d.order = append(d.order, added)
		d.bytes += len(added.data)
	}
}

// Include lets the draft read a pushed pack. Only Keep makes any of it part of the draft.
func (d *Draft) Include(pushed *Quarantine) {
	if pushed.pack != nil {
		d.pushed = append(d.pushed, pushed.pack)
	}
}

// Sent reports whether an object came in a pushed pack.
func (d *Draft) Sent(id ID) bool {
	holder, _ := findIn(d.pushed, id)
	return holder != nil
}

// Reached is an object that a pushed commit needs, and the one that it replaces, if any.
type Reached struct{ ID, Previous ID }

// Keep makes the objects that a push's commits need part of the draft, and no others. It copies those that the push
// left out. The store has them, or Git would have refused the pack, but perhaps only as garbage that is being collected.
func (d *Draft) Keep(pushed *Quarantine, reached []Reached) error {
	whole := pushed.holdsOnly(reached)
	if whole {
		d.kept = append(d.kept, pushed.pack)
	}
	for _, needed := range reached {
		if whole && pushed.pack.has(needed.ID) || d.drafted[needed.ID] != nil {
			continue
		}
		size, err := d.Size(needed.ID)
		if err != nil {
			return err
		}
		d.adoptedBytes += size
		d.add(&draftObject{id: needed.ID, previous: needed.Previous, adopted: true})
	}
	return nil
}

// Checkpoint returns a function that drops whatever is added from now on.
func (d *Draft) Checkpoint() (rollBack func()) {
	objects, pushed, kept, bytes, adoptedBytes := len(d.order), len(d.pushed), len(d.kept), d.bytes, d.adoptedBytes
	return func() {
		for _, dropped := range d.order[objects:] {
			delete(d.drafted, dropped.id)
		}
		d.order = d.order[:objects]
		d.pushed = d.pushed[:pushed]
		d.kept = d.kept[:kept]
		d.bytes = bytes
		d.adoptedBytes = adoptedBytes
	}
}

// Publish makes the draft's objects durable and visible to every process, Git too, as a pack.
func (d *Draft) Publish() error {
	for _, pushed := range d.kept {
		if _, err := d.store.publishCopy(pushed); err != nil {
			return err
		}
	}
	if len(d.order) == 0 {
		return nil
	}
	if _, err := d.store.publish(d.writePack, d.replaced()); err != nil {
		return err
	}
	d.cacheObjects()
	return nil
}

func (d *Draft) cacheObjects() {
	for _, written := range d.order {
		if !written.adopted {
			d.store.cache.Add(cacheKey{owner: d.store.dir, id: written.id}, written.object, written.footprint())
		}
	}
}

func (d *Draft) writePack(file io.Writer) (index []byte, err error) {
	writer := newPackWriter(file, len(d.order), d.readAny)
	for _, drafted := range d.order {
		if err := writer.add(drafted.id, drafted.previous); err != nil {
			return nil, err
		}
	}
	return writer.finish()
}

func (d *Draft) replaced() map[ID]ID {
	replaced := map[ID]ID{}
	for _, drafted := range d.order {
		if !drafted.previous.IsZero() && d.drafted[drafted.previous] == nil {
			replaced[drafted.id] = drafted.previous
		}
	}
	return replaced
}
