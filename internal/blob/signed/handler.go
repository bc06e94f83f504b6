package signed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"bothy.example/bothy/internal/blob"
)

// ServeHTTP uploads or downloads the object that a link names.
func (l *Links) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")

	key := strings.TrimPrefix(r.URL.Path, Prefix)
	query := r.URL.Query()
	expires, _ := strconv.ParseInt(query.Get("expires"), 10, 64)
	switch {
	case !l.isSigned(r):
		refuse(w, http.StatusForbidden, "forbidden", "This link was not issued for this request.", "Use the link unchanged, with the method it was issued for.")
	case time.Now().UnixMilli() > expires:
		refuse(w, http.StatusForbidden, "forbidden", "This link has expired.", "Ask for a new link.")
	case r.Method == http.MethodPut:
		l.upload(w, r, key, query)
	default:
		l.download(w, r, key, query)
	}
}

func (l *Links) upload(w http.ResponseWriter, r *http.Request, key string, query url.Values) {
	size, _ := strconv.ParseInt(query.Get("size"), 10, 64)
	body := &clientBody{Reader: r.Body}
	err := blob.ErrMismatch
	if r.ContentLength < 0 || r.ContentLength == size {
		err = l.store.Put(r.Context(), key, body, blob.Digest{SHA256: query.Get("sha256"), Size: size})
	}
	switch {
	case err == nil:
	case errors.Is(err, blob.ErrMismatch) || body.broken.Load():
		refuse(w, http.StatusBadRequest, "invalid_request",
			fmt.Sprintf("This link takes exactly %d bytes with SHA-256 %s. Nothing was stored.", size, query.Get("sha256")),
			"Send the whole file again. If it has changed, ask for a new link.")
	default:
		l.fail(w, r, key, err)
	}
}

// clientBody records whether reading the request failed, so that the client's failures can be told
// from the store's.
type clientBody struct {
	io.Reader
	broken atomic.Bool
}

func (b *clientBody) Read(buffer []byte) (int, error) {
	n, err := b.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		b.broken.Store(true)
	}
	return n, err
}

func (l *Links) download(w http.ResponseWriter, r *http.Request, key string, query url.Values) {
	content, info, err := l.store.Open(r.Context(), key, 0)
	if errors.Is(err, blob.ErrNotFound) {
		refuse(w, http.StatusNotFound, "not_found", "Nothing is stored at this link.", "Ask for a new link.")
		return
	} else if err != nil {
		l.fail(w, r, key, err)
		return
	}
	defer content.Close()
	if strings.Contains(r.Header.Get("Range"), ",") {
		r.Header.Del("Range") // Each range could cost a request to the store.
	}
	w.Header().Set("Content-Type", blob.ContentType)
	w.Header().Set("Content-Disposition", blob.Attachment(query.Get("filename")))
	if version := query.Get("version"); version != "" {
		w.Header().Set("Bothy-Version", version)
	}
	w.Header().Set("Cache-Control", "private")
	http.ServeContent(w, r, "", info.Modified, content)
}

func (l *Links) fail(w http.ResponseWriter, r *http.Request, key string, err error) {
	if r.Context().Err() == nil {
		l.log.ErrorContext(r.Context(), "the object store failed", "key", key, "error", err)
	}
	detail := "The object store is not available."
	if errors.Is(err, syscall.ENOSPC) {
		detail = "The server's disk is full."
	}
	w.Header().Set("Retry-After", "2")
	refuse(w, http.StatusServiceUnavailable, "unavailable", detail, "Try again shortly.")
}

// refuse writes an RFC 9457 problem, as the API does.
func refuse(w http.ResponseWriter, status int, code, detail, hint string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{
		"title": http.StatusText(status), "status": status, "code": code, "detail": detail, "hint": hint,
	})
}
