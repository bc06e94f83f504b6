package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/cli/internal/checkout/apply"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/fetch"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/send"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

const (
	// submitTimeout is how long a submit keeps retrying while other writers get in first.
	submitTimeout  = 2 * time.Minute
	firstBackoff   = 10 * time.Millisecond
	longestBackoff = time.Second
	// maxRereads bounds the attempts to upload a file that keeps changing.
	maxRereads = 2

	copiesDir = "conflicts"
)

// submitLoop is one run of the submit command. It merges, scans and sends until
// everything has landed, which takes several requests if there is much to send or the base is stale.
type submitLoop struct {
	tree    *worktree.Tree
	store   *state.Store
	scanner *scan.Scanner
	applier *apply.Applier
	fetcher *fetch.Fetcher
	sender  *send.Sender
	widen   func(ctx context.Context, paths []string) error
	connect func() (*bothy.Client, error)
	show    func(path string) string
	options SubmitOptions

	// named are the spellings that options.Paths have now. selected also has their earlier ones, and the conflict copies.
	named    []string
	selected pathset.Set
	// copyFolder is where conflict copies go. It is empty until the first is needed.
	copyFolder string
	warnings   []string
	rechecked  bool
	// readsKnown is set once options.Reads have been checked for typos and against options.ReadAt.
	readsKnown bool
	// refused holds the paths that are skipped because of violations, and leftOut all that the last scan left out.
	refused, leftOut []LeftOut
	violations       []models.Violation
}

func (s *submitLoop) run(ctx context.Context) error {
	options := send.Options{Message: s.options.Message, Reject: s.options.Reject, AllowMassDelete: s.options.AllowMassDelete, RequestBytes: s.options.RequestBytes}
	options.Reads = s.options.Reads
	deadline := time.Now().Add(submitTimeout)
	for failures := 0; ; {
		edits, err := s.editsThatReadsAllow(ctx)
		if err != nil || len(edits) == 0 {
			return err
		}
		more, err := s.sender.Send(ctx, edits, options)
		switch {
		case err == nil && !more:
			if err := s.updateAfterLanding(ctx, s.selected.IsEverything() && s.options.OnConflict != Skip); err != nil {
				s.warnings = append(s.warnings, fmt.Sprintf("the submit landed, but the checkout is not up to date: %v", err))
			}
			return nil
		case err == nil:
			failures = 0
			deadline = time.Now().Add(submitTimeout)
			err = s.updateAfterLanding(ctx, false)
		case (errors.Is(err, bothy.ErrContentMismatch) || lostUpload(err)) && failures < maxRereads:
			failures++
			err = nil
		case errors.Is(err, bothy.ErrContentMismatch):
			err = &Error{Cause: "a file kept changing while it was being sent: " + err.Error(), Hint: "Run the command again once it is written."}
		case bothy.HasCode(err, bothy.CodeForbidden) || feedback.IsHistoryChanged(err):
			epoch := s.store.Epoch
			if changed, _ := s.recheckReadPaths(ctx); changed || s.store.Epoch > epoch {
				err = nil
			}
		case needsNewerBase(err) && time.Now().Before(deadline):
			err = s.fetchAfterRefusal(ctx, err, failures)
			failures++
		}
		if err != nil && !s.skipRefused(err, edits) {
			return err
		}
	}
}

// updateAfterLanding brings the files up to the new version, and fetches that only if it holds more than was sent.
// A conflict is left for a command that is about that file.
func (s *submitLoop) updateAfterLanding(ctx context.Context, sentAll bool) error {
	if !s.store.HeadsCurrent() {
		if err := s.fetcher.Fetch(ctx); err != nil {
			return err
		}
	}
	if sentAll {
		return s.applier.UpdateAfterSendingAll(apply.NoConflicts)
	}
	return s.applier.Update(apply.NoConflicts)
}

// recheckReadPaths fetches, once in a submit, and reports whether the token's read paths are no longer the checkout's.
func (s *submitLoop) recheckReadPaths(ctx context.Context) (changed bool, _ error) {
	if s.rechecked {
		return false, nil
	}
	before, epoch := s.store.ReadPaths, s.store.Epoch
	err := s.fetcher.Fetch(ctx)
	// A purge may be followed by another.
	s.rechecked = s.store.Epoch == epoch
	return !slices.Equal(before, s.store.ReadPaths), err
}

// lostUpload reports whether the server lacks a large file that a submit names, as it does if a purge came after the upload.
func lostUpload(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	return ok && slices.ContainsFunc(problem.Violations, func(v models.Violation) bool { return v.Rule == "lfs_object" })
}

