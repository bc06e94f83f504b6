package bothy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strconv"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

var errLoopEnded = errors.New("the loop over events ended")

// Events yields each version after the given one (-1 for all), in order, once and without gaps, and
// then waits for more. After its first connection it reconnects through any outage. Its last value is
// an error: the context's, or a refusal such as that of a revoked token. A token with read paths gets only the versions that changed those.
func (r *Repo) Events(ctx context.Context, after int64) iter.Seq2[models.HistoryItem, error] {
	return func(yield func(models.HistoryItem, error) bool) {
		last, connected := after, false
		var retries backoff
		for {
			stream, err := r.stream(ctx, func(server string) (*http.Request, error) {
				return client.NewStreamEventsRequest(server, r.project, r.name, &models.StreamEventsParams{LastEventID: &last})
			})
			if err == nil {
				connected = true
				retries = backoff{}
				err = relayEvents(stream, &last, yield)
				stream.Close()
			}
			if errors.Is(err, errLoopEnded) {
				return
			}
			if err == nil || connected && (isTransient(err) || HasCode(err, CodeInternal)) {
				if sleep(ctx, retries.next(0)) {
					continue
				}
				err = ctx.Err()
			}
			yield(models.HistoryItem{}, err)
			return
		}
	}
}

// relayEvents yields the whole events of one connection.
func relayEvents(stream io.Reader, last *int64, yield func(models.HistoryItem, error) bool) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxReplyBytes)
	var data []byte
	var id int64
	for lines.Scan() {
		if more, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(data, more...)
		}
		if number, ok := bytes.CutPrefix(lines.Bytes(), []byte("id:")); ok {
			id, _ = strconv.ParseInt(string(bytes.TrimSpace(number)), 10, 64)
		}
		if len(lines.Bytes()) > 0 {
			continue
		}
		if len(data) == 0 {
			// An id alone passes over the versions that are outside the token's read paths.
			*last = max(*last, id)
			continue
		}
		var item models.HistoryItem
		if err := json.Unmarshal(data, &item); err != nil {
			return fmt.Errorf("read the event after version %d: %w", *last, err)
		}
		data = nil
		switch {
		case item.Version <= *last:
			continue
		case item.Version != *last+1:
			return fmt.Errorf("the server's events skip from version %d to %d", *last, item.Version)
		}
		*last = item.Version
		if !yield(item, nil) {
			return errLoopEnded
		}
	}
	return lines.Err()
}
