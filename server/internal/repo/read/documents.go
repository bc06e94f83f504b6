package read

import (
	"bytes"
	"context"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
)

const (
	// parallelLookups hides S3's latency.
	parallelLookups = 16
	// requeueAfter keeps a client that polls for a pending document from flooding the outbox.
	requeueAfter = 5 * time.Minute

	artifactStore = "the store of parsed text"
)

// document is a file joined to its artifact.
type document struct {
	ledger.Document
	artifact.Artifact
}

// isPlainText reports whether a large file is text already. Search and diffs then read the file itself, which is never cut short.
func (d document) isPlainText() bool {
	return d.Status == artifact.Ready && d.Metadata.Format == artifact.PlainText
}

func isDocument(file listedFile) bool { return repo.IsDocument(file.path, file.entry, file.info) }

// documents looks up artifacts and queues the missing ones, so that an upgraded
// extractor, a lost artifact or a newly installed OCR program heals itself.
func (r *Reader) documents(ctx context.Context, files []listedFile) ([]document, error) {
	documents := make([]document, len(files))
	for i, file := range files {
		var err error
		if documents[i].Document, err = repo.Document(r.objects, file.path, file.entry, file.info); err != nil {
			return nil, err
		}
	}
	lookups, lookupCtx := errgroup.WithContext(ctx)
	lookups.SetLimit(parallelLookups)
	for i := range documents {
		lookups.Go(func() error {
			stored, err := r.service.artifacts.Get(lookupCtx, documents[i].SHA256)
			documents[i].Artifact = r.service.withOCR(stored)
			return err
		})
	}
	if err := lookups.Wait(); err != nil {
		return nil, problem.Outage(artifactStore, err)
	}
	r.queueMissing(ctx, documents)
	return documents, nil
}

// queueMissing never fails a read, which must work with a full outbox or disk. The next read tries again.
func (r *Reader) queueMissing(ctx context.Context, documents []document) {
	event := ledger.Event{Repo: r.grant.Repo.ID, Project: r.grant.Repo.ProjectID, Version: r.Version}
	var keys []string
	for _, d := range documents {
		// A worker in another process may have gained OCR, which only it can tell.
		if !d.Unfinished() && !d.HasUnreadScans() {
			continue
		}
		key := r.grant.Repo.ID + d.SHA256 + string(d.OCR)
		if last, _ := r.service.queued.Get(key); time.Since(last) > requeueAfter {
			event.Documents = append(event.Documents, d.Document)
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 || r.service.outbox.Enqueue(ctx, event) != nil {
		return
	}
	for _, key := range keys {
		r.service.queued.Add(key, time.Now(), len(key))
	}
}

// Manifest lists documents and other large files.
func (r *Reader) Manifest(ctx context.Context, scope string) (models.ManifestPage, error) {
	page := models.ManifestPage{Items: []models.ManifestItem{}}
	files, err := r.listing(r.resolve(scope))
	if err != nil {
		return page, err
	}
	files = slices.DeleteFunc(files, func(file listedFile) bool { return file.path <= r.cursor.Path || !isDocument(file) })
	if len(files) > r.limit {
		files = files[:r.limit]
		page.Next = r.next(files[r.limit-1].path, 0)
	}
	documents, err := r.documents(ctx, files)
	for _, d := range documents {
		item := models.ManifestItem{
			Path: d.Path, SHA256: d.SHA256, Size: d.Size, Status: models.ManifestItemStatus(d.Status), Reason: d.FullReason(),
			OCR: string(d.OCR), TextSize: d.TextSize, TextSHA256: d.TextSHA256, Truncated: d.Truncated,
			Metadata: models.DocumentMetadata{
				Format: d.Metadata.Format, Title: d.Metadata.Title, Author: d.Metadata.Author, Created: d.Metadata.Created, Modified: d.Metadata.Modified,
				Pages: d.Metadata.Pages, Width: d.Metadata.Width, Height: d.Metadata.Height,
			},
		}
		if d.Status == artifact.Ready {
			item.TextPath = pathrule.TextPath(d.Path)
		}
		page.Items = append(page.Items, item)
	}
	return page, err
}

// Texts streams the parsed text of those paths that have any.
func (r *Reader) Texts(ctx context.Context, paths []string) (Stream, error) {
	tree, err := r.treeAt(r.Version)
	if err != nil {
		return nil, err
	}
	var files []listedFile
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		file, err := r.fileIn(tree, path)
		if err != nil {
			return nil, err
		}
		if isDocument(file) {
			files = append(files, file)
		}
	}
	var documents []document
	err = r.Work(ctx, budget.Listing, func(ctx context.Context) (err error) {
		documents, err = r.documents(ctx, files)
		return err
	})
	if err != nil {
		return nil, err
	}
	documents = slices.DeleteFunc(documents, func(d document) bool { return d.Status != artifact.Ready })
	var largest int64
	for _, d := range documents {
		largest = max(largest, d.TextSize)
	}
	return func(w io.Writer) error {
		stream, err := snapshot.NewWriter(w, snapshot.Header{RepoID: r.grant.Repo.ID, Version: r.Version, ExtractorVersion: artifact.ExtractorsVersion()})
		if err != nil {
			return err
		}
		for _, d := range documents {
			text, err := r.loadText(ctx, d)
			if err == nil {
				err = stream.Add(snapshot.File{Path: d.Path, Mode: snapshot.ModeFile}, text)
			}
			if err != nil {
				return err
			}
		}
		return stream.Close()
	}, budget.Hold(ctx, streamBytes+largest)
}

func (r *Reader) openText(ctx context.Context, d document) (io.ReadCloser, error) {
	text, err := r.service.artifacts.OpenText(ctx, d.SHA256, d.Artifact)
	if err != nil {
		return nil, problem.Outage(artifactStore, err)
	}
	return text, nil
}

func (r *Reader) loadText(ctx context.Context, d document) ([]byte, error) {
	text, err := r.openText(ctx, d)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	loaded := bytes.NewBuffer(make([]byte, 0, min(d.TextSize, snapshot.MaxFileSize)+bytes.MinRead))
	_, err = loaded.ReadFrom(io.LimitReader(text, snapshot.MaxFileSize))
	return loaded.Bytes(), err
}

// openRaw streams a file's real bytes.
func (r *Reader) openRaw(ctx context.Context, file listedFile) (io.ReadCloser, error) {
	if !file.info.InLFS() {
		content, err := r.blob(file)
		return io.NopCloser(bytes.NewReader(content)), err
	}
	return r.service.lfs.Open(ctx, r.grant.Repo.ID, file.info.Pointer)
}

func notReady(path string) error {
	return problem.New(problem.NotReady, "%q has not been parsed yet", path).WithHint("Try again in a few seconds.")
}

// AwaitParsed returns once workers have nothing left to do for any of these items, which
// must come from the caller's own manifest, or once the wait is over. It holds no reader or turn.
func (s *Service) AwaitParsed(ctx context.Context, items []models.ManifestItem, wait time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	defer context.AfterFunc(s.serving, cancel)()
	for _, item := range items {
		err := s.artifacts.Await(waiting, item.SHA256, func(a artifact.Artifact) bool { return !s.withOCR(a).Unfinished() })
		if waiting.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return problem.Outage(artifactStore, err)
		}
	}
	return nil
}

// withOCR shows unread scans as pending from the moment that this process can read them.
func (s *Service) withOCR(a artifact.Artifact) artifact.Artifact {
	if a.Scans == 0 || s.ocrLanguages == nil {
		return a
	}
	return a.WithOCR(s.ocrLanguages())
}
