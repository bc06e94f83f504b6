package checkout

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

const (
	// submitPatience is how long a submit goes on losing to other writers.
	submitPatience = 2 * time.Minute
	firstBackoff   = 10 * time.Millisecond
	longestBackoff = time.Second
	// maxRereads bounds the attempts to upload a file that keeps changing.
	maxRereads = 2
)

// OnConflict is what a submit does about paths in conflict.
type OnConflict int

const (
	// Stop sends nothing.
	Stop OnConflict = iota
	// Copy takes theirs, and sends yours as a new file under conflicts/RUN/.
	Copy
	// Skip sends the other paths.
	Skip
)

// SubmitOptions are the choices of a submit.
type SubmitOptions struct {
	Message string
	// Paths limits it to these files and folders.
	Paths []string
	// Reject replays on this side whenever the base is stale, instead of on the server.
	Reject          bool
	OnConflict      OnConflict
	AllowMassDelete bool
	// RequestBytes, if set, is a lower limit on the size of one request than the server's.
	RequestBytes int
}

// submit is one run of the command, which may take several requests.
type submit struct {
	*Checkout
	SubmitOptions
	chosen    selection
	copyPlace string
}

// Submit sends the unsent work, and then brings the checkout up to the new head.
// If conflicts stop it, there is no error and the report lists them.
func (c *Checkout) Submit(ctx context.Context, options SubmitOptions) error {
	s := &submit{Checkout: c, SubmitOptions: options, chosen: selectPaths(options.Paths)}
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	// A path is rightly unknown if the run that is being finished deleted it, or gave way to a deletion.
	if resumed := options.OnConflict == Copy && s.takeUpCopies(); !resumed && len(c.report.Landings) == 0 {
		if _, err := c.choose(options.Paths); err != nil {
			return err
		}
	}
	if err := s.sendAll(ctx); err != nil {
		return err
	}
	c.dropOwnNews()
	c.hydrateIfPossible(ctx)
	if c.state.DocumentsChanged && c.caughtUp() {
		c.refreshDocuments(ctx, 0)
	}
	c.takeStock(s.chosen)
	return c.state.Commit()
}

// dropOwnNews leaves out of the report what the user's own versions did to the files.
func (c *Checkout) dropOwnNews() {
	c.report.Received = slices.DeleteFunc(c.report.Received, func(change Change) bool {
		return change.Op == Add && change.By == nil || change.Op == Modify && change.By != nil &&
			slices.ContainsFunc(c.report.Landings, func(own Landing) bool { return own.Changed && own.Version == change.By.Version })
	})
}

func (s *submit) sendAll(ctx context.Context) error {
	deadline := time.Now().Add(submitPatience)
	for failures := 0; ; {
		edits, err := s.gather(ctx)
		if err != nil || len(edits) == 0 {
			return err
		}
		more, err := s.sendSome(ctx, edits)
		switch {
		case err == nil && !more:
			if err := s.followOwn(ctx); err != nil {
				s.warn("the submit landed, but the checkout is not up to date", err)
			}
			return nil
		case err == nil:
			failures, deadline = 0, time.Now().Add(submitPatience)
			err = s.followOwn(ctx)
		case errors.Is(err, bothy.ErrContentMismatch) && failures < maxRereads:
			failures, err = failures+1, nil
		case errors.Is(err, bothy.ErrContentMismatch):
			err = &Error{Cause: "a file kept changing while it was being sent: " + err.Error(), Hint: "Run the command again once it is written."}
		case curedByNewBase(err) && time.Now().Before(deadline):
			err = s.rebase(ctx, err, failures)
			failures++
		}
		if err != nil {
			return err
		}
	}
}

// follow brings in the head. A conflict with it is left for the command that is about that file.
func (c *Checkout) follow(ctx context.Context) error {
	if err := c.fetch(ctx); err != nil {
		return err
	}
	return c.update(never)
}

// followOwn is follow after a submit, which may have left nothing to fetch.
func (c *Checkout) followOwn(ctx context.Context) error {
	if c.caughtUp() {
		return c.update(never)
	}
	return c.follow(ctx)
}

// curedByNewBase reports whether merging the head in here may get past a refusal, or show the conflict behind it.
func curedByNewBase(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok {
		return false
	}
	outgrown := slices.ContainsFunc(problem.Violations, func(v models.Violation) bool { return v.Rule == "max_inline_bytes" })
	return outgrown || slices.Contains([]string{bothy.CodeStaleBase, bothy.CodeConflict, bothy.CodeBaseCompacted}, problem.Code)
}

// rebase fetches the head after a refusal, which stands if there is nothing new.
func (s *submit) rebase(ctx context.Context, refusal error, failures int) error {
	if failures > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(min(firstBackoff<<min(failures, 10), longestBackoff))):
		}
	}
	version, limit := s.state.Version, s.state.MaxInlineBytes
	if err := s.fetch(ctx); err != nil {
		return err
	}
	if s.state.Version == version && s.state.MaxInlineBytes == limit {
		return refusal
	}
	return nil
}

// gather merges in whatever has been fetched, and returns what there is to send.
func (s *submit) gather(ctx context.Context) ([]*state.Entry, error) {
	for {
		if err := s.update(s.chosen.contains); err != nil {
			return nil, err
		}
		edits, err := s.scan(s.chosen)
		if err != nil {
			return nil, err
		}
		// The repository may have a file at a path that a partial checkout never asked about.
		scope, outside := s.scope(), []string(nil)
		for _, entry := range edits {
			if !scope.covers(entry.Path) && pathrule.Check(entry.Path) == nil {
				outside = append(outside, entry.Path)
			}
		}
		switch clashes := s.conflicted(s.chosen); {
		case len(outside) > 0:
			if err = s.fetch(ctx); err == nil {
				err = s.widen(ctx, outside)
			}
		case len(clashes) > 0 && s.OnConflict == Copy && s.copyPlace == "":
			err = s.findCopyPlace(ctx)
		case len(clashes) > 0 && s.OnConflict == Copy:
			err = s.copyAside(clashes, edits)
		case len(clashes) > 0 && s.OnConflict == Stop:
			return nil, nil
		default:
			return edits, s.checkNoneLeftOut(edits)
		}
		if err != nil {
			return nil, err
		}
	}
}

func byPath(a, b *state.Entry) int { return strings.Compare(a.Path, b.Path) }

// checkNoneLeftOut refuses to say that a path was submitted when it was passed over.
func (s *submit) checkNoneLeftOut(edits []*state.Entry) error {
	known := func(yield func(string) bool) {
		for _, entry := range edits {
			if !yield(entry.Path) {
				return
			}
		}
		s.trackedPaths(yield)
	}
	for _, path := range s.chosen.unmatched(known) {
		if names, err := s.tree.List(path); s.tree.Exists(path) && (err != nil || len(names) > 0) {
			return &Error{
				Cause: s.show(path) + " is left out of this checkout: it is ignored, reserved, or another checkout",
				Hint:  "Nothing was submitted. If a .gitignore has it, change that, then run the command again.",
			}
		}
	}
	return nil
}
