package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/httpx/keepalive"
	"bothy.example/bothy/server/internal/repo/read"
)

const (
	// eventPoll is how soon a version that another replica accepted is noticed.
	eventPoll = 500 * time.Millisecond
	// commentInterval is longer than that of keepalives, because the web page makes a request after each comment line.
	commentInterval = 15 * time.Second
)

// eventStream reads the journal at its client's pace, so a slow one holds nobody up.
type eventStream struct {
	c *gin.Context
	// sent is the last version that the client has, or nil to start at the head.
	sent *int64
	// keepAlive is the silence after which the next poll sends an empty line, which is no event.
	keepAlive          time.Duration
	flushed, commented time.Time
	// size is how many bytes have been flushed.
	size int
	// skipped is set after a version that changed nothing within the read paths.
	skipped bool
	// oldest is how far back content reached at the last comment line.
	oldest int64
}

func (h handlers) StreamEvents(ctx context.Context, in reposerver.StreamEventsRequestObject) (reposerver.StreamEventsResponseObject, error) {
	stream := &eventStream{c: ctx.(*gin.Context), sent: cmp.Or(in.Params.LastEventID, in.Params.SinceVersion), keepAlive: cmp.Or(h.KeepAlive, keepalive.Default) - eventPoll}
	ended := stream.c.Request.Context().Done()
	for {
		outdated, _, err := withReader(ctx, h, read.Page{}, stream.catchUp)
		select {
		case <-ended:
			return nil, nil
		default:
		}
		if err != nil {
			return nil, err
		}
		select {
		case <-ended:
		case <-outdated:
		case <-time.After(eventPoll):
		}
	}
}

func (s *eventStream) catchUp(ctx context.Context, r *read.Reader) (outdated <-chan struct{}, err error) {
	startsAtHead := s.sent == nil
	s.sent = cmp.Or(s.sent, new(r.Version))
	if err := r.CheckKnown(*s.sent); err != nil {
		return nil, err
	}
	if s.flushed.IsZero() {
		s.c.Header("Content-Type", "text/event-stream")
		s.c.Header("X-Accel-Buffering", "no")
		s.c.Header(versionHeader, strconv.FormatInt(r.Version, 10))
	}
	if startsAtHead {
		// Without a position, a client that reconnects before the first event would start at a later head.
		fmt.Fprintf(s.c.Writer, "id: %d\n\n", r.Version)
	}
	switch {
	case time.Since(s.commented) > commentInterval || s.oldest != r.State().Oldest:
		fmt.Fprint(s.c.Writer, ":\n\n")
		s.commented, s.oldest = time.Now(), r.State().Oldest
	case time.Since(s.flushed) > s.keepAlive:
		fmt.Fprint(s.c.Writer, "\n")
	case *s.sent == r.Version:
		return r.Outdated(), nil
	}
	for ; *s.sent < r.Version && ctx.Err() == nil; *s.sent++ {
		if !r.Shows(*s.sent + 1) {
			s.skipped = true
			continue
		}
		if s.skipped {
			// An id alone is no event. It tells the client that the gap in the numbers is meant.
			fmt.Fprintf(s.c.Writer, "id: %d\n\n", *s.sent)
			s.skipped = false
		}
		item, err := r.Item(ctx, *s.sent+1)
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		if _, err := fmt.Fprintf(s.c.Writer, "id: %d\ndata: %s\n\n", item.Version, data); err != nil {
			return nil, err
		}
	}
	s.c.Writer.Flush()
	// Versions outside the read paths send nothing, and must not put off the keepalive.
	if size := s.c.Writer.Size(); size != s.size {
		s.flushed, s.size = time.Now(), size
	}
	return r.Outdated(), budget.Hold(ctx, 0)
}
