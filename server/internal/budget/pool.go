package budget

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/server/internal/problem"
)

// shares is how much of a pool may be taken: in all, by one project, and by one token.
type shares struct{ all, project, token int64 }

// pool hands out one part of the budget. What is freed goes to the project that would then hold the least.
type pool struct {
	what     string
	shares   shares
	patience time.Duration

	mu                 sync.Mutex
	taken              int64
	byProject, byToken map[string]int64
	claims             map[*claim]bool
	waiting            []*claim
}

// claim is one request's amount of a pool. granted is closed once a claim that had to wait has it.
type claim struct {
	request *Request
	amount  int64
	granted chan struct{}
}

func newPool(what string, limits shares, patience time.Duration) *pool {
	return &pool{what: what, shares: limits, patience: patience, byProject: map[string]int64{}, byToken: map[string]int64{}, claims: map[*claim]bool{}}
}

// obstacle names the share that a claim does not fit in.
type obstacle string

const (
	none         obstacle = ""
	tokenShare   obstacle = "this token is using its whole share of the server's "
	projectShare obstacle = "this project is using its whole share of the server's "
	wholePool    obstacle = "the server has no room for more "
)

func (p *pool) obstacleTo(c *claim) obstacle {
	// A token that holds nothing may take more than its share, or a large request could never run.
	switch token := p.byToken[c.request.token]; {
	case token > 0 && token+c.amount > p.shares.token:
		return tokenShare
	case p.byProject[c.request.project]+c.amount > p.shares.project:
		return projectShare
	case p.taken+c.amount > p.shares.all:
		return wholePool
	}
	return none
}

// take waits for an amount, for as long as the pool's patience.
func (p *pool) take(ctx context.Context, r *Request, amount int64) (*claim, error) {
	c := &claim{request: r, amount: amount}
	if p.takeOrQueue(c) {
		return c, nil
	}
	timeout, checks := time.NewTimer(p.patience), time.NewTicker(time.Second)
	defer timeout.Stop()
	defer checks.Stop()
	for {
		select {
		case <-c.granted:
			return c, nil
		case <-checks.C:
			p.cutOffStalled(c)
		case <-ctx.Done():
			p.release(c)
			return nil, ctx.Err()
		case <-timeout.C:
			refusal := p.refusal(c)
			p.release(c)
			return nil, refusal
		}
	}
}

func (p *pool) takeOrQueue(c *claim) (taken bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiting) == 0 && p.obstacleTo(c) == none {
		p.count(c, 1)
		return true
	}
	c.granted = make(chan struct{})
	p.waiting = append(p.waiting, c)
	p.grantWaiting()
	return p.claims[c]
}

// takeNow never waits. If the amount does not fit, it is taken only with force.
func (p *pool) takeNow(r *Request, amount int64, force bool) (*claim, error) {
	c := &claim{request: r, amount: amount}
	p.mu.Lock()
	fits := p.obstacleTo(c) == none
	if fits || force {
		p.count(c, 1)
	}
	p.mu.Unlock()
	if !fits {
		p.cutOffStalled(c)
	}
	if !fits && !force {
		return nil, p.refusal(c)
	}
	return c, nil
}

// release gives a claim back, or withdraws it. It may be repeated, and does nothing for nil.
func (p *pool) release(c *claim) {
	if c == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.claims[c] {
		p.count(c, -1)
	} else {
		p.waiting = slices.DeleteFunc(p.waiting, func(other *claim) bool { return other == c })
	}
	p.grantWaiting()
}

func (p *pool) count(c *claim, sign int64) {
	add := func(totals map[string]int64, key string) {
		totals[key] += sign * c.amount
		if totals[key] == 0 {
			delete(totals, key)
		}
	}
	p.taken += sign * c.amount
	add(p.byProject, c.request.project)
	add(p.byToken, c.request.token)
	if sign > 0 {
		p.claims[c] = true
	} else {
		delete(p.claims, c)
	}
}

// grantWaiting stops at a claim that lacks only room in the pool, so that projects which hold more cannot starve it.
func (p *pool) grantWaiting() {
	for len(p.waiting) > 0 {
		next := p.nextInLine()
		if next < 0 || p.obstacleTo(p.waiting[next]) != none {
			return
		}
		p.count(p.waiting[next], 1)
		close(p.waiting[next].granted)
		p.waiting = slices.Delete(p.waiting, next, next+1)
	}
}

// nextInLine returns the place of the waiting claim with the best right, or -1. Each token's claims keep their order.
func (p *pool) nextInLine() int {
	best, seen := -1, map[string]bool{}
	for i, c := range p.waiting {
		if seen[c.request.token] {
			continue
		}
		seen[c.request.token] = true
		if blocked := p.obstacleTo(c); (blocked == none || blocked == wholePool) && (best < 0 || p.hasBetterRight(c, p.waiting[best])) {
			best = i
		}
	}
	return best
}

func (p *pool) hasBetterRight(a, b *claim) bool {
	return cmp.Or(
		cmp.Compare(p.byProject[a.request.project]+a.amount, p.byProject[b.request.project]+b.amount),
		cmp.Compare(p.byToken[a.request.token], p.byToken[b.request.token]),
	) < 0
}

// cutOffStalled ends the requests that are in a claim's way and whose clients have stopped reading.
func (p *pool) cutOffStalled(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	blocked := p.obstacleTo(c)
	for held := range p.claims {
		holder := held.request
		if blocked == wholePool || blocked == projectShare && holder.project == c.request.project || blocked == tokenShare && holder.token == c.request.token {
			holder.cutOffIfStalled()
		}
	}
}

func (p *pool) refusal(c *claim) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return problem.New(problem.Overloaded, "%s%s", cmp.Or(p.obstacleTo(c), wholePool), p.what).
		WithHint("Nothing was changed. Try again shortly, with fewer requests at once.")
}
