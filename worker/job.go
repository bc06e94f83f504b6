package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/worker/internal/extract"
)

const (
	// maxAttempts is how many parser crashes a document may cause before it is marked as failed.
	maxAttempts = 2
	// transferTime is the time allowed for fetching and storing, so that a hung store does not hold
	// a parser forever.
	transferTime = 10 * time.Minute
	// outagePause keeps a long queue from hammering a store that is down.
	outagePause = 100 * time.Millisecond
)

// stage does one kind of work for a job. After an error it may be run again.
type stage func(context.Context, *job) error

// work runs a job, and then either finishes it or puts it back in its queue.
func (p *Pool) work(ctx context.Context, jobs *queue, j *job, run stage) {
	err := run(ctx, j)
	details := []any{"repo", j.repo, "path", j.document.Path}
	var crashed *crash
	switch {
	case err == nil, errors.Is(err, blob.ErrNotFound):
		jobs.finish(j)
	case errors.Is(err, blob.ErrMismatch):
		// Store no artifact for this hash, since another repository may hold an intact copy.
		p.warn(ctx, "a stored document is damaged", err, details...)
		jobs.finish(j)
	case errors.As(err, &crashed):
		p.metrics.retries.WithLabelValues("crash").Inc()
		jobs.retry(j, 0)
	case ctx.Err() == nil:
		p.warn(ctx, "cannot parse a document now; will try again", err, details...)
		p.metrics.retries.WithLabelValues("outage").Inc()
		j.outages++
		sleep(ctx, outagePause)
		jobs.retry(j, outagePause<<min(j.outages, 8))
	}
}

// process is the first stage. It parses the job's document, unless an artifact exists already, and queues its scans.
func (p *Pool) process(ctx context.Context, j *job) error {
	ctx, cancel := context.WithTimeout(ctx, p.config.Limits.Time+transferTime)
	defer cancel()
	stored, err := p.config.Artifacts.Reload(ctx, j.document.SHA256)
	if err != nil {
		return err
	}
	if stored.Status == artifact.Pending && stored.Scans == 0 {
		err = p.parse(ctx, j, request{Time: p.config.Limits.Time}, func(result artifact.Artifact) (artifact.Artifact, bool) {
			stored = result
			if result.Scans > 0 {
				stored = p.withOCRState(result)
			}
			return stored, false
		})
	} else {
		stored, err = p.reconsider(ctx, j, stored)
	}
	if err != nil {
		return err
	}
	return p.queueScans(ctx, j, stored)
}

// conclusion turns a parser's result into the artifact to store, and says whether that keeps the text that is stored now.
type conclusion func(result artifact.Artifact) (_ artifact.Artifact, keepsText bool)

// parse fetches the job's document, has a parser read it, and stores the artifact. After an error none was stored.
func (p *Pool) parse(ctx context.Context, j *job, work request, conclude conclusion) error {
	started := time.Now()
	source, err := p.config.Source.OpenDocument(ctx, j.repo, j.document)
	if err != nil {
		return err
	}
	defer source.Close()
	content := bufio.NewReaderSize(source, extract.HeadBytes)
	head, err := peek(content, j.document)
	if err != nil {
		return err
	}
	if result, settled := p.triage(head, j.document.Size); settled {
		return p.store(ctx, j, started, conclude, result, nil)
	}

	parser, err := p.children.take(ctx)
	if err != nil {
		return err
	}
	defer p.children.release(parser)
	if err := parser.loadChecked(content, j.document); err != nil {
		return err
	}
	p.config.CrashAt.Reach(crashpoint.Fetched)
	work.Size = j.document.Size
	answer, err := parser.ask(ctx, work)
	result := answer.Artifact
	if crashed := (*crash)(nil); errors.As(err, &crashed) {
		p.warn(ctx, "a parser stopped", err, "repo", j.repo, "path", j.document.Path, "output", crashed.output)
		j.crashes++
		if j.crashes >= maxAttempts {
			result = artifact.Artifact{Status: artifact.Failed, Reason: crashed.reason, Metadata: artifact.Metadata{Format: extract.Format(head)}}
			err = nil
		}
	}
	if err != nil {
		return err
	}
	return p.store(ctx, j, started, conclude, result, io.NewSectionReader(parser.output, 0, result.TextSize))
}

// peek returns a copy of a document's first bytes. If those are all of it, it checks their hash.
func peek(content *bufio.Reader, document ledger.Document) ([]byte, error) {
	head, err := content.Peek(extract.HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	isWhole := document.Size <= extract.HeadBytes
	if int64(len(head)) < min(document.Size, extract.HeadBytes) || isWhole && fmt.Sprintf("%x", sha256.Sum256(head)) != document.SHA256 {
		return nil, blob.ErrMismatch
	}
	return bytes.Clone(head), nil
}

// triage returns the artifact of a file that is not worth fetching, judging by its first bytes and
// its size. Settled is false if the file must be parsed.
func (p *Pool) triage(head []byte, size int64) (result artifact.Artifact, settled bool) {
	result, settled = extract.Decline(head)
	if settled || size <= p.config.Limits.InputBytes {
		return result, settled
	}
	return artifact.Artifact{
		Status: artifact.Unsupported,
		Reason: fmt.Sprintf("files over %s are not parsed: split it", humanize.IBytes(uint64(p.config.Limits.InputBytes))),
		// Search takes a file with no format for plain text.
		Metadata: artifact.Metadata{Format: extract.Format(head)},
	}, true
}

func (p *Pool) store(ctx context.Context, j *job, started time.Time, conclude conclusion, result artifact.Artifact, text io.ReadSeeker) (err error) {
	result, keepsText := conclude(result)
	if keepsText {
		err = p.config.Artifacts.Describe(ctx, j.document.SHA256, result)
	} else {
		err = p.config.Artifacts.Put(ctx, j.document.SHA256, result, text)
	}
	if err != nil {
		return err
	}
	p.config.CrashAt.Reach(crashpoint.Described)
	// A purge deletes a document before its text, so one of the two sees what the other has done.
	if p.config.Source.HasLost(ctx, j.repo, j.document) {
		return cmp.Or(p.config.Artifacts.Remove(ctx, j.document.SHA256), blob.ErrNotFound)
	}
	p.metrics.results.WithLabelValues(string(result.Status), cmp.Or(result.Metadata.Format, "unknown")).Inc()
	p.metrics.duration.Observe(time.Since(started).Seconds())
	p.config.Logger.Debug("parsed a document", "repo", j.repo, "path", j.document.Path,
		"status", result.Status, "reason", result.Reason)
	return nil
}