// needsNewerBase reports whether merging the head locally may get past a refusal, or show the conflict behind it.
func needsNewerBase(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok {
		return false
	}
	// The head may have the spelling that a new file's folder should take.
	outdated := slices.ContainsFunc(problem.Violations, func(v models.Violation) bool { return v.Rule == "name_collision" })
	return outdated || slices.Contains([]string{bothy.CodeStaleBase, bothy.CodeConflict, bothy.CodeBaseCompacted}, problem.Code)
}

// fetchAfterRefusal backs off and fetches. If nothing is new, a retry would fail in the same way, so it returns the refusal.
func (s *submitLoop) fetchAfterRefusal(ctx context.Context, refusal error, failures int) error {
	if failures > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(min(firstBackoff<<min(failures, 10), longestBackoff))):
		}
	}
	version := s.store.Version
	if err := s.fetcher.Fetch(ctx); err != nil {
		return err
	}
	if s.store.Version == version {
		return refusal
	}
	return nil
}

// editsToSend merges in whatever has been fetched, deals with conflicts as the options say, and returns the edits.
func (s *submitLoop) editsToSend(ctx context.Context) ([]*state.Entry, error) {
	for {
		if err := s.applier.Update(s.selected.Contains); err != nil {
			return nil, err
		}
		s.named = s.scanner.Spellings(s.options.Paths)
		for _, path := range s.named {
			s.selected.Add(path)
		}
		work, err := s.findWork()
		if err != nil {
			return nil, err
		}
		s.leftOut = work.LeftOut
		// The repository may have a file at a path that a partial checkout never asked about.
		scope := s.store.Scope()
		var outside []string
		for _, entry := range work.Edits {
			if !scope.Needs(entry.Path) && pathrule.Check(entry.Path) == nil {
				outside = append(outside, entry.Path)
			}
		}
		switch conflicted := s.store.Conflicted(s.selected); {
		case !s.rechecked && slices.ContainsFunc(work.LeftOut, func(item LeftOut) bool { return item.Reason == feedback.Unreadable }):
			_, err = s.recheckReadPaths(ctx)
		case len(outside) > 0:
			err = s.fetcher.Fetch(ctx)
			if err == nil {
				err = s.widen(ctx, outside)
			}
		case len(conflicted) > 0 && s.options.OnConflict == Copy && s.copyFolder == "":
			err = s.findCopyFolder(ctx)
		case len(conflicted) > 0 && s.options.OnConflict == Copy:
			err = s.applier.CopyAside(conflicted, s.copyFolder, s.selected.Add)
		case len(conflicted) > 0 && s.options.OnConflict == Stop:
			return nil, nil
		default:
			if found, err := s.applier.StopAtStaleOfficeSaves(work.Edits); err != nil {
				return nil, err
			} else if !found {
				return work.Edits, s.checkNoneLeftOut(work)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// selectUnsentCopies adds the conflict copies that an earlier command made and could not send, and reports whether there are any.
func (s *submitLoop) selectUnsentCopies() bool {
	copies := s.store.UnsentCopies()
	for _, entry := range copies {
		s.selected.Add(entry.Path)
	}
	return len(copies) > 0
}

// findCopyFolder also fetches the copies that are in the folder already, so that new ones get other names.
func (s *submitLoop) findCopyFolder(ctx context.Context) error {
	if err := s.fetcher.Fetch(ctx); err != nil {
		return err
	}
	client, err := s.connect()
	if err != nil {
		return err
	}
	me, err := client.Me(ctx)
	if err != nil {
		return err
	}
	s.copyFolder = copyFolderFor(me.Token, s.store.Repo, s.store.ReadPaths)
	return s.fetcher.Widen(ctx, []string{s.copyFolder})
}

// copyFolderFor returns conflicts/RUN. If the token may not write there, it returns that path inside a folder that the token may write.
func copyFolderFor(token models.Token, repo string, readPaths []string) string {
	run := cmp.Or(token.Run, token.User)
	if strings.Contains(run, "/") || pathrule.Check(copiesDir+"/"+run) != nil {
		run = state.PathKey(run)
	}
	preferred := copiesDir + "/" + run
	var writable []string
	for _, each := range token.WritePaths {
		if name, folder, _ := strings.Cut(each, "/"); name == repo {
			writable = append(writable, folder)
		}
	}
	if len(writable) == 0 {
		writable = readPaths
	} else if len(readPaths) > 0 {
		writable = pathrule.Common(writable, readPaths)
	}
	if len(writable) == 0 || pathrule.WithinAny(preferred, writable) {
		return preferred
	}
	return writable[0] + "/" + preferred
}
