package stall

import (
	"crypto/tls"
	"net"
	"net/http"
	"slices"
	"sync"
)

const (
	// Headers that have passed smallHeaderBytes may take a megabyte while they are parsed, before anyone can tell whose they are.
	smallHeaderBytes = 4 << 10
	maxUnfinished    = 128
)

// unfinished lists the connections that are in the middle of large headers, the oldest first.
type unfinished struct {
	mu    sync.Mutex
	conns []*conn
}

// add closes the oldest connection if there are too many. An honest client is on the list only for a moment.
func (u *unfinished) add(c *conn) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if slices.Contains(u.conns, c) {
		return
	}
	if len(u.conns) == maxUnfinished {
		_ = u.conns[0].Close()
		u.conns = slices.Delete(u.conns, 0, 1)
	}
	u.conns = append(u.conns, c)
}

func (u *unfinished) remove(c *conn) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.conns = slices.DeleteFunc(u.conns, func(other *conn) bool { return other == c })
}

func (c *conn) Read(p []byte) (int, error) {
	if !c.awaitsHeaders.Load() {
		return c.Conn.Read(p)
	}
	if c.headerBytes.Load() > smallHeaderBytes {
		c.unfinished.add(c)
	}
	n, err := c.Conn.Read(p)
	c.headerBytes.Add(int64(n))
	return n, err
}

// ConnState is for the http.Server of a Listener, which can then limit the connections that have not finished their headers.
func ConnState(changed net.Conn, state http.ConnState) {
	if secured, ok := changed.(*tls.Conn); ok {
		changed = secured.NetConn()
	}
	c := changed.(*conn)
	c.awaitsHeaders.Store(state == http.StateNew || state == http.StateIdle)
	if c.headerBytes.Swap(0) > smallHeaderBytes {
		c.unfinished.remove(c)
	}
}
