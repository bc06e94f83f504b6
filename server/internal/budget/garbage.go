package budget

import (
	"runtime/debug"
	"sync"
)

// thriftyGCPercent is how much garbage may build up, as a share of the memory in use. Go's default is 100.
const thriftyGCPercent = 20

// thrift counts the requests for which garbage is collected early.
type thrift struct {
	mu       sync.Mutex
	requests int
	usual    int
}

// CollectEarly has garbage collected early, until done is called. It is for a request that holds
// much text, which costs the collector little, and would otherwise count twice in the process's memory.
func (b *Budget) CollectEarly() (done func()) {
	t := &b.thrift
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.requests == 0 {
		t.usual = debug.SetGCPercent(thriftyGCPercent)
	}
	t.requests++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.requests--
		if t.requests == 0 {
			debug.SetGCPercent(t.usual)
		}
	}
}
