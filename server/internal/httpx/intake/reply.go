package intake

import (
	"net/http"
	"slices"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/httpx/rest"
)

// writeBytes is how much is written at once, so that a client which keeps reading is not taken for a stalled one.
const writeBytes = 256 << 10

// countedReply holds back the status until the first write, when it is known whether the reply fits the budget.
type countedReply struct {
	http.ResponseWriter
	r       *http.Request
	request *budget.Request
	status  int
	begun   bool
	refusal error
}

func (c *countedReply) WriteHeader(status int) { c.status = status }

func (c *countedReply) begin() {
	if !c.begun {
		c.begun = true
		c.ResponseWriter.WriteHeader(c.status)
	}
}

func (c *countedReply) Write(p []byte) (written int, err error) {
	if c.refusal == nil {
		// A 429 says that nothing was changed, so it cannot replace the reply to a write that may have landed.
		changedNothing := c.r.Method == http.MethodGet || c.status/100 == 4
		c.refusal = c.request.HoldReply(int64(len(p)), c.begun || !changedNothing)
	}
	if c.refusal != nil {
		if !c.begun {
			c.begun = true
			rest.WriteProblem(c.ResponseWriter, c.r, c.refusal)
		}
		// An error would make the handler break the connection, and the client would not see the refusal.
		return len(p), nil
	}
	c.begin()
	for part := range slices.Chunk(p, writeBytes) {
		var n int
		c.request.Writing(func() { n, err = c.ResponseWriter.Write(part) })
		written += n
		if err != nil {
			break
		}
	}
	return written, err
}

// Flush ignores its error, since the next write fails too.
func (c *countedReply) Flush() {
	c.begin()
	c.request.Writing(func() { _ = http.NewResponseController(c.ResponseWriter).Flush() })
}

func (c *countedReply) Unwrap() http.ResponseWriter { return c.ResponseWriter }
