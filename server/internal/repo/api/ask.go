package api

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/httpx/keepalive"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/repo/ask"
)

func (h handlers) Ask(ctx context.Context, in reposerver.AskRequestObject) (reposerver.AskResponseObject, error) {
	request, grant := caller(ctx)
	question, err := h.Asks.Prepare(request.Context(), grant, *in.Body)
	if err != nil {
		return nil, err
	}
	if strings.Contains(request.Header.Get("Accept"), "text/event-stream") {
		h.streamAnswer(ctx.(*gin.Context), question)
		return nil, nil
	}
	answer, err := question.Answer(request.Context(), func(models.AskProgress) {})
	return reposerver.Ask200JSONResponse{Body: answer, Headers: reposerver.Ask200ResponseHeaders{BothyVersion: question.Version}}, err
}

func (h handlers) streamAnswer(c *gin.Context, question *ask.Question) {
	c.Header("Content-Type", "text/event-stream")
	c.Header("X-Accel-Buffering", "no")
	c.Header(versionHeader, strconv.FormatInt(question.Version, 10))
	var mu sync.Mutex
	write := func(text string) {
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprint(c.Writer, text) // A client that has gone ends the request's context.
		c.Writer.Flush()
	}
	send := func(event string, value any) {
		data, _ := json.Marshal(value) // The API's types always encode.
		write(fmt.Sprintf("event: %s\ndata: %s\n\n", event, data))
	}

	write(":\n\n")
	stop := keepalive.Start(h.KeepAlive, func() { write(":\n\n") })
	defer stop()
	answer, err := question.Answer(c.Request.Context(), func(step models.AskProgress) { send("progress", step) })
	stop()
	if err != nil {
		send("error", rest.LateProblem(c.Request, err))
		return
	}
	send("answer", answer)
}
