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
	"strings"
	"time"

	"bothy.example/bothy/internal/blob"
)

// Prefix starts the path of every link. A link's query is a secret, so keep it out of logs.
const Prefix = "/blobs/"

// Links is a blob.Linker, and the http.Handler for the paths below Prefix.
type Links struct {
	store    blob.Store
	secret   []byte
	lifetime time.Duration
	log      *slog.Logger
	holder   string
}

// New returns a linker whose links are valid for lifetime. A transfer that began in time may run
// longer. Replicas that share the secret, which is 32 random bytes, accept each other's links.
func New(store blob.Store, secret []byte, lifetime time.Duration, log *slog.Logger) *Links {
	return &Links{store: store, secret: secret, lifetime: lifetime, log: log}
}

// For returns a linker whose links also say who holds them, in any form that the caller likes.
func (l *Links) For(holder string) *Links {
	held := *l
	held.holder = holder
	return &held
}

// Holder returns who holds the link that a request uses, or "" if its signature is not valid.
func (l *Links) Holder(r *http.Request) string {
	if !l.isSigned(r) {
		return ""
	}
	return r.URL.Query().Get("holder")
}

func (l *Links) isSigned(r *http.Request) bool {
	method, query := r.Method, r.URL.Query()
	if method == http.MethodHead {
		method = http.MethodGet
	}
	return hmac.Equal([]byte(query.Get("signature")), []byte(l.sign(method, strings.TrimPrefix(r.URL.Path, Prefix), query)))
}

// UploadLink implements blob.Linker.
func (l *Links) UploadLink(_ context.Context, key string, want blob.Digest) (blob.Link, error) {
	return l.link(http.MethodPut, key, url.Values{"sha256": {want.SHA256}, "size": {strconv.FormatInt(want.Size, 10)}})
}

// DownloadLink implements blob.Linker.
func (l *Links) DownloadLink(_ context.Context, key, filename string) (blob.Link, error) {
	query := url.Values{}
	if filename != "" {
		query.Set("filename", filename)
	}
	return l.link(http.MethodGet, key, query)
}

// VersionLink implements blob.Relay.
func (l *Links) VersionLink(_ context.Context, key, filename string, version int64) (blob.Link, error) {
	return l.link(http.MethodGet, key, url.Values{"filename": {filename}, "version": {strconv.FormatInt(version, 10)}})
}

func (l *Links) link(method, key string, query url.Values) (blob.Link, error) {
	if err := blob.CheckKey(key); err != nil {
		return blob.Link{}, err
	}
	expires := time.Now().Add(l.lifetime)
	query.Set("expires", strconv.FormatInt(expires.UnixMilli(), 10))
	if l.holder != "" {
		query.Set("holder", l.holder)
	}
	query.Set("signature", l.sign(method, key, query))
	return blob.Link{URL: Prefix + key + "?" + query.Encode(), ExpiresAt: expires}, nil
}

func (l *Links) sign(method, key string, query url.Values) string {
	mac := hmac.New(sha256.New, l.secret)
	fmt.Fprintf(mac, "bothy link 1 %q", []string{
		method, key, query.Get("expires"), query.Get("sha256"), query.Get("size"), query.Get("filename"), query.Get("holder"), query.Get("version"),
	})
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
