package worker

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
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

// work runs a job, and then either finishes it or puts it back in the queue.
func (p *Pool) work(ctx context.Context, j *job) {
	bounded, cancel := context.WithTimeout(ctx, p.config.Limits.Time+transferTime)
	defer cancel()
	err := p.process(bounded, j)

	details := []any{"repo", j.repo, "path", j.document.Path}
	var crashed *crash
	switch {
	case err == nil, errors.Is(err, blob.ErrNotFound):
		p.queue.finish(j)
	case errors.Is(err, blob.ErrMismatch):
		// Store no artifact for this hash, since another repository may hold an intact copy.
		p.warn(ctx, "a stored document is damaged", err, details...)
		p.queue.finish(j)
	case errors.As(err, &crashed):
		p.metrics.retries.WithLabelValues("crash").Inc()
		p.queue.retry(j, 0)
	case ctx.Err() == nil:
		p.warn(ctx, "cannot parse a document now; will try again", err, details...)
		p.metrics.retries.WithLabelValues("outage").Inc()
		j.outages++
		sleep(ctx, outagePause)
		p.queue.retry(j, outagePause<<min(j.outages, 8))
	}
}

// process parses the job's document and stores its artifact, unless one exists already. After an
// error no artifact was stored.
func (p *Pool) process(ctx context.Context, j *job) error {
	stored, err := p.config.Artifacts.Get(ctx, j.document.SHA256)
	if err != nil || stored.Status != artifact.Pending {
		return err
	}
	started := time.Now()
	source, err := p.config.Source.OpenDocument(ctx, j.repo, j.document)
	if err != nil {
		return err
	}
	defer source.Close()
	content := bufio.NewReaderSize(source, extract.HeadBytes)
	head, err := content.Peek(extract.HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if int64(len(head)) < min(j.document.Size, extract.HeadBytes) {
		return blob.ErrMismatch
	}
	if result, settled := p.triage(head, j.document.Size); settled {
		if isWhole := j.document.Size <= extract.HeadBytes; isWhole && fmt.Sprintf("%x", sha256.Sum256(head)) != j.document.SHA256 {
			return blob.ErrMismatch
		}
		return p.store(ctx, j, started, result, nil)
	}

	parser, err := p.children.take(ctx)
	if err != nil {
		return err
	}
	defer p.children.release(parser)
	digest := sha256.New()
	if err := parser.load(io.TeeReader(io.LimitReader(content, j.document.Size), digest)); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != j.document.SHA256 {
		return blob.ErrMismatch
	}
	p.config.CrashAt.Reach(crashpoint.Fetched)
	result, err := parser.parse(ctx, j.document.Size, p.config.Limits.Time)
	if crashed := (*crash)(nil); errors.As(err, &crashed) {
		p.warn(ctx, "a parser stopped", err, "repo", j.repo, "path", j.document.Path, "output", crashed.output)
		j.crashes++
		if j.crashes >= maxAttempts {
			result = artifact.Artifact{Status: artifact.Failed, Reason: crashed.reason}
			err = nil
		}
	}
	if err != nil {
		return err
	}
	return p.store(ctx, j, started, result, io.NewSectionReader(parser.output, 0, result.TextSize))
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

func (p *Pool) store(ctx context.Context, j *job, started time.Time, result artifact.Artifact, text io.ReadSeeker) error {
	if err := p.config.Artifacts.Put(ctx, j.document.SHA256, result, text); err != nil {
		return err
	}
	p.config.CrashAt.Reach(crashpoint.Described)
	p.metrics.results.WithLabelValues(string(result.Status), cmp.Or(result.Metadata.Format, "unknown")).Inc()
	p.metrics.duration.Observe(time.Since(started).Seconds())
	p.config.Logger.Debug("parsed a document", "repo", j.repo, "path", j.document.Path,
		"status", result.Status, "reason", result.Reason)
	return nil
}
