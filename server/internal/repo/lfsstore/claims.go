package lfsstore

import (
	"context"
	"io"
	"time"

	"bothy.example/bothy/internal/lfs"
)

// Claimant is a writer who may read only part of a repository. Knowing a hash must neither give it an object, nor tell it that the
// repository has one. So it uploads every object that it cannot read to a name of its own, and only that upload lets it name the object.
// The nil Claimant is a writer who may read everything.
type Claimant struct {
	// ID is the same for callers who may use each other's uploads.
	ID string
	// Reads reports whether a file that the claimant may read names an object.
	Reads func(lfs.Pointer) (bool, error)
}

// nameOf returns the name under which the claimant uploads an object. The collector treats it like any object that no version names.
func (c *Claimant) nameOf(pointer lfs.Pointer) (string, error) {
	if c == nil {
		return pointer.OID, nil
	}
	if reads, err := c.Reads(pointer); reads || err != nil {
		return pointer.OID, err
	}
	return pointer.OID + "-" + c.ID, nil
}

func (c *Claimant) namesOf(pointers []lfs.Pointer) (names []string, err error) {
	names = make([]string, len(pointers))
	for i, pointer := range pointers {
		if names[i], err = c.nameOf(pointer); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// Prove says that the writer has an object's content, or may read it.
func (h *Holds) Prove(pointer lfs.Pointer) {
	if h.Uploader.Claimant == nil {
		return
	}
	if h.proven == nil {
		h.proven = map[lfs.Pointer]string{}
	}
	if h.proven[pointer] == "" {
		h.proven[pointer] = pointer.OID
	}
}

// claimed returns those of the objects that the writer may name. It gives the repository the ones that the writer has uploaded.
func (h *Holds) claimed(ctx context.Context, pointers []lfs.Pointer) (allowed []lfs.Pointer, _ error) {
	if h.Uploader.Claimant == nil {
		return pointers, nil
	}
	var doubtful []lfs.Pointer
	var names []string
	for _, pointer := range pointers {
		name, err := h.Uploader.Claimant.nameOf(pointer)
		if err != nil {
			return nil, err
		}
		if name == pointer.OID || h.proven[pointer] != "" {
			allowed = append(allowed, pointer)
		} else {
			doubtful, names = append(doubtful, pointer), append(names, name)
		}
	}
	uploaded, err := h.store.leaseNamed(ctx, h.repoID, names, doubtful, time.Now().Add(h.store.Grace()))
	if err != nil {
		return nil, err
	}
	for i, pointer := range doubtful {
		if !uploaded[i] {
			continue
		}
		if err := h.store.adopt(ctx, h.repoID, names[i], pointer); err != nil {
			return nil, err
		}
		h.Prove(pointer)
		h.proven[pointer], allowed = names[i], append(allowed, pointer)
	}
	return allowed, nil
}

// adopt copies a claimant's upload to the object's own name, unless the repository has the object.
func (s *Store) adopt(ctx context.Context, repoID, name string, pointer lfs.Pointer) error {
	present, err := s.Lease(ctx, repoID, []lfs.Pointer{pointer}, time.Now().Add(s.Grace()))
	if err != nil || present[0] {
		return err
	}
	content, _, err := s.config.Blobs.Open(ctx, lfs.Key(repoID, name), 0)
	if err == nil {
		defer content.Close()
		err = s.config.Blobs.Put(ctx, lfs.Key(repoID, pointer.OID), content, Digest(pointer))
	}
	if err != nil {
		return Outage(err)
	}
	return nil
}

// Upload stores an object for a later write of the same writer to name.
func (h *Holds) Upload(ctx context.Context, pointer lfs.Pointer, content io.Reader) error {
	name, err := h.Uploader.Claimant.nameOf(pointer)
	if err != nil {
		return err
	} else if name == pointer.OID {
		return h.Put(ctx, pointer, content)
	}
	if err := h.store.admit(h.repoID, h.Uploader, pointer); err != nil {
		return err
	}
	if err := h.store.config.Blobs.Put(ctx, lfs.Key(h.repoID, name), content, Digest(pointer)); err != nil {
		return Outage(err)
	}
	return nil
}

// DropUploads deletes a claimant's copies of objects that its files now name. The collector frees any that this leaves.
func (h *Holds) DropUploads(ctx context.Context, pointers []lfs.Pointer) {
	for _, pointer := range pointers {
		if name := h.proven[pointer]; name != "" && name != pointer.OID {
			_ = h.store.config.Blobs.Delete(ctx, lfs.Key(h.repoID, name))
		}
	}
}
