package gitstore

import (
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"bothy.example/bothy/internal/pathrule"
)

// scopedTrees makes a Reader see every version as if it held only the files of a scope.
//
// A tree does not know its own path. So each folder that the reader hands out gets a masked ID,
// and any ID that is not masked is taken for the top of a version, and is cut down to the scope.
type scopedTrees struct {
	scope *pathrule.Scope
	// trees holds each folder that has been read, by its masked ID. tops maps a version's tree to such an ID.
	trees map[ID]Tree
	tops  map[ID]ID
	// inside holds the masked IDs of the folders that may be read as a whole.
	inside map[ID]bool
	bytes  int
}

// maxScopedBytes is how much of the folders that it has read a scoped reader keeps.
const maxScopedBytes = 8 << 20

// Within returns a reader of the same objects that finds no name outside a scope. It must be closed too.
func (r *Reader) Within(scope *pathrule.Scope) *Reader {
	if scope == nil {
		return r
	}
	within := *r
	within.packs = packReader{cache: r.store.cache}
	within.scoped = &scopedTrees{scope: scope, trees: map[ID]Tree{}, tops: map[ID]ID{}, inside: map[ID]bool{}}
	return &within
}

// masked is its own reverse.
func masked(id ID) ID {
	for i := range id {
		id[i] = ^id[i]
	}
	return id
}

func (r *Reader) scopedTree(id ID) (Tree, error) {
	s := r.scoped
	if !s.inside[id] {
		top, err := r.scopedTop(id)
		return s.trees[top], err
	}
	if known, found := s.trees[id]; found {
		return known, nil
	}
	tree, err := r.wholeTree(masked(id))
	if err != nil {
		return Tree{}, err
	}
	folders := map[string]Entry{}
	for i := range tree.Len() {
		if entry := tree.Entry(i); entry.IsFolder() {
			folders[string(tree.Name(i))] = s.admit(entry)
		}
	}
	if len(folders) > 0 {
		tree = tree.with(folders)
	}
	if s.bytes < maxScopedBytes {
		s.trees[id], s.bytes = tree, s.bytes+len(tree.raw)
	}
	return tree, nil
}

// scopedTop returns the masked ID for the top of a version. An ID that is masked already stays as it is.
func (r *Reader) scopedTop(id ID) (ID, error) {
	s := r.scoped
	if _, isMasked := s.trees[id]; isMasked || s.inside[id] {
		return id, nil
	}
	if top, found := s.tops[id]; found {
		return top, nil
	}
	top, err := r.cutDown("", id)
	if err == nil {
		s.tops[id] = top
	}
	return top, err
}

// cutDown keeps what the scope shows of a folder above its paths, and leaves out the folders that are then empty.
func (r *Reader) cutDown(folder string, id ID) (ID, error) {
	s := r.scoped
	whole, err := r.wholeTree(id)
	if err != nil {
		return ID{}, err
	}
	kept := map[string]Entry{}
	for _, root := range s.scope.Below(folder) {
		name, _, _ := strings.Cut(strings.TrimPrefix(root[len(folder):], "/"), "/")
		if _, done := kept[name]; done {
			continue
		}
		entry, inner := whole.Find(name), path.Join(folder, name)
		switch {
		case inner == root:
			kept[name] = s.admit(entry)
		case entry.IsFolder():
			if entry.ID, err = r.cutDown(inner, entry.ID); err != nil {
				return ID{}, err
			}
			if s.trees[entry.ID].Len() == 0 {
				entry = Entry{}
			}
			kept[name] = entry
		}
	}
	tree := Tree{}.with(kept)
	id = masked(hashPlain(plumbing.TreeObject, tree.raw))
	s.trees[id] = tree
	return id, nil
}

func (s *scopedTrees) admit(entry Entry) Entry {
	if entry.IsFolder() {
		entry.ID = masked(entry.ID)
		s.inside[entry.ID] = true
	}
	return entry
}
