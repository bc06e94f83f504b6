package bothy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

const (
	parallelTransfers = 8
	linksPerBatch     = 100
	// maxLinkRefusals bounds how often a store may turn down a fresh link.
	maxLinkRefusals = 3
)

// Progress is called with the bytes moved so far and the total, by one goroutine at a time.
// The count decreases when a transfer starts over. A Progress may be nil.
type Progress func(done, total int64)

// transfer moves one object, through links that it renews.
type transfer struct {
	repo      *Repo
	operation models.LFSBatchRequestOperation
	name      string
	object    models.LFSObject
	move      func(context.Context, *transfer) error

	link    *models.LFSAction // nil for an upload that is already stored
	expires time.Time
	meter   *meter
	counted int64
}

// transferAll asks for links a batch at a time, while earlier transfers run.
func (r *Repo) transferAll(ctx context.Context, transfers []*transfer, progress Progress) error {
	shared := &meter{report: progress}
	for _, t := range transfers {
		t.meter = shared
		shared.total += t.object.Size
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelTransfers + 1)
	group.Go(func() error {
		for start := 0; start < len(transfers); start += linksPerBatch {
			batch := transfers[start:min(start+linksPerBatch, len(transfers))]
			if err := r.link(ctx, batch); err != nil {
				return err
			}
			for _, t := range batch {
				group.Go(func() error {
					if err := t.move(ctx, t); err != nil {
						return fmt.Errorf("%s %s: %w", t.operation, t.name, err)
					}
					return nil
				})
			}
		}
		return nil
	})
	return group.Wait()
}

// link gives each transfer a fresh signed link. Its error covers all the objects that the server refused.
func (r *Repo) link(ctx context.Context, batch []*transfer) error {
	request := models.LFSBatchRequest{Operation: batch[0].operation}
	for _, t := range batch {
		request.Objects = append(request.Objects, t.object)
	}
	asked := time.Now()
	reply, err := read[models.LFSBatchReply](ctx, r, func(server string) (*http.Request, error) {
		return client.NewLFSBatchRequest(server, r.project, r.name, request)
	})
	if err != nil {
		return err
	}
	if len(reply.Objects) != len(batch) {
		return fmt.Errorf("the server was asked for %d links and answered for %d", len(batch), len(reply.Objects))
	}
	var violations []models.Violation
	for i, t := range batch {
		answer := reply.Objects[i]
		switch link, ok := answer.Actions[string(t.operation)]; {
		case answer.Error != nil && answer.Error.Code == http.StatusUnprocessableEntity:
			violations = append(violations, models.Violation{
				Rule: "lfs", Path: t.name, Message: t.name + ": " + answer.Error.Message,
				Fix: "Leave the file out, or have an owner change the contract.",
			})
		case answer.Error != nil:
			return &Problem{models.Problem{
				Status: answer.Error.Code, Title: http.StatusText(answer.Error.Code), Code: CodeNotFound,
				Detail: t.name + ": " + answer.Error.Message, Hint: "Only content of a version that is still retained can be fetched.",
			}}
		case ok:
			t.link = &link
			t.expires = asked.Add(time.Duration(link.ExpiresIn) * time.Second * 9 / 10)
		case t.operation == models.LFSBatchRequestOperationDownload:
			return fmt.Errorf("the server gave no link for %s", t.name)
		default:
			t.link = nil
		}
	}
	if len(violations) > 0 {
		return &Problem{models.Problem{
			Status: http.StatusUnprocessableEntity, Title: "Unprocessable Entity", Code: CodeContractViolation,
			Detail: violations[0].Message, Hint: violations[0].Fix, Violations: violations,
		}}
	}
	return nil
}

// retry runs use until it succeeds, with a link that has not expired.
func (t *transfer) retry(ctx context.Context, use func() error) error {
	retries, refusals := backoff{patience: t.repo.client.patience}, 0
	for {
		if t.link != nil && time.Now().After(t.expires) {
			if err := t.repo.link(ctx, []*transfer{t}); err != nil {
				return err
			}
		}
		err := use()
		if err == nil {
			return nil
		}
		if errors.Is(err, errLinkRefused) {
			refusals++
		}
		if refusals == maxLinkRefusals || !retries.wait(ctx, attempt{err: err, sent: true}) {
			return err
		}
		t.expires = time.Time{}
	}
}

// count records how much of this object has moved.
func (t *transfer) count(bytes int64) {
	m := t.meter
	if m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done = m.done + bytes - t.counted
	t.counted = bytes
	m.report(m.done, m.total)
}

type meter struct {
	mu          sync.Mutex
	done, total int64
	report      Progress
}

var errLinkRefused = errors.New("it refused a link")

// follow uses a signed link, with the link's own headers and never the client's token.
// Its errors name the host alone, since the rest of a link is a secret.
func (c *Client) follow(ctx context.Context, method string, link models.LFSAction, prepare func(*http.Request)) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, link.Href, nil)
	if err != nil {
		return nil, errors.New("the server gave a link that is not a URL")
	}
	request.Header.Set("Accept-Encoding", "identity")
	for name, value := range link.Header {
		request.Header.Set(name, value)
	}
	if prepare != nil {
		prepare(request)
	}
	reply, _, err := c.exchange(ctx, request)
	if err != nil || reply.StatusCode < http.StatusMultipleChoices {
		return reply, err
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusRequestEntityTooLarge {
		return nil, refusal(reply, request.URL.Host)
	}
	_, _ = io.CopyN(io.Discard, reply.Body, 64<<10) // so that the connection is used again
	err = fmt.Errorf("it answered %s", statusLine(reply.StatusCode))
	if reply.StatusCode < http.StatusInternalServerError && reply.StatusCode != http.StatusTooManyRequests {
		err = fmt.Errorf("%w with %s", errLinkRefused, statusLine(reply.StatusCode))
	}
	return nil, &UnreachableError{Host: request.URL.Host, Err: err, Hint: linkHint}
}
