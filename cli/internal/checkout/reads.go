package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/send"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

// ReadChanged is the reason of a conflict in a path that the work relied on. The API has the same name.
const ReadChanged = "read_changed"

// ReadsChangedError says that someone has changed what the work relied on. The checkout has received
// those changes, and the next submit takes them as seen.
type ReadsChangedError struct {
	// Conflicts have only a path, a reason and perhaps an author.
	Conflicts []Conflict
}

func (e *ReadsChangedError) Error() string { return "someone has changed what the work relied on" }

// spellReads returns the paths as the repository has them, sorted. A document's text stands for the document.
func (c *Checkout) spellReads(typed []string) (reads []string) {
	for _, path := range typed {
		if pathrule.Within(path, pathrule.ParsedDir) {
			path = strings.TrimSuffix(strings.TrimPrefix(path[len(pathrule.ParsedDir):], "/"), ".txt")
		}
		reads = append(reads, path)
	}
	if len(reads) == 0 {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(c.scanner.Spellings(reads))))
}

// editsThatReadsAllow is editsToSend, but fails if a change to one of the reads has reached the checkout.
// The server checks for later ones. Neither could do it alone, because every fetch moves the request's base.
func (s *submitLoop) editsThatReadsAllow(ctx context.Context) ([]*state.Entry, error) {
	edits, err := s.editsToSend(ctx)
	if err != nil || len(s.options.Reads) == 0 {
		return edits, err
	}
	landed := s.store.LandedReads == send.DigestReads(s.options.Reads)
	if landed && len(edits) == 0 {
		return nil, nil // This is the submit of an interrupted command, which changed those paths itself if anyone did.
	}
	if !s.readsKnown && (len(edits) == 0 || s.options.ReadAt != nil || len(s.unknownReads(edits)) > 0) {
		// No request may follow, so the server's check cannot be relied on.
		if err := s.fetcher.Fetch(ctx); err != nil {
			return nil, err
		}
		if edits, err = s.editsToSend(ctx); err != nil {
			return nil, err
		}
	}
	if changed := s.changedReads(); len(changed) > 0 {
		return nil, &ReadsChangedError{Conflicts: changed}
	}
	if s.readsKnown || landed {
		return edits, nil
	}
	s.readsKnown = true
	if err := s.checkReadAt(ctx); err != nil {
		return nil, err
	}
	return edits, s.explainUnknown(s.unknownReads(edits))
}

// changedReads returns the changes at or below the reads that the work is older than.
func (s *submitLoop) changedReads() (changed []Conflict) {
	reads := pathset.Of(s.options.Reads)
	// A change that waits behind a conflict has no mark yet.
	waiting := slices.DeleteFunc(s.store.Conflicted(reads), func(e *state.Entry) bool { return !e.HasNewContent() || e.ChangedDuringWork != nil })
	for _, entry := range slices.Concat(s.store.ChangedDuringWork(), waiting) {
		by := cmp.Or(entry.ChangedDuringWork, entry.By, &snapshot.Author{})
		seen := s.options.ReadAt != nil && by.Version > 0 && by.Version <= *s.options.ReadAt
		if reads.Contains(entry.Path) && !seen {
			changed = append(changed, readConflict(entry.Path, by, entry.Head.Exists()))
		}
	}
	return changed
}

func readConflict(path string, by *snapshot.Author, exists bool) Conflict {
	if by != nil && *by == (snapshot.Author{}) {
		by = nil
	}
	return Conflict{Path: path, Reason: ReadChanged, By: by, Theirs: Side{Exists: exists}}
}

// checkReadAt has the server compare the reads with the version that the user named.
func (s *submitLoop) checkReadAt(ctx context.Context) error {
	if s.options.ReadAt == nil {
		return nil
	}
	client, err := s.connect()
	if err != nil {
		return err
	}
	_, err = client.Repo(s.store.Project, s.store.Repo).Submit(ctx, models.Submission{
		DryRun: true, Base: s.options.ReadAt, OnStale: models.OnStaleReplay, Reads: s.options.Reads, RepoID: s.store.RepoID,
	})
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok || len(problem.Conflicts) == 0 {
		return err
	}
	changed := &ReadsChangedError{}
	for _, conflict := range problem.Conflicts {
		var by *snapshot.Author
		if author := conflict.ChangedBy; author != nil {
			by = &snapshot.Author{Version: author.Version, User: author.User, Agent: author.Agent, Run: author.Run}
		}
		changed.Conflicts = append(changed.Conflicts, readConflict(conflict.Path, by, s.tree.Exists(conflict.Path)))
	}
	return changed
}

// unknownReads returns the reads that are neither in the repository nor about to be. They would guard nothing.
func (s *submitLoop) unknownReads(edits []*state.Entry) []string {
	return pathset.Of(s.options.Reads).Unmatched(func(yield func(string) bool) {
		for _, entry := range edits {
			if !yield(entry.Path) {
				return
			}
		}
		s.store.TrackedPaths()(yield)
	})
}

func (s *submitLoop) explainUnknown(unknown []string) error {
	if len(unknown) == 0 {
		return nil
	}
	path := unknown[0]
	if refreshes := s.store.Entry(path).Refreshes; len(refreshes) > 0 {
		// A sync has removed the file, so it can only have been read before that.
		return &ReadsChangedError{Conflicts: []Conflict{readConflict(path, refreshes[len(refreshes)-1].By, false)}}
	}
	hint := "Check the name. To rely on a file's absence, name a folder above it."
	if !s.store.Scope().Overlaps(path) {
		hint = fmt.Sprintf("This checkout is partial. To add to it, run: bothy sync --only %s", s.show(path))
	} else if s.tree.Exists(path) {
		hint = "It is empty, ignored or in another checkout, and --reads can guard only this repository's files."
	}
	return &Error{Cause: fmt.Sprintf("nothing was submitted: --reads names %s, which is not among this checkout's files", s.show(path)), Hint: hint}
}
