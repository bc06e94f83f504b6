// Package httpx groups the HTTP middleware that the control plane and the Git service share. It
// has no code of its own.
//
//   - rest validates requests against the spec, and writes errors as replies.
//   - requestlog gives each request an id and a log line.
//   - ratelimit limits the requests of each token.
//   - intake limits the total memory of large request bodies.
//   - stall drops clients that stop sending or reading.
//   - keepalive keeps slow replies from falling silent.
//   - inprocess lets the server call its own routes.
//   - loopback tells the addresses on which plain HTTP is safe.
package httpx
