package api

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/repo/ask"
)

// thinkingKeepAlive keeps clients and load balancers from giving up on a slow model.
const thinkingKeepAlive = 5 * time.Second

func (h handlers) Ask(ctx context.Context, in reposerver.AskRequestObject) (reposerver.AskResponseObject, error) {
	request, grant := caller(ctx)
	question, err := h.Asks.Prepare(request.Context(), grant, *in.Body)
	if err != nil {
		return nil, err
	}
	if strings.Contains(request.Header.Get("Accept"), "text/event-stream") {
		streamAnswer(ctx.(*gin.Context), question)
		return nil, nil
	}
	answer, err := question.Answer(request.Context(), func(models.AskProgress) {})
	return reposerver.Ask200JSONResponse{Body: answer, Headers: reposerver.Ask200ResponseHeaders{BothyVersion: question.Version}}, err
}

func streamAnswer(c *gin.Context, question *ask.Question) {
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

	answered := make(chan struct{})
	var keeper sync.WaitGroup
	write(":\n\n")
	keeper.Go(func() {
		for {
			select {
			case <-answered:
				return
			case <-time.After(thinkingKeepAlive):
				write(":\n\n")
			}
		}
	})
	answer, err := question.Answer(c.Request.Context(), func(step models.AskProgress) { send("progress", step) })
	close(answered)
	keeper.Wait()
	if err != nil {
		send("error", rest.LateProblem(c.Request, err))
		return
	}
	send("answer", answer)
}
