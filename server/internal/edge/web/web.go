// Package web serves the web UI: static files, which use the public API alone.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"bothy.example/bothy/gen/spec"
	"bothy.example/bothy/server/internal/edge/webauth"
)

//go:embed static/*.* static/css static/lib static/pages static/parts static/views static/vendor/*.js static/vendor/hashes/*.js static/vendor/LICENSES.txt
var static embed.FS

// policy is the Content-Security-Policy. It stops injected markup from running as script. It allows
// images from any host because a large file redirects to the blob store, but the pages themselves
// link only to images on this server.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data: http: https:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the UI at / and the spec, for its API reference, at /openapi.json.
func Handler() http.Handler {
	specJSON := sync.OnceValues(func() ([]byte, error) {
		document, err := openapi3.NewLoader().LoadFromData([]byte(spec.YAML()))
		if err != nil {
			return nil, err
		}
		return document.MarshalJSON()
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" || r.URL.Path == webauth.OIDCPage || r.URL.Path == webauth.ConsentPage {
			name = "index.html"
		}
		content, err := fs.ReadFile(static, "static/"+name)
		if name == "openapi.json" {
			content, err = specJSON()
		}
		switch {
		case err != nil:
			http.NotFound(w, r)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "the API is under /api/v1", http.StatusMethodNotAllowed)
		default:
			serve(w, r, name, content)
		}
	})
}

func serve(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	// An application that opened the consent page in a window of its own must be able to hear back from that window.
	if r.URL.Path != webauth.ConsentPage {
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
	}
	// Browsers revalidate on every load, so an upgrade never mixes old modules with new ones.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	if path.Ext(name) == ".js" {
		// The operating system's MIME table may give another type, and browsers would then refuse
		// the module.
		header.Set("Content-Type", "text/javascript; charset=utf-8")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
