package bothy

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// WriteOption changes one write.
type WriteOption func(*call)

// WithKey sets the Idempotency-Key. A request that is repeated with the same key within a day takes effect only once,
// even if another process sends it. Without this option, each call generates a key for its own retries.
func WithKey(key string) WriteOption { return func(c *call) { c.key = key } }

// Put returns the change that writes content to a path, whatever bytes it holds.
func Put(path string, content []byte) models.Change {
	if utf8.Valid(content) {
		return models.Change{Op: models.ChangeOpPut, Path: path, Text: new(string(content))}
	}
	return models.Change{Op: models.ChangeOpPut, Path: path, Base64: &content}
}

// Submit lands changes as one version: all of them, or none. With DryRun it only checks them.
func (r *Repo) Submit(ctx context.Context, submission models.Submission, options ...WriteOption) (models.WriteResult, error) {
	for _, change := range submission.Changes {
		if err := checkEncodable(change); err != nil {
			return models.WriteResult{}, err
		}
	}
	if submission.Changes == nil {
		submission.Changes = []models.Change{}
	}
	return r.write(ctx, dryRun(submission.DryRun, options), func(server string, key *string) (*http.Request, error) {
		return client.NewSubmitRequest(server, r.project, r.name, &models.SubmitParams{IdempotencyKey: key}, submission)
	})
}

// checkEncodable refuses bytes that are not UTF-8, which JSON encoding would silently replace.
func checkEncodable(change models.Change) error {
	for _, text := range []*string{&change.Path, &change.To, &change.Old, change.New, change.Text} {
		if text != nil && !utf8.ValidString(*text) {
			return fmt.Errorf("the change to %q holds a name or text that is not UTF-8: send such content as Base64", change.Path)
		}
	}
	return nil
}

// Outcome says whether the write with a key has landed. Unlike a resend, it works after any length of time, and needs only read access.
func (r *Repo) Outcome(ctx context.Context, params models.GetOutcomeParams) (models.Outcome, error) {
	return read[models.Outcome](ctx, r, func(server string) (*http.Request, error) {
		return client.NewGetOutcomeRequest(server, r.project, r.name, &params)
	})
}

// PutFile writes one file of any size from a stream, and the server decides whether it goes
// to LFS. It is retried only if content can be read again, as a file or a bytes.Reader can.
// Such content is hashed first, so that the server refuses it if it changes or is damaged on the way.
func (r *Repo) PutFile(ctx context.Context, params models.PutFileParams, content io.Reader) (models.WriteResult, error) {
	whole := rereadable(content)
	if whole != nil && params.SHA256 == nil {
		sum := sha256.New()
		if _, err := io.Copy(sum, io.NewSectionReader(whole, 0, whole.Size())); err != nil {
			return models.WriteResult{}, err
		}
		params.SHA256 = new(hex.EncodeToString(sum.Sum(nil)))
	}
	options := []WriteOption{func(c *call) { c.once = whole == nil }}
	if params.IdempotencyKey != nil {
		options = append(options, WithKey(*params.IdempotencyKey))
	}
	return r.write(ctx, options, func(server string, key *string) (*http.Request, error) {
		params.IdempotencyKey = key
		request, err := client.NewPutFileRequestWithBody(server, r.project, r.name, &params, "application/octet-stream", http.NoBody)
		switch {
		case err != nil:
		case whole == nil:
			request.Body = io.NopCloser(content)
			request.ContentLength = -1
		case whole.Size() > 0:
			request.Body = io.NopCloser(io.NewSectionReader(whole, 0, whole.Size()))
			request.ContentLength = whole.Size()
		}
		return request, err
	})
}

// rereadable returns the rest of content, or nil if it can be read only once.
func rereadable(content io.Reader) *io.SectionReader {
	file, ok := content.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, startErr := file.Seek(0, io.SeekCurrent)
	end, endErr := file.Seek(0, io.SeekEnd)
	if startErr != nil || endErr != nil {
		return nil
	}
	return io.NewSectionReader(file, start, end-start)
}

// Restore makes files what they were at a version, as a new version.
func (r *Repo) Restore(ctx context.Context, request models.RestoreRequest, options ...WriteOption) (models.WriteResult, error) {
	return r.write(ctx, dryRun(request.DryRun, options), func(server string, key *string) (*http.Request, error) {
		return client.NewRestoreRequest(server, r.project, r.name, &models.RestoreParams{IdempotencyKey: key}, request)
	})
}

// Revert takes back one version and keeps later edits. Its Base works as in Undo.
func (r *Repo) Revert(ctx context.Context, request models.RevertRequest, options ...WriteOption) (models.WriteResult, error) {
	return r.write(ctx, dryRun(request.DryRun, options), func(server string, key *string) (*http.Request, error) {
		return client.NewRevertRequest(server, r.project, r.name, &models.RevertParams{IdempotencyKey: key}, request)
	})
}

// Undo takes back what one agent run did in this repository, and keeps everyone's later
// edits. Client.RunWriters says where else the run wrote, and which agents share its id.
//
// To do only what a dry run showed, set Base to that dry run's Version. If the outcome would
// differ, the error is a *Problem with CodeStaleBase, and its Preview is the new dry run.
func (r *Repo) Undo(ctx context.Context, request models.UndoRequest, options ...WriteOption) (models.WriteResult, error) {
	return r.write(ctx, dryRun(request.DryRun, options), func(server string, key *string) (*http.Request, error) {
		return client.NewUndoRequest(server, r.project, r.name, &models.UndoParams{IdempotencyKey: key}, request)
	})
}

// dryRun marks a dry run as no write, since losing its reply leaves nothing in doubt.
func dryRun(dry bool, options []WriteOption) []WriteOption {
	return append([]WriteOption{func(c *call) { c.write = !dry }}, options...)
}

func (r *Repo) write(ctx context.Context, options []WriteOption, build func(server string, key *string) (*http.Request, error)) (models.WriteResult, error) {
	op := call{repo: r, write: true, resend: true}
	for _, option := range options {
		option(&op)
	}
	op.key = cmp.Or(op.key, rand.Text())
	op.build = func(server string) (*http.Request, error) { return build(server, &op.key) }
	return fetch[models.WriteResult](ctx, r.client, op)
}
