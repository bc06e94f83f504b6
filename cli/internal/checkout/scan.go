package checkout

import (
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// scanner sorts the working files into those that are known to be unchanged and those to be read.
type scanner struct {
	state  *state.Store
	chosen selection

	// unchanged is by index, and no two goroutines meet the same entry.
	unchanged []bool

	mu      sync.Mutex
	unread  map[string]bool
	skipped map[string]bool
}

func (s *scanner) Wants(path string) bool { return s.chosen.reaches(path) }

// Known claims every tracked file, since ignore rules are only for new ones.
func (s *scanner) Known(path string, stamp worktree.Stamp) bool {
	entry := s.state.Peek(path)
	if !tracked(&entry) {
		return false
	}
	if s.unchanged[entry.Index()] = entry.Disk.Has(stamp); !s.unchanged[entry.Index()] {
		s.Found(path)
	}
	return true
}

func (s *scanner) Found(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread[path] = true
}

func (s *scanner) Skipped(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skipped[dir] = true
}

// scan returns the chosen entries whose working file differs from its base, by
// path, with Disk up to date. It leaves out those in conflict.
func (c *Checkout) scan(chosen selection) ([]*state.Entry, error) {
	if err := c.tree.Tick(); err != nil {
		return nil, err
	}
	s := &scanner{state: c.state, chosen: chosen, unchanged: make([]bool, c.state.Len()), unread: map[string]bool{}, skipped: map[string]bool{}}
	if err := c.tree.Walk(s); err != nil {
		return nil, err
	}
	for i, path := range c.state.Settled() {
		if !s.unchanged[i] && chosen.contains(path) {
			c.state.Entry(path) // It is settled no more.
		}
	}
	var suspects []*state.Entry
	for entry := range c.state.Entries() {
		switch {
		case s.unchanged[entry.Index()] && entry.Disk.Content == entry.Base.Content && entry.Conflict == nil:
		case s.unread[entry.Path], !chosen.contains(entry.Path):
		case s.unchanged[entry.Index()]:
			suspects = append(suspects, entry)
		case tracked(entry) && within(entry.Path, s.skipped):
			s.unread[entry.Path] = true
		default:
			if entry.Disk != (worktree.File{}) {
				c.state.Edit(entry.Path).Disk = worktree.File{}
			}
			suspects = append(suspects, entry)
		}
	}
	read, err := c.readAll(s)
	if err != nil {
		return nil, err
	}
	edits := slices.DeleteFunc(append(suspects, read...), func(e *state.Entry) bool { return !c.isEdited(e) })
	slices.SortFunc(edits, byPath)
	return edits, nil
}

// readAll hashes the files that may have changed, but for those in a nested checkout.
func (c *Checkout) readAll(s *scanner) ([]*state.Entry, error) {
	var entries []*state.Entry
	for path := range s.unread {
		if s.chosen.contains(path) {
			entries = append(entries, c.state.Entry(path))
		}
	}
	found, failures := make([]worktree.File, len(entries)), make([]error, len(entries))
	var group errgroup.Group
	for worker, workers := 0, min(runtime.GOMAXPROCS(0), len(entries)); worker < workers; worker++ {
		group.Go(func() error {
			for i := worker; i < len(entries); i += workers {
				if found[i], failures[i] = c.tree.Look(entries[i].Path, entries[i].Disk); failures[i] != nil && !errors.Is(failures[i], worktree.ErrNested) {
					return failures[i]
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	read := entries[:0]
	for i, entry := range entries {
		if failures[i] != nil {
			continue
		}
		read = append(read, c.saw(entry, found[i]))
	}
	return read, nil
}

// look brings an entry's Disk up to date.
func (c *Checkout) look(e *state.Entry) error {
	found, err := c.tree.Look(e.Path, e.Disk)
	if err == nil {
		c.saw(e, found)
	}
	return err
}

// saw records what is at an entry's path. A torn file goes, so that the next update writes it again.
func (c *Checkout) saw(e *state.Entry, found worktree.File) *state.Entry {
	if found == e.Disk {
		return e
	}
	e = c.state.Edit(e.Path)
	if isTorn(e, found) && c.tree.Remove(e.Path) == nil {
		e.Standing, found = state.Standing{Wanted: e.Seen}, worktree.File{}
	}
	e.Disk = found
	return e
}

// isTorn reports whether a file that was received has lost its end with no sign of a
// write, as in a power cut before it reached the disk. That is no edit to send.
func isTorn(e *state.Entry, found worktree.File) bool {
	was, is := e.Disk.Stamp, found.Stamp
	shorter := is.Size < was.Size
	is.Size = was.Size
	return shorter && is == was && e.Disk.Same(e.Base.Content) && e.Conflict == nil
}

// isEdited also keeps track of pointers: one that was overwritten unseen is a conflict for as long as it stays so.
func (c *Checkout) isEdited(e *state.Entry) bool {
	overwritten := e.Base.Pointer && !e.Seen && e.Disk.Exists() && !e.Disk.SameBytes(e.Base.Content)
	switch {
	case e.Conflict != nil && e.Conflict.Reason == Unfetched && !overwritten:
		c.state.Edit(e.Path).Conflict, e.Wanted = nil, false
		_ = c.tree.Remove(sidesDir(e.Path)) // It holds only their side.
	case e.Conflict != nil, e.Behind() && c.caughtUp() && e.Disk.Same(e.Head.Content):
		return false
	case overwritten:
		c.state.Edit(e.Path).Conflict = &state.Conflict{Reason: Unfetched, Mine: e.Path}
		e.Wanted = e.Base.Size <= maxUnaskedBytes
		return false
	}
	if e.Copy && !e.Disk.Exists() {
		c.state.Edit(e.Path).Copy = false
	}
	if e.Base.Pointer && !e.Seen && e.Disk.Exists() && !e.Disk.Pointer {
		c.state.Edit(e.Path).Seen = true
	}
	return !e.Disk.Same(e.Base.Content)
}

func (c *Checkout) isNested(path string) bool {
	_, _, err := c.tree.Stat(path)
	return errors.Is(err, worktree.ErrNested)
}
