package bothy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

const streamBufferSize = 64 << 10

// SubmitStream is Submit for changes that are too many to hold in memory. It sends each as it is yielded, and the submission's
// own Changes must be empty. Every attempt runs the sequence again, on another goroutine, and must get the same changes.
// If the sequence yields an error, that attempt changes nothing.
func (r *Repo) SubmitStream(ctx context.Context, submission models.Submission, changes iter.Seq2[models.Change, error], options ...WriteOption) (models.WriteResult, error) {
	if len(submission.Changes) > 0 {
		return models.WriteResult{}, errors.New("a streamed submission has changes of its own: yield them from the sequence")
	}
	endAttempt := func() {}
	defer func() { endAttempt() }()
	return r.write(ctx, dryRun(submission.DryRun, options), func(server string, key *string) (*http.Request, error) {
		endAttempt()
		body, sink := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			sink.CloseWithError(encodeSubmission(sink, submission, changes))
		}()
		endAttempt = func() {
			body.Close()
			<-done
		}
		return client.NewSubmitRequestWithBody(server, r.project, r.name, &models.SubmitParams{IdempotencyKey: key}, "application/json", body)
	})
}

func encodeSubmission(w io.Writer, submission models.Submission, changes iter.Seq2[models.Change, error]) error {
	submission.Changes = nil
	frame, err := json.Marshal(submission)
	if err != nil {
		return err
	}
	// This cannot occur inside a string, where the quotes would be escaped.
	before, after, _ := bytes.Cut(frame, []byte(`"changes":null`))
	// The writer keeps its first error, for Encode or Flush to report.
	out := bufio.NewWriterSize(w, streamBufferSize)
	_, _ = out.Write(before)
	_, _ = out.WriteString(`"changes":[`)
	encoder, separator := json.NewEncoder(out), ""
	for change, err := range changes {
		if err == nil {
			err = checkEncodable(change)
		}
		if err == nil {
			_, _ = out.WriteString(separator)
			err = encoder.Encode(change)
		}
		if err != nil {
			return err
		}
		separator = ","
	}
	_ = out.WriteByte(']')
	_, _ = out.Write(after)
	return out.Flush()
}
