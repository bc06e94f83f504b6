package checkout

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/send"
)

// OnConflict is what a submit does about paths in conflict.
type OnConflict int

const (
	// Stop sends nothing.
	Stop OnConflict = iota
	// Copy takes their side, and sends the user's as a new file under conflicts/RUN/.
	// If the server refuses some paths, it sends the others and then fails.
	Copy
	// Skip sends the other paths. It is for a watch, so it also skips refused paths, and files that are still being written.
	Skip
)

// SubmitOptions are the choices of a submit.
type SubmitOptions struct {
	Message string
	// Paths limits the submit to these files and folders.
	Paths []string
	// Reads are the files and folders that the work relied on. If someone has changed one, the submit fails with a ReadsChangedError.
	Reads []string
	// ReadAt, if set, is the version at which they were read. Otherwise that is the checkout's version when the work began.
	ReadAt *int64
	// Except lists files and folders that are not sent.
	Except []string
	// Reject has the server refuse a stale base, so that the merge is made in the checkout instead.
	Reject          bool
	OnConflict      OnConflict
	AllowMassDelete bool
	// RequestBytes, if set, limits the size of one request to less than the server allows.
	RequestBytes int
}

// Submit sends the unsent work, and then brings the checkout up to the new head.
// If conflicts stop it, there is no error and the report lists them.
func (c *Checkout) Submit(ctx context.Context, options SubmitOptions) error {
	if len(options.Reads) > 0 {
		c.applier.AssumeWork()
	}
	if err := c.finishInterrupted(ctx); err != nil {
		return err
	}
	// If the server has just refused an interrupted submit, the same work is about to be sent, and still relies on the same paths.
	options.Reads = c.spellReads(slices.Concat(options.Reads, c.sender.RefusedReads()))
	loop := &submitLoop{
		tree: c.tree, store: c.store, scanner: c.scanner, applier: c.applier, fetcher: c.fetcher, sender: c.sender,
		widen: c.widen, connect: c.connect, show: c.hooks.Show, options: options, selected: pathset.Of(options.Paths),
	}
	hasCopies := options.OnConflict == Copy && loop.selectUnsentCopies()
	// When this run finishes an interrupted one, a path may be gone because that run deleted it or accepted its deletion.
	if !hasCopies && len(c.sender.Landings()) == 0 {
		if err := c.checkPathsExist(options.Paths); err != nil {
			return err
		}
	}
	err := loop.run(ctx)
	c.report.Warnings = append(c.report.Warnings, loop.warnings...)
	c.report.LeftOut = loop.leftOut
	// After a change to the reads, the checkout is brought fully up to date, so that they can be read again.
	stale, isStale := errors.AsType[*ReadsChangedError](err)
	if err != nil && !isStale {
		return err
	}
	c.report.Received = withoutOwnChanges(c.report.Received, c.sender.Landings())
	c.downloadWanted(ctx)
	if c.store.HeadsCurrent() && (c.store.DocumentsChanged || c.hasAlteredText()) {
		c.refreshDocuments(ctx, 0)
	}
	c.summarize(loop.selected)
	c.applier.ForgetChangesDuringWork()
	if isStale {
		for _, conflict := range stale.Conflicts {
			c.store.Edit(conflict.Path).ChangedDuringWork = nil
		}
		return cmp.Or(c.store.Commit(), err)
	}
	for _, path := range loop.named {
		if c.store.Entry(path).Withheld && len(c.report.Conflicts)+len(loop.violations) == 0 {
			c.store.Edit(path).Withheld = false
		}
	}
	if c.store.LandedReads == send.DigestReads(options.Reads) {
		c.store.LandedReads = ""
	}
	if err := c.store.Commit(); err != nil || len(loop.violations) == 0 || options.OnConflict == Skip {
		return err
	}
	return send.Refusal(loop.violations)
}

// withoutOwnChanges removes the received changes that only reflect what the user has just submitted.
func withoutOwnChanges(received []Change, landings []Landing) []Change {
	return slices.DeleteFunc(received, func(change Change) bool {
		if change.By == nil {
			return change.Op == Add
		}
		return change.Op == Modify && slices.ContainsFunc(landings, func(own Landing) bool { return own.Changed && own.Version == change.By.Version })
	})
}
