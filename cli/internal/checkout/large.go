package checkout

import (
	"cmp"
	"context"
	"errors"
	"io"

	"bothy.example/bothy/cli/internal/checkout/apply"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// Downloads are put in place in batches, so that being killed does not waste them all.
const (
	filesPerBatch = 200
	bytesPerBatch = 1 << 30
)

// Get replaces the pointers at or below paths with their real content.
// For a path in conflict, it downloads their side.
func (c *Checkout) Get(ctx context.Context, paths []string) error {
	if err := c.finishInterrupted(ctx); err != nil {
		return err
	}
	if err := c.applier.Update(apply.NoConflicts); err != nil {
		return err
	}
	selected, _, err := c.edits(paths)
	if err != nil {
		return err
	}
	defer c.summarize(selected)
	c.report.Affected, err = c.downloader.download(ctx, c.store.LargeFiles(selected))
	return err
}

// Drop replaces the large files at or below paths with their pointers.
func (c *Checkout) Drop(ctx context.Context, paths []string) error {
	selected, _, err := c.confirmedEdits(ctx, paths)
	if err != nil {
		return err
	}
	c.report.Affected, err = c.applier.RestorePointers(c.store.LargeFiles(selected))
	return err
}

// downloadWanted is for commands whose own work is done, so a failure is only a warning. A later command tries again.
func (c *Checkout) downloadWanted(ctx context.Context) {
	if _, err := c.downloader.download(ctx, c.store.WantingContent()); err != nil {
		c.report.warn("some large files are still pointers", err)
	}
}

// downloader gets the content of large files from the server, and has the applier put it in place.
type downloader struct {
	tree    *worktree.Tree
	store   *state.Store
	scanner *scan.Scanner
	applier *apply.Applier
	connect func() (*bothy.Client, error)
	hooks   feedback.Hooks
}

// download gets the content of the entries that lack it, and returns the paths that now have it.
func (d *downloader) download(ctx context.Context, entries []*state.Entry) (downloaded []string, err error) {
	queue, total, err := d.findMissing(entries)
	if err != nil {
		return nil, err
	}
	if err := d.store.Commit(); err != nil || len(queue) == 0 || d.applier.HasUnfinishedPlan() {
		return nil, err
	}
	progress, finish := d.hooks.Progress("Fetching")
	defer finish()
	var done int64
	for len(queue) > 0 && err == nil {
		var n int
		var size int64
		for ; n < min(len(queue), filesPerBatch) && size < bytesPerBatch; n++ {
			size += queue[n].Pointer.Size
		}
		err = d.downloadBatch(ctx, queue[:n], func(moved, _ int64) { progress(done+moved, total) })
		for _, item := range queue[:n] {
			entry := d.store.Entry(item.Path)
			if entry.Disk.Same(item.Pointer) && !entry.Disk.Pointer || hasTheirSide(entry) {
				downloaded = append(downloaded, item.Path)
			} else if err == nil {
				err = feedback.InUse(d.hooks.Show(item.Path))
			}
		}
		queue = queue[n:]
		done += size
	}
	return downloaded, err
}

// findMissing returns what to download for entries, and its total size. The other entries stop wanting content.
func (d *downloader) findMissing(entries []*state.Entry) (missing []*apply.Download, total int64, _ error) {
	for _, entry := range entries {
		if err := d.scanner.Refresh(entry); err != nil && !errors.Is(err, worktree.ErrNested) {
			return nil, 0, err
		}
		content := entry.Disk.Content
		if entry.Conflict != nil {
			content = entry.Base.Content
		}
		if !content.Pointer || hasTheirSide(entry) || d.tree.IsNested(entry.Path) {
			d.store.Edit(entry.Path).WantsContent = false
			continue
		}
		missing = append(missing, &apply.Download{Path: entry.Path, Pointer: content})
		total += content.Size
	}
	return missing, total, nil
}

func hasTheirSide(e *state.Entry) bool { return e.Conflict != nil && e.Conflict.Theirs != "" }

func (d *downloader) downloadBatch(ctx context.Context, batch []*apply.Download, progress bothy.Progress) error {
	client, err := d.connect()
	if err != nil {
		return err
	}
	requests := make([]bothy.Download, len(batch))
	for i, item := range batch {
		requests[i] = bothy.Download{
			Name:   item.Path,
			Object: models.LFSObject{OID: item.Pointer.Sum.String(), Size: item.Pointer.Size},
			Save:   func(content io.Reader) error { return d.applier.StageDownload(item, content) },
		}
	}
	failure := client.Repo(d.store.Project, d.store.Repo).Download(ctx, requests, progress)
	err = d.applier.PlaceDownloads(batch)
	return cmp.Or(err, failure, d.applier.ClearStaging())
}
