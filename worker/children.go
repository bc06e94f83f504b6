package worker

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// children is the pool of parser processes, which are reused from one document to the next.
type children struct {
	config  Config
	running prometheus.Gauge

	mu sync.Mutex
	// idle is a stack, so that under a light load one child is reused and the rest time out.
	idle []*process
}

// newChildren returns a pool whose size is a gauge of its own.
func newChildren(config Config, gauge prometheus.GaugeOpts) (*children, error) {
	c := &children{config: config.withDefaults(), running: prometheus.NewGauge(gauge)}
	if config.Metrics == nil {
		return c, nil
	}
	return c, config.Metrics.Register(c.running)
}

func (c *children) take(ctx context.Context) (*process, error) {
	for warm := c.pop(); warm != nil; warm = c.pop() {
		if warm.alive() {
			return warm, nil
		}
		c.stop(warm)
	}
	started, err := startProcess(ctx, c.config)
	if err != nil {
		return nil, fmt.Errorf("start a parser: %w", err)
	}
	c.running.Inc()
	return started, nil
}

func (c *children) pop() *process {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) == 0 {
		return nil
	}
	last := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	return last
}

func (c *children) release(used *process) {
	if !used.alive() || used.clear() != nil {
		c.stop(used)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	used.idleSince = time.Now()
	c.idle = append(c.idle, used)
}

// reap stops idle processes, and all of them once ctx ends.
func (c *children) reap(ctx context.Context) error {
	for tick(ctx, time.Second) {
		c.stopIdleSince(time.Now().Add(-c.config.IdleTime))
	}
	c.stopIdleSince(time.Now())
	return nil
}

func (c *children) stopIdleSince(cutoff time.Time) {
	c.mu.Lock()
	count := 0
	for count < len(c.idle) && !c.idle[count].idleSince.After(cutoff) {
		count++
	}
	expired := slices.Clone(c.idle[:count])
	c.idle = slices.Delete(c.idle, 0, count)
	c.mu.Unlock()
	for _, old := range expired {
		c.stop(old)
	}
}

func (c *children) stop(child *process) {
	child.close()
	c.running.Dec()
}
