package rest

import (
	"net/http"

	"bothy.example/bothy/server/internal/problem"
)

// maxHeaders bounds the memory of a request that waits. Thousands of tiny headers take many times their size once they are parsed.
const maxHeaders = 200

// LimitHeaders refuses a request with too many header lines.
func LimitHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lines := 0
		for _, values := range r.Header {
			lines += len(values)
		}
		if lines > maxHeaders {
			w.Header().Set("Connection", "close")
			write(w, r, http.StatusRequestHeaderFieldsTooLarge, problem.New(problem.TooLarge, "the request has more than %d header lines", maxHeaders).WithHint("Send fewer."))
			return
		}
		next.ServeHTTP(w, r)
	})
}
