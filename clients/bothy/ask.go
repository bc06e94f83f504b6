package bothy

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Ask has the server's language model answer a question from the repository, with citations that the server has
// checked. If progress is not nil, it is called at each step. A server without a model gives a Problem with CodeNoModel.
func (r *Repo) Ask(ctx context.Context, question models.AskRequest, progress func(models.AskProgress)) (answer models.Answer, _ error) {
	stream, err := r.stream(ctx, func(server string) (*http.Request, error) {
		request, err := client.NewAskRequest(server, r.project, r.name, question)
		if err == nil {
			// Events keep the connection alive while the model works.
			request.Header.Set("Accept", "text/event-stream")
		}
		return request, err
	})
	if err != nil {
		return answer, err
	}
	defer stream.Close()
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxReplyBytes)
	var event string
	for lines.Scan() {
		field, value, _ := strings.Cut(lines.Text(), ": ")
		var step models.AskProgress
		switch {
		case field == "event":
			event = value
		case field != "data":
		case event == "answer":
			err := json.Unmarshal([]byte(value), &answer)
			return answer, err
		case event == "error":
			var failure Problem
			if err := json.Unmarshal([]byte(value), &failure); err != nil {
				return answer, err
			}
			return answer, &failure
		case progress != nil && json.Unmarshal([]byte(value), &step) == nil:
			progress(step)
		}
	}
	if err := lines.Err(); err != nil {
		return answer, err
	}
	return answer, fmt.Errorf("the server's reply ended before the answer: %w", io.ErrUnexpectedEOF)
}
