package fence

import (
	"os"
	"sync"
	"time"
)

const (
	pulseInterval = Patience / 4
	watchInterval = Patience / 40
)

// pulse shows that a slow holder is alive, by changing a file's modification time.
type pulse struct {
	mu    sync.Mutex
	timer *time.Timer
}

func startPulse(path string) *pulse {
	p := &pulse{}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(pulseInterval, func() {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // At worst the holder is passed over, which is safe.
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.timer != nil {
			p.timer.Reset(pulseInterval)
		}
	})
	return p
}

func (p *pulse) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}

// watch tells when a file has stopped changing. It compares no clocks, since the holder may be on another machine.
type watch struct {
	seen            status
	changed, looked time.Time
}

// isDue keeps a waiter from asking the filesystem at every poll.
func (w *watch) isDue() bool { return time.Since(w.looked) >= watchInterval }

func (w *watch) hasStalled(now status) bool {
	w.looked = time.Now()
	if now != w.seen {
		w.seen, w.changed = now, w.looked
	}
	return w.looked.Sub(w.changed) >= Patience
}
