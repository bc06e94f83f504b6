package repo

import (
	"context"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

const (
	maxWaiting = 2048
	// maxWaitingPerActor leaves room for everyone else beside a runaway agent.
	maxWaitingPerActor = 512
	maxWaitingBytes    = 512 << 20

	maxBatchJobs  = 256
	maxBatchBytes = 32 << 20
)

// job is one write on its way through acceptance.
type job struct {
	// grant is zero for the service's own upkeep.
	grant  access.Grant
	resend journal.Resend
	// bytes is the memory that the job holds while it waits.
	bytes int
	// apply plans the write and has the batch accept it. After a lost swap it runs again.
	apply func(context.Context, *batch, *job) (models.WriteResult, error)
	// held has the LFS objects known to be stored, and until when the collector must leave them.
	held map[lfs.Pointer]time.Time
	// converted is set once content that came inline has been moved to LFS.
	converted bool

	ctx    context.Context
	done   chan struct{}
	result models.WriteResult
	err    error
}

func nothing(context.Context, *batch, *job) (models.WriteResult, error) {
	return models.WriteResult{}, nil
}

// queue serves a repository's writes in order of arrival, in batches. A goroutine
// works on it for as long as it has any.
type queue struct {
	mu       sync.Mutex
	waiting  []*job
	perActor map[access.Actor]int
	bytes    int
	working  bool
}

// write runs a job and waits for its verdict, even if ctx ends: by then it may be in a swap.
func (r *repository) write(ctx context.Context, j *job) (models.WriteResult, error) {
	j.ctx, j.done = ctx, make(chan struct{})
	start, err := r.queue.add(j)
	if err != nil {
		return models.WriteResult{}, err
	}
	if start {
		go r.drain()
	}
	<-j.done
	return j.result, j.err
}

func (r *repository) drain() {
	for jobs := r.queue.take(); len(jobs) > 0; jobs = r.queue.take() {
		postponed := r.commit(jobs)
		for _, j := range jobs[:len(jobs)-len(postponed)] {
			close(j.done)
		}
		r.queue.putBack(postponed)
	}
}

func (q *queue) add(j *job) (start bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	full := len(q.waiting) >= maxWaiting || q.perActor[j.grant.Actor] >= maxWaitingPerActor || q.bytes+j.bytes > maxWaitingBytes
	if full && j.grant.Repo.ID != "" {
		overloaded := problem.New(problem.Overloaded, "too many writes are waiting on this repository").WithHint("Nothing was changed. Try again shortly.")
		overloaded.RetryAfter = time.Second
		return false, overloaded
	}
	q.waiting = append(q.waiting, j)
	q.count(j, 1)
	start, q.working = !q.working, true
	return start, nil
}

func (q *queue) take() []*job {
	q.mu.Lock()
	defer q.mu.Unlock()
	count := min(len(q.waiting), maxBatchJobs)
	taken := slices.Clone(q.waiting[:count])
	q.waiting = slices.Delete(q.waiting, 0, count)
	for _, j := range taken {
		q.count(j, -1)
	}
	q.working = count > 0
	return taken
}

func (q *queue) putBack(jobs []*job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.Insert(q.waiting, 0, jobs...)
	for _, j := range jobs {
		q.count(j, 1)
	}
}

func (q *queue) count(j *job, sign int) {
	if q.perActor == nil {
		q.perActor = map[access.Actor]int{}
	}
	q.bytes += sign * j.bytes
	if q.perActor[j.grant.Actor] += sign; q.perActor[j.grant.Actor] == 0 {
		delete(q.perActor, j.grant.Actor)
	}
}
