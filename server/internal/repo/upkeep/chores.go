package upkeep

import (
	"context"
	"log/slog"
	"sync"
)

// maxChores bounds the background work, most of which is a Git subprocess.
const maxChores = 4

// chores owns the service's background goroutines, and runs each kind of work at most
// once at a time on a repository.
type chores struct {
	log    *slog.Logger
	ctx    context.Context
	cancel context.CancelFunc
	slots  chan struct{}
	group  sync.WaitGroup

	mu sync.Mutex
	// again has an entry for each running chore, by repository and kind. It is true if
	// the chore has been asked for again since it began, and so must run once more.
	again map[[2]string]bool
}

func newChores(log *slog.Logger) *chores {
	ctx, cancel := context.WithCancel(context.Background())
	return &chores{log: log, ctx: ctx, cancel: cancel, slots: make(chan struct{}, maxChores), again: map[[2]string]bool{}}
}

func (c *chores) start(repoID, kind string, work func(context.Context) error) {
	key := [2]string{repoID, kind}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, underWay := c.again[key]
	c.again[key] = underWay
	if underWay || c.ctx.Err() != nil {
		return
	}
	c.group.Go(func() {
		for repeat := true; repeat; repeat = c.finish(key) {
			c.slots <- struct{}{}
			if err := work(c.ctx); err != nil && c.ctx.Err() == nil {
				c.log.Error(kind+" failed", "repo", repoID, "error", err)
			}
			<-c.slots
		}
	})
}

func (c *chores) finish(key [2]string) (repeat bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	repeat = c.again[key] && c.ctx.Err() == nil
	c.again[key] = false
	if !repeat {
		delete(c.again, key)
	}
	return repeat
}

// stop cancels all work and waits for it to end.
func (c *chores) stop() {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.group.Wait()
}
