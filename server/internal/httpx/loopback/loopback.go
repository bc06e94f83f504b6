// Package loopback tells the addresses on which plain HTTP is safe.
package loopback

import (
	"net"
	"net/url"
)

// Is reports whether a URL leads to the machine that uses it.
func Is(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}
