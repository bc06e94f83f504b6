// Package keepalive keeps a slow reply from falling silent, because load balancers close a connection that is idle.
//
// The first keepalive sends the status, so only a route that can report a failure in its body may use one. An
// interim 1xx reply is no way around that: nginx and Python's http.client take it for the final reply.
package keepalive

import (
	"cmp"
	"sync"
	"time"
)

// Default is the longest silence, and is also the interval of Git's own keepalives.
const Default = 5 * time.Second

// Start calls send from another goroutine after each interval, of which zero means Default. Once stop has
// returned, send is not running and will not be called again. Stop may be called more than once.
func Start(interval time.Duration, send func()) (stop func()) {
	stopped := make(chan struct{})
	var sender sync.WaitGroup
	sender.Go(func() {
		ticker := time.NewTicker(cmp.Or(interval, Default))
		defer ticker.Stop()
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				send()
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopped)
		sender.Wait()
	})
}
