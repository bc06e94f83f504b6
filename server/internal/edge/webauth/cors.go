package webauth

import (
	"net/http"

	"github.com/rs/cors"

	"bothy.example/bothy/server/internal/httpx/requestlog"
)

// CORS lets pages of the given origins call next with a token. It never lets them use the cookie.
func CORS(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders: []string{
			"Authorization", "Content-Type", "Idempotency-Key", "If-None-Match", "Last-Event-ID", "Range",
			"Mcp-Method", "Mcp-Name", "Mcp-Protocol-Version", "Mcp-Session-Id",
		},
		ExposedHeaders: []string{"Bothy-Version", "Bothy-Forwarded", "Content-Disposition", "ETag", "Retry-After", "WWW-Authenticate", requestlog.Header},
		MaxAge:         600,
	}).Handler(next)
}
