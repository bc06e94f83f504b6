package worker

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/internal/ledger"
)

// job is the parsing of one content hash in one repository, however many events name it.
type job struct {
	repo     string
	project  *project
	document ledger.Document
	events   []*heldEvent
	// crashes counts the parsers that died on this job, and outages counts the times that a store
	// failed.
	crashes, outages int
}

type jobKey struct{ repo, sha256 string }

type heldEvent struct {
	id        string
	claimed   time.Time
	remaining int
}

type project struct {
	name    string
	waiting []*job
	// jobs counts the project's unfinished jobs, and running counts those being parsed now.
	jobs, running int
	lastTurn      int64
}

// queue holds claimed events and shares the parsers between projects.
type queue struct {
	size, capacity int
	changed        chan struct{}

	mu       sync.Mutex
	events   map[string]*heldEvent
	jobs     map[jobKey]*job
	projects map[string]*project
	// running has each hash that is being parsed. Its value is the jobs of other repositories that
	// wait for the same hash.
	running map[string][]*job
	// held counts the documents of all events, repeats included.
	held     int
	turns    int64
	finished []string
}

func newQueue(size, capacity int) *queue {
	return &queue{
		size: size, capacity: capacity, changed: make(chan struct{}, 1),
		events: map[string]*heldEvent{}, jobs: map[jobKey]*job{},
		projects: map[string]*project{}, running: map[string][]*job{},
	}
}

// add queues an event's documents, and returns false if the queue is full. A project that has
// nothing queued is still accepted until twice the capacity, so that one project cannot shut out
// the others.
func (q *queue) add(delivery ledger.Delivery) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	owner := q.projects[delivery.Project]
	switch {
	case len(delivery.Documents) == 0:
		q.finished = append(q.finished, delivery.ID)
		return true
	case q.events[delivery.ID] != nil:
		return true
	case q.held >= q.capacity && owner != nil, q.held-q.largestShare() >= q.capacity:
		return false
	case owner == nil:
		owner = &project{name: delivery.Project}
	}

	event := &heldEvent{id: delivery.ID, claimed: time.Now(), remaining: len(delivery.Documents)}
	q.events[event.id] = event
	q.held += event.remaining
	for _, document := range delivery.Documents {
		key := jobKey{delivery.Repo, document.SHA256}
		if q.jobs[key] == nil {
			q.jobs[key] = &job{repo: delivery.Repo, project: owner, document: document}
			q.projects[owner.name] = owner
			owner.waiting = append(owner.waiting, q.jobs[key])
			owner.jobs++
		}
		q.jobs[key].events = append(q.jobs[key].events, event)
	}
	q.signal()
	return true
}

// largestShare returns the job count of the project with the most jobs. That count is left out of
// the doubled limit in add, which one huge event could otherwise use up.
func (q *queue) largestShare() (jobs int) {
	if q.held < q.capacity {
		return 0
	}
	for _, candidate := range q.projects {
		jobs = max(jobs, candidate.jobs)
	}
	return jobs
}

// next waits for a job that may start now. The caller must pass the job to finish or retry.
func (q *queue) next(ctx context.Context) (*job, bool) {
	for ctx.Err() == nil {
		if next := q.start(); next != nil {
			return next, true
		}
		select {
		case <-q.changed:
		case <-ctx.Done():
		}
	}
	return nil, false
}

func (q *queue) start() *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		owner := q.nextProject()
		// One parser beyond size is reserved for a project that has nothing running.
		if owner == nil || len(q.running) > q.size || len(q.running) == q.size && owner.running > 0 {
			return nil
		}
		next := owner.waiting[0]
		owner.waiting[0] = nil
		owner.waiting = owner.waiting[1:]
		hash := next.document.SHA256
		if duplicates, busy := q.running[hash]; busy {
			q.running[hash] = append(duplicates, next)
			continue
		}
		q.running[hash] = nil
		q.turns++
		owner.running++
		owner.lastTurn = q.turns
		return next
	}
}

// nextProject returns the waiting project with the fewest running jobs. Among equals it takes the
// one that has waited longest.
func (q *queue) nextProject() (best *project) {
	for _, p := range q.projects {
		if len(p.waiting) > 0 &&
			(best == nil || p.running < best.running || p.running == best.running && p.lastTurn < best.lastTurn) {
			best = p
		}
	}
	return best
}

func (q *queue) finish(done *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.release(done)
	delete(q.jobs, jobKey{done.repo, done.document.SHA256})
	done.project.jobs--
	if done.project.jobs == 0 {
		delete(q.projects, done.project.name)
	}
	q.held -= len(done.events)
	for _, event := range done.events {
		event.remaining--
		if event.remaining == 0 {
			delete(q.events, event.id)
			q.finished = append(q.finished, event.id)
		}
	}
}

// retry frees a job's parser now, and puts the job at the back of its project's queue after a
// delay.
func (q *queue) retry(again *job, delay time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.release(again)
	time.AfterFunc(delay, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		again.project.waiting = append(again.project.waiting, again)
		q.signal()
	})
}

func (q *queue) release(stopped *job) {
	for _, duplicate := range q.running[stopped.document.SHA256] {
		duplicate.project.waiting = append(duplicate.project.waiting, duplicate)
	}
	delete(q.running, stopped.document.SHA256)
	stopped.project.running--
	q.signal()
}

func (q *queue) signal() {
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

func (q *queue) markFinished(ids ...string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.finished = append(q.finished, ids...)
}

func (q *queue) takeFinished() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	finished := q.finished
	q.finished = nil
	return finished
}

func (q *queue) heldIDs() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Collect(maps.Keys(q.events))
}

func (q *queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.jobs)
}

// lag is how long the oldest unfinished event has been held.
func (q *queue) lag() (longest time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	for _, event := range q.events {
		longest = max(longest, now.Sub(event.claimed))
	}
	return longest
}
