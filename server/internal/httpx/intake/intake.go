// Package intake counts each request's body and reply against the budget. A body is first spooled to
// disk at its client's pace, and only then waits for its share of memory, so a slow client does not
// hold up the others.
package intake

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"time"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	// MaxBody is the largest body that any route reads into memory.
	MaxBody = 64 << 20

	// valueCost is the estimated memory that one JSON value of a body uses once it is decoded.
	valueCost = 200
	// smallBody is enough for most fetches and deletions, which must work on a full disk.
	smallBody = 1 << 20
	// largeBody is the size from which a body sets the process's peak of memory.
	largeBody = 16 << 20
)

// Serve passes a request of a project and a token to next, within their shares of the budget. temp guards the temporary folder.
func Serve(shared *budget.Budget, temp *space.Guard, project, token string, next http.Handler, w http.ResponseWriter, r *http.Request) {
	cutOff := func() { _ = http.NewResponseController(w).SetWriteDeadline(time.Now()) } // It fails only if the client has gone.
	ctx, request, err := shared.Open(r.Context(), project, token, headerCost(r), cutOff)
	if err != nil {
		rest.WriteProblem(w, r, err)
		return
	}
	defer request.Close()
	r = r.WithContext(ctx)
	if isReadIntoMemory(r) {
		var body Spool
		defer body.Close()
		decoded := estimate{json: r.Method != http.MethodPut}
		stream := temp.Limit(r.Body, 1).After(smallBody)
		size, err := body.Fill(io.TeeReader(stream, &decoded), MaxBody)
		if stream.Refusal != nil {
			// Many clients read no reply until they have sent everything.
			_, _ = io.CopyN(io.Discard, r.Body, MaxBody)
			err = stream.Refusal
		}
		if err == nil {
			err = budget.HoldUntilReply(ctx, decoded.cost)
		}
		if err != nil {
			rest.WriteProblem(w, r, err)
			return
		}
		if size > largeBody {
			defer shared.CollectEarly()()
		}
		r.Body = io.NopCloser(body.Reader())
	}
	reply := &countedReply{ResponseWriter: w, r: r, request: request, status: http.StatusOK}
	next.ServeHTTP(reply, r)
	reply.begin()
}

func headerCost(r *http.Request) int64 {
	cost := len(r.RequestURI)
	for name, values := range r.Header {
		for _, value := range values {
			cost += len(name) + len(value) + valueCost
		}
	}
	return int64(cost)
}

// isReadIntoMemory is false for streamed bodies, and for those that are refused unread.
func isReadIntoMemory(r *http.Request) bool {
	if r.ContentLength < 0 && r.Method == http.MethodPut || strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
		return false
	}
	return r.ContentLength != 0 && r.ContentLength <= MaxBody
}

// estimate adds up the cost of the body that is written to it.
type estimate struct {
	json bool
	cost int64
}

func (e *estimate) Write(p []byte) (int, error) {
	e.cost += int64(len(p)) * budget.DecodedByteCost
	if e.json {
		// Commas and brackets inside strings count too, which only overestimates.
		e.cost += int64(bytes.Count(p, []byte(","))+bytes.Count(p, []byte("["))+bytes.Count(p, []byte("{"))) * valueCost
	}
	return len(p), nil
}
