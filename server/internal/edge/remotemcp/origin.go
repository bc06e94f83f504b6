package remotemcp

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/httpx/loopback"
	"bothy.example/bothy/server/internal/problem"
)

// checkOrigin refuses the pages of origins that the operator has not named. An origin that merely matches the
// Host header proves nothing, since that is how a page looks after DNS rebinding. Host itself is not checked,
// so any reverse proxy works: a browser sends Origin with every POST.
func (h handler) checkOrigin(r *http.Request) error {
	origin := r.Header.Get("Origin")
	isNamed := slices.ContainsFunc(h.CORSOrigins, func(allowed string) bool { return allowed == "*" || strings.EqualFold(allowed, origin) })
	if origin == "" || isNamed || strings.EqualFold(origin, h.PublicURL) || isOwnLoopback(origin, r.Host) {
		return nil
	}
	return problem.New(problem.Forbidden, "a page of the origin %.100q may not use these tools", origin).
		WithHint("Have the operator allow it with --cors-origin.")
}

func isOwnLoopback(origin, host string) bool {
	address, err := url.Parse(origin)
	return err == nil && address.Host == host && loopback.Is(address)
}
