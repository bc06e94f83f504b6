// Package requestlog gives each request an id and one line in the log.
package requestlog

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/felixge/httpsnoop"
)

// Header carries the id to the client, and from one process to the next.
const Header = "X-Request-Id"

// maxPathBytes keeps a client from filling the log.
const maxPathBytes = 300

var (
	plausibleID = regexp.MustCompile(`^[A-Za-z0-9_-]{8,64}$`)
	token       = regexp.MustCompile(`bothy_[a-z2-7]{26}`)
)

type lineKey struct{}

type line struct {
	mu    sync.Mutex
	attrs []slog.Attr
}

// Note adds attributes to the log line of the request that ctx belongs to, if there is one.
func Note(ctx context.Context, attrs ...slog.Attr) {
	if l, ok := ctx.Value(lineKey{}).(*line); ok {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.attrs = append(l.attrs, attrs...)
	}
}

// Observer is told how each request ended.
type Observer func(r *http.Request, status int, took time.Duration)

// Handler logs every request to next. It leaves out the query, which may hold a link's signature.
func Handler(logger *slog.Logger, observe Observer, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get(Header)
		if !plausibleID.MatchString(id) {
			id = rand.Text()[:16]
			r.Header.Set(Header, id)
		}
		w.Header().Set(Header, id)
		l := &line{attrs: append(make([]slog.Attr, 0, 12),
			slog.String("request_id", id),
			slog.String("method", loggable(r.Method)),
			slog.String("path", loggable(r.URL.Path)),
			slog.String("remote", r.RemoteAddr),
		)}
		r = r.WithContext(context.WithValue(r.Context(), lineKey{}, l))
		reply := httpsnoop.Metrics{Code: http.StatusOK}
		start := time.Now()
		finished := false
		defer func() {
			took := time.Since(start)
			observe(r, reply.Code, took)
			l.mu.Lock()
			defer l.mu.Unlock()
			if !finished {
				l.attrs = append(l.attrs, slog.Bool("aborted", true))
			}
			logger.LogAttrs(r.Context(), level(r, reply.Code), "request", append(l.attrs,
				slog.Int("status", reply.Code),
				slog.Int64("bytes", reply.Written),
				slog.Float64("ms", float64(took.Microseconds())/1000),
			)...)
		}()
		reply.CaptureMetrics(w, func(w http.ResponseWriter) { next.ServeHTTP(w, r) })
		finished = true
	})
}

// loggable shortens a client's text, and hides any token in it, such as one given in place of a
// token id.
func loggable(text string) string {
	if strings.Contains(text, "bothy_") {
		text = token.ReplaceAllString(text, "bothy_…")
	}
	return text[:min(len(text), maxPathBytes)]
}

func level(r *http.Request, status int) slog.Level {
	switch path := r.URL.Path; {
	case status >= http.StatusInternalServerError && path != "/readyz":
		return slog.LevelError
	case path == "/healthz", path == "/readyz", path == "/metrics":
		return slog.LevelDebug
	default:
		return slog.LevelInfo
	}
}
