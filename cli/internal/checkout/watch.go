package checkout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/send"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const (
	// retryInterval is the time between syncs while there is pending text, a held file or an outage.
	retryInterval = 2 * time.Second
	// idleFactor makes the pause after a scan four times as long as the scan, so a large checkout is scanned at most a fifth of the time.
	idleFactor = 4
)

// WatchOptions are the choices of a watch.
type WatchOptions struct {
	// Submit, if set, is the submit to make once edits have stayed the same for Settle.
	Submit *SubmitOptions
	Settle time.Duration
	// Report is called after each sync and submit. An error that is passed to it does not end the watch.
	Report func(Report, error)
}

type watcher struct {
	WatchOptions
	root   string
	config Config

	version int64
	// needsRetry means that the last sync or submit left something for a later sync to do.
	needsRetry bool
	lastSync   time.Time
	// edits is the fingerprint of the unsent work, which has not changed since editedAt.
	edits    worktree.Sum
	editedAt time.Time
	// refused is the fingerprint of the last work that the server refused.
	refused worktree.Sum
	// leftOut is what scans have left out since leftOutAt, which is zero once that has been reported.
	leftOut   []LeftOut
	leftOutAt time.Time
}

// Watch syncs whenever the repository changes, until the context ends or the server
// refuses permanently. It locks the checkout only while it works, so other commands can run.
func Watch(ctx context.Context, location Location, config Config, options WatchOptions) error {
	client, err := config.Connect(location)
	if err != nil {
		return err
	}
	config.Connect = func(Location) (*bothy.Client, error) { return client, nil }
	w := &watcher{WatchOptions: options, root: location.Root, config: config}
	if err := w.sync(ctx); err != nil {
		return err
	}

	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	heads := make(chan int64, 1)
	after := w.version
	following.Go(func() { stop(relayHeads(ctx, client.Repo(location.Project, location.Repo), after, heads)) })

	interval := retryInterval
	if w.Submit != nil {
		interval = min(max(w.Settle/4, 10*time.Millisecond), retryInterval)
	}
	poll := time.NewTimer(interval)
	defer poll.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case head := <-heads:
			if head > w.version {
				err = w.sync(ctx)
			}
		case <-poll.C:
			began := time.Now()
			err = w.poll(ctx)
			poll.Reset(max(interval, min(idleFactor*time.Since(began), time.Minute)))
		}
		if isPermanent(err) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			w.Report(Report{Version: w.version}, err)
		}
	}
}

// relayHeads keeps the latest version in heads, so that a burst of them costs one sync.
func relayHeads(ctx context.Context, repo *bothy.Repo, after int64, heads chan int64) error {
	for item, err := range repo.Events(ctx, after) {
		if err != nil {
			return err
		}
		select {
		case <-heads:
		default:
		}
		heads <- item.Version
	}
	return nil
}

func isPermanent(err error) bool {
	return feedback.IsHistoryChanged(err) || bothy.HasCode(err, bothy.CodeUnauthorized) || bothy.HasCode(err, bothy.CodeNotFound) ||
		worktree.IsMissing(err) || refusesMessage(err)
}

// refusesMessage reports whether the message has a secret. A watch gives every submit the same one.
func refusesMessage(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	return ok && slices.ContainsFunc(problem.Violations, func(v models.Violation) bool { return v.Rule == "secret" && v.Path == "" && v.PathSHA256 == "" })
}

func (w *watcher) sync(ctx context.Context) error {
	w.lastSync = time.Now()
	return w.record(Run(ctx, w.root, w.config, func(c *Checkout) error { return c.Sync(ctx, SyncOptions{}) }))
}

// record notes the outcome of a sync or submit, and reports it if it succeeded.
func (w *watcher) record(report Report, err error) error {
	w.needsRetry = err != nil || report.Documents.Pending > 0 || len(report.Held) > 0 || len(report.Warnings) > 0
	if err == nil {
		w.version = report.Version
		w.Report(report, nil)
	}
	return err
}

func (w *watcher) poll(ctx context.Context) error {
	if w.needsRetry && time.Since(w.lastSync) >= retryInterval {
		if err := w.sync(ctx); err != nil {
			return err
		}
	}
	if w.Submit == nil {
		return nil
	}
	ready := false
	report, err := Run(ctx, w.root, w.config, func(c *Checkout) error {
		w.needsRetry = w.needsRetry || c.hasAlteredText()
		edits, err := c.fingerprint()
		if edits != w.edits {
			w.edits = edits
			w.editedAt = time.Now()
		}
		ready = err == nil && edits != (worktree.Sum{}) && edits != w.refused && time.Since(w.editedAt) >= w.Settle
		if !ready {
			return err
		}
		return c.Submit(ctx, *w.Submit)
	})
	if !ready {
		w.reportLeftOut(report, err)
		return err
	}
	// Work that the server has refused is not sent again until it changes.
	if send.IsRefusal(err) || err == nil && len(report.Landings) == 0 && slices.ContainsFunc(report.LeftOut, isRefused) {
		w.refused = w.edits
	}
	w.editedAt = time.Now()
	neededRetry := w.needsRetry
	err = w.record(report, err)
	w.needsRetry = w.needsRetry || neededRetry
	return err
}

func isRefused(item LeftOut) bool { return item.Reason == Refused }

// reportLeftOut tells of what a scan left out even though no submit follows, once that has stayed the same for Settle.
func (w *watcher) reportLeftOut(report Report, err error) {
	switch {
	case err != nil:
	case !slices.Equal(report.LeftOut, w.leftOut):
		w.leftOut, w.leftOutAt = report.LeftOut, time.Now()
	case !w.leftOutAt.IsZero() && time.Since(w.leftOutAt) >= w.Settle:
		w.leftOutAt = time.Time{}
		w.Report(report, nil)
	}
}

// fingerprint identifies the work that a watch would send, and is zero if there is none.
func (c *Checkout) fingerprint() (worktree.Sum, error) {
	work, err := c.scanner.Work(pathset.Set{})
	if err == nil {
		work, err = c.scanner.WithoutUnfinished(work)
	}
	c.report.LeftOut = work.LeftOut
	c.report.Conflicts = c.conflicts(pathset.Set{})
	if err != nil || len(work.Edits) == 0 {
		return worktree.Sum{}, err
	}
	hash := sha256.New()
	for _, entry := range work.Edits {
		fmt.Fprintf(hash, "%q %v\n", entry.Path, entry.Disk.Content)
	}
	return worktree.Sum(hash.Sum(nil)), nil
}
