package gitstore

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// File is an Editor's entry. One with a mode and no ID has Content that is not yet hashed.
type File struct {
	Entry
	Content []byte
}

// NewFile returns a file with new content.
func NewFile(mode Mode, content []byte) File { return File{Entry: Entry{Mode: mode}, Content: content} }

// BlockedError says that a file cannot be set because of what is at Path: a file
// where it needs a folder, or a folder in its own place.
type BlockedError struct{ Path string }

func (e *BlockedError) Error() string { return fmt.Sprintf("%q is in the way", e.Path) }

// Editor changes the files of a tree in memory, reading only the folders on their
// paths. Folders come and go with their files.
type Editor struct {
	draft *Draft
	root  *node
}

// node is a file, a folder, or a placeholder for one that was removed.
type node struct {
	File
	// stored is what the edited tree had here.
	stored Entry
	// children holds those entries of an opened folder that have been looked up so far.
	children map[string]*node
	tree     Tree
	count    int
	changed  bool
}

// Edit starts from a tree, or from nothing for the zero ID.
func (d *Draft) Edit(root ID) *Editor {
	entry := Entry{Mode: Folder, ID: root}
	return &Editor{draft: d, root: &node{File: File{Entry: entry}, stored: entry}}
}

// Get returns what is at a path. A folder's ID is that from before the edits.
func (e *Editor) Get(path string) (File, error) {
	trail, complete, err := e.descend(path, false)
	if err != nil || !complete {
		return File{}, err
	}
	return trail[len(trail)-1].File, nil
}

// Set puts a file at a path, or returns a *BlockedError.
func (e *Editor) Set(path string, file File) error {
	trail, complete, err := e.descend(path, true)
	if err != nil {
		return err
	}
	if !complete || trail[len(trail)-1].IsFolder() {
		return &BlockedError{Path: strings.Join(strings.Split(path, "/")[:len(trail)-1], "/")}
	}
	for i, n := range trail {
		n.changed = true
		if !n.Exists() {
			trail[i-1].count++
			n.Mode = Folder
		}
	}
	trail[len(trail)-1].File = file
	return nil
}

// Remove deletes the file at a path, if there is one.
func (e *Editor) Remove(path string) error {
	trail, complete, err := e.descend(path, false)
	if err != nil || !complete || !trail[len(trail)-1].IsFile() {
		return err
	}
	emptied := true
	for i, n := range slices.Backward(trail) {
		n.changed = true
		if emptied && i > 0 {
			*n = node{stored: n.stored, changed: true}
			trail[i-1].count--
			emptied = trail[i-1].count == 0
		}
	}
	return nil
}

// Paths lists the files at or below a path, sorted.
func (e *Editor) Paths(path string) ([]string, error) {
	trail, complete, err := e.descend(path, false)
	if err != nil || !complete {
		return nil, err
	}
	paths, err := e.appendPaths(nil, path, trail[len(trail)-1])
	slices.Sort(paths)
	return paths, err
}

// Write adds the edited tree to the draft. The editor must not be used afterwards.
func (e *Editor) Write() ID { return e.write(e.root).ID }

func (e *Editor) appendPaths(paths []string, path string, n *node) ([]string, error) {
	if !n.IsFolder() {
		if n.Exists() {
			paths = append(paths, path)
		}
		return paths, nil
	}
	if err := e.open(n); err != nil {
		return nil, err
	}
	for i := range n.tree.Len() {
		n.child(string(n.tree.Name(i)))
	}
	for name, child := range n.children {
		var err error
		paths, err = e.appendPaths(paths, strings.TrimPrefix(path+"/"+name, "/"), child)
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// descend returns the nodes from the root to a path. It stops early at a
// file, and also at a missing folder unless create is set.
func (e *Editor) descend(path string, create bool) (trail []*node, complete bool, err error) {
	trail = []*node{e.root}
	if path == "" {
		return trail, true, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		parent := trail[len(trail)-1]
		if parent.IsFile() || !parent.Exists() && !create {
			return trail, false, nil
		}
		if err := e.open(parent); err != nil {
			return nil, false, err
		}
		trail = append(trail, parent.child(name))
	}
	return trail, true, nil
}

func (e *Editor) open(folder *node) (err error) {
	if folder.children == nil {
		folder.tree, err = e.draft.Tree(folder.ID)
		folder.children = map[string]*node{}
		folder.count = folder.tree.Len()
	}
	return err
}

func (n *node) child(name string) *node {
	child, ok := n.children[name]
	if !ok {
		entry := n.tree.Find(name)
		child = &node{File: File{Entry: entry}, stored: entry}
		n.children[name] = child
	}
	return child
}

func (e *Editor) write(n *node) Entry {
	switch {
	case !n.changed || !n.Exists():
		return n.Entry
	case n.IsFolder():
		changes := map[string]Entry{}
		for _, name := range slices.Sorted(maps.Keys(n.children)) {
			if child := n.children[name]; child.changed {
				changes[name] = e.write(child)
			}
		}
		return Entry{Mode: Folder, ID: e.draft.putTree(n.tree.with(changes), n.stored.ID)}
	case n.ID.IsZero():
		return Entry{Mode: n.Mode, ID: e.draft.PutBlob(n.Content, n.stored.ID)}
	}
	return n.Entry
}
