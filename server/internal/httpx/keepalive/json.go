package keepalive

import (
	"io"
	"maps"
	"net/http"
	"time"
)

// JSON is a reply that sends spaces, which a JSON value may start with, until its handler answers.
type JSON struct {
	w http.ResponseWriter
	// header is the handler's own, so that it can be set while a space is being sent.
	header                      http.Header
	stop                        func()
	padded, answered, misstated bool
}

// NewJSON returns a reply that sends nothing by itself until Start is called. The caller must defer Close.
func NewJSON(w http.ResponseWriter) *JSON {
	return &JSON{w: w, header: w.Header().Clone(), stop: func() {}}
}

// Start begins the keepalives. From then on, the handler's only slow answer must be a 200 in JSON.
func (j *JSON) Start(interval time.Duration) {
	j.stop = Start(interval, func() {
		if !j.padded {
			j.padded = true
			j.w.Header().Set("Content-Type", "application/json")
			j.w.Header().Set("Cache-Control", "no-cache, no-transform")
			j.w.Header().Set("X-Accel-Buffering", "no")
		}
		// A client that has gone ends the request's context.
		_, _ = io.WriteString(j.w, " ")
		_ = http.NewResponseController(j.w).Flush()
	})
}

// Header implements http.ResponseWriter.
func (j *JSON) Header() http.Header { return j.header }

// WriteHeader ends the keepalives.
func (j *JSON) WriteHeader(status int) {
	if j.answered {
		return
	}
	j.answered = true
	j.stop()
	if j.padded {
		j.misstated = status != http.StatusOK
		return
	}
	maps.Copy(j.w.Header(), j.header)
	j.w.WriteHeader(status)
}

func (j *JSON) Write(p []byte) (int, error) {
	j.WriteHeader(http.StatusOK)
	if j.misstated {
		return 0, http.ErrAbortHandler
	}
	return j.w.Write(p)
}

// Close breaks the connection if a keepalive has sent a status that the handler did not mean.
func (j *JSON) Close() {
	j.stop()
	if j.misstated {
		panic(http.ErrAbortHandler)
	}
}

// Unwrap lets an http.ResponseController reach the connection.
func (j *JSON) Unwrap() http.ResponseWriter { return j.w }
