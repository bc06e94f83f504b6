package remotemcp

import (
	"net/http"
	"strings"

	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/httpx/inprocess"
	"bothy.example/bothy/server/internal/httpx/requestlog"
)

// ownRoutes carries the calls that the tools make for one request.
type ownRoutes struct {
	Config
	outer *http.Request
	// address is this server's, as the caller knows it, so that the links in replies work for the caller.
	address string
}

func (o *ownRoutes) RoundTrip(request *http.Request) (*http.Response, error) {
	if !strings.EqualFold(request.URL.Scheme+"://"+request.URL.Host, o.address) {
		return o.Outside.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.RemoteAddr = o.outer.RemoteAddr
	request.Header.Set("X-Forwarded-Proto", request.URL.Scheme)
	request.Header.Set(requestlog.Header, o.outer.Header.Get(requestlog.Header))
	reply, err := inprocess.Transport{Handler: o.Routes}.RoundTrip(request)
	if err == nil {
		// The client lasts for one request, so locating another cell would cost more than it saves.
		reply.Header.Del(proxy.ForwardedHeader)
	}
	return reply, err
}
