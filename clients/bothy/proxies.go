package bothy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
)

const (
	addressHint   = "Check that the address, or BOTHY_URL, is that of the Bothy server, and that any proxy passes its paths on unchanged."
	bodyLimitHint = "Raise the limit on a request's size in the proxy in front of the server (client_max_body_size in nginx), or send less at once."
	cutOffHint    = "Try again. If only large requests fail, raise the limit on their size in the proxy in front of the server."
	linkHint      = "Try again. If it keeps happening, check the store of large files, and that any proxy passes its links on unchanged."
	// probeWait is how long a proxy gets to refuse a request by its headers.
	probeWait = time.Second
)

var (
	errNotBothy = errors.New("what answers there is not Bothy's API")
	errCutOff   = errors.New("the connection was closed before the whole request was sent")
)

// foreignReply explains a reply that Bothy did not write, such as a proxy's error page. The page's own text is not to be trusted, and is left out.
func foreignReply(reply *http.Response, host string) error {
	status := reply.StatusCode
	answer := statusLine(status)
	problem := &Problem{models.Problem{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf("a proxy at %s answered %s", host, answer)}}
	failure := &UnreachableError{Host: host, Err: fmt.Errorf("%w: it answered %s", errNotBothy, answer), Hint: addressHint}
	switch {
	case status == http.StatusTooManyRequests:
		problem.Code, problem.Hint = CodeOverloaded, "Try again shortly, or raise the proxy's rate limit."
		return problem
	case status == http.StatusRequestEntityTooLarge:
		problem.Detail = fmt.Sprintf("a proxy at %s refused the request as too large (413)", host)
		problem.Code, problem.Hint = CodeTooLarge, bodyLimitHint
		return problem
	case status < http.StatusBadRequest:
		// A query may hold the secrets of a sign-in.
		target, _, _ := strings.Cut(reply.Header.Get("Location"), "?")
		failure.Err = fmt.Errorf("%w: it redirects to %.200q", errNotBothy, target)
		failure.Hint = "If that is the server's address, use it. If it is a sign-in page, have the proxy let /api/, /git/ and /blobs/ through, since Bothy checks tokens itself."
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		failure.Hint = "A proxy or firewall refused the request, so another token will not help. Have it let this client through, with its Authorization header."
	case status == http.StatusProxyAuthRequired:
		failure.Hint = "Put the proxy's user name and password in HTTPS_PROXY or HTTP_PROXY, or name the server in NO_PROXY."
	case status == http.StatusLengthRequired:
		failure.Hint = "Have the proxy accept requests that are sent in chunks."
	case status == http.StatusRequestURITooLong, status == http.StatusRequestHeaderFieldsTooLarge:
		failure.Hint = "Raise the proxy's limit on a request's headers (large_client_header_buffers in nginx), or name fewer paths."
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		failure.Err = fmt.Errorf("a proxy stopped waiting, and answered %s", answer)
		failure.Hint = "Try again. If it keeps happening, check the server, and raise the proxy's timeouts (proxy_read_timeout in nginx)."
	case status >= http.StatusInternalServerError:
		failure.Err = fmt.Errorf("a proxy answered %s in place of the server", answer)
		failure.Hint = "Try again. If it keeps happening, check that bothyd is running, and that the proxy can reach it."
	}
	return failure
}

func statusLine(status int) string {
	return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
}

// checkTunnel explains the refusal of the proxy in HTTPS_PROXY, which the transport would report by its status text alone.
func checkTunnel(_ context.Context, proxy *url.URL, request *http.Request, reply *http.Response) error {
	status := reply.StatusCode
	if status == http.StatusOK {
		return nil
	}
	failure := &UnreachableError{
		Host: request.Host, Err: fmt.Errorf("the proxy %s answered %s when it was asked to connect", proxy.Host, statusLine(status)),
		Hint: "Have that proxy allow this host, or name the host in NO_PROXY.",
	}
	if status == http.StatusProxyAuthRequired {
		failure.Hint = "Put the proxy's user name and password in HTTPS_PROXY, or name the host in NO_PROXY."
	}
	return failure
}

// isTooLarge asks whether a request that broke off was refused for its size. A proxy that says so and closes the connection
// at once, with the body unread, often has its answer destroyed by the reset. So this sends only the headers again, with a body that never comes.
func (c *Client) isTooLarge(ctx context.Context, request *http.Request, size int64) (reply *http.Response, refused bool) {
	ctx, cancel := context.WithTimeout(ctx, probeWait)
	defer cancel()
	body, _ := io.Pipe()
	context.AfterFunc(ctx, func() { body.Close() })
	probe := request.Clone(ctx)
	probe.Body, probe.GetBody, probe.ContentLength = body, nil, size
	reply, err := c.transport.RoundTrip(probe)
	if err != nil {
		return nil, false
	}
	defer reply.Body.Close()
	// The context ends here, so the reply keeps what it says.
	said, _ := io.ReadAll(io.LimitReader(reply.Body, smallBody))
	kept := *reply
	kept.Body, kept.Request = io.NopCloser(bytes.NewReader(said)), request
	return &kept, reply.StatusCode == http.StatusRequestEntityTooLarge
}
