package commit

import (
	"context"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/journal"
)

const (
	maxWaiting = 2048
	// maxWaitingPerActor leaves room for everyone else beside a runaway agent.
	maxWaitingPerActor = 512
	maxWaitingBytes    = 512 << 20

	maxBatchJobs  = 256
	maxBatchBytes = 32 << 20

	serverIdleTime = 100 * time.Millisecond
)

// job is one operation on its way through the queue.
type job struct {
	// grant is zero for the service's own upkeep.
	grant  access.Grant
	resend journal.Resend
	// bytes is the memory that the job holds while it waits.
	bytes int
	// decide works out what the job does, without changing the batch. After a lost swap it runs again.
	decide func(context.Context, *acceptor) (verdict, error)
	// alone, if set, runs in place of decide, between two batches, and makes its own swap.
	alone func() error

	ctx     context.Context
	done    chan struct{}
	outcome outcome
	err     error
}

func (j *job) hasCaller() bool { return j.grant.Repo.ID != "" }

// outcome is what a job gets back once its batch has landed.
type outcome struct {
	result models.WriteResult
	// state is the repository's state just after the job.
	state repo.State
}

// queue holds a repository's waiting jobs in order of arrival. The service's mutex guards it.
type queue struct {
	waiting  []*job
	perActor map[access.Actor]int
	bytes    int
}

// run queues a job and waits for its outcome.
func (s *Service) run(ctx context.Context, r *repo.Repository, j *job) (outcome, error) {
	j.ctx = ctx
	j.done = make(chan struct{})
	if err := s.enqueue(r, j); err != nil {
		return outcome{}, err
	}
	<-j.done
	return j.outcome, j.err
}

func (s *Service) enqueue(r *repo.Repository, j *job) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	q, served := s.queues[r]
	if !served {
		q = &queue{perActor: map[access.Actor]int{}}
	}
	full := len(q.waiting) >= maxWaiting || q.perActor[j.grant.Actor] >= maxWaitingPerActor || q.bytes+j.bytes > maxWaitingBytes
	if full && j.hasCaller() {
		overloaded := problem.New(problem.Overloaded, "too many writes are waiting on this repository").WithHint("Nothing was changed. Try again shortly.")
		overloaded.RetryAfter = time.Second
		return overloaded
	}
	q.insert(len(q.waiting), j)
	if !served {
		s.queues[r] = q
		select {
		case s.idleServers <- r:
		default:
			go s.serveQueues(r)
		}
	}
	return nil
}

// serveQueues serves one queue, and then any that needs it soon. A batch needs a deep stack, which is slow to grow again.
func (s *Service) serveQueues(r *repo.Repository) {
	for {
		s.serve(r)
		select {
		case r = <-s.idleServers:
		case <-time.After(serverIdleTime):
			return
		}
	}
}

// serve commits batches until the repository's queue is empty.
func (s *Service) serve(r *repo.Repository) {
	var postponed []*job
	for {
		jobs := s.nextBatch(r, postponed)
		if len(jobs) == 0 {
			return
		}
		served := s.commit(r, jobs)
		for _, j := range jobs[:served] {
			close(j.done)
		}
		postponed = jobs[served:]
	}
}

// nextBatch takes jobs from the queue, starting with those that did not fit in the last batch.
// It removes a queue that is empty, so that the next job finds it another goroutine.
func (s *Service) nextBatch(r *repo.Repository, postponed []*job) []*job {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.queues[r]
	q.insert(0, postponed...)
	if len(q.waiting) == 0 {
		delete(s.queues, r)
	}
	return q.take(maxBatchJobs)
}

func (q *queue) insert(at int, jobs ...*job) {
	q.waiting = slices.Insert(q.waiting, at, jobs...)
	for _, j := range jobs {
		q.bytes += j.bytes
		q.perActor[j.grant.Actor]++
	}
}

func (q *queue) take(limit int) []*job {
	taken := slices.Clone(q.waiting[:min(len(q.waiting), limit)])
	q.waiting = slices.Delete(q.waiting, 0, len(taken))
	for _, j := range taken {
		q.bytes -= j.bytes
		q.perActor[j.grant.Actor]--
		if q.perActor[j.grant.Actor] == 0 {
			delete(q.perActor, j.grant.Actor)
		}
	}
	return taken
}
