// Package signed issues links to the objects of any store, and serves them.
package signed

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"bothy.example/bothy/internal/blob"
)

// Prefix starts the path of every link. Their queries are secrets: keep them out of logs.
const Prefix = "/blobs/"

// Links is a blob.Linker, and the http.Handler for the paths below Prefix.
type Links struct {
	store    blob.Store
	secret   []byte
	lifetime time.Duration
	log      *slog.Logger
}

// New returns links that last for lifetime. A transfer that began in time may run
// longer. Replicas that share the secret, 32 random bytes, honour each other's links.
func New(store blob.Store, secret []byte, lifetime time.Duration, log *slog.Logger) *Links {
	return &Links{store: store, secret: secret, lifetime: lifetime, log: log}
}

// UploadLink implements blob.Linker.
func (l *Links) UploadLink(_ context.Context, key string, want blob.Digest) (blob.Link, error) {
	return l.link(http.MethodPut, key, url.Values{"sha256": {want.SHA256}, "size": {strconv.FormatInt(want.Size, 10)}})
}

// DownloadLink implements blob.Linker.
func (l *Links) DownloadLink(_ context.Context, key, filename string) (blob.Link, error) {
	terms := url.Values{}
	if filename != "" {
		terms.Set("filename", filename)
	}
	return l.link(http.MethodGet, key, terms)
}

func (l *Links) link(method, key string, terms url.Values) (blob.Link, error) {
	if err := blob.CheckKey(key); err != nil {
		return blob.Link{}, err
	}
	expires := time.Now().Add(l.lifetime)
	terms.Set("expires", strconv.FormatInt(expires.UnixMilli(), 10))
	terms.Set("signature", l.sign(method, key, terms))
	return blob.Link{URL: Prefix + key + "?" + terms.Encode(), ExpiresAt: expires}, nil
}

func (l *Links) sign(method, key string, terms url.Values) string {
	mac := hmac.New(sha256.New, l.secret)
	fmt.Fprintf(mac, "bothy link 1 %q", []string{
		method, key, terms.Get("expires"), terms.Get("sha256"), terms.Get("size"), terms.Get("filename"),
	})
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
