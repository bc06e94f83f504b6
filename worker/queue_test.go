package worker

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
)

func delivery(id, project string, hashes ...string) ledger.Delivery {
	event := ledger.Event{Repo: project, Project: project}
	for _, hash := range hashes {
		event.Documents = append(event.Documents, ledger.Document{SHA256: hash})
	}
	return ledger.Delivery{ID: id, Event: event}
}

func TestProjectsTakeTurns(t *testing.T) {
	q := newQueue(1, 100)
	q.add(delivery("1", "a", "a1", "a2", "a3", "a4"))
	first := q.start()
	q.add(delivery("2", "b", "b1", "b2"))
	q.finish(first)

	var order []string
	for next := q.start(); next != nil; next = q.start() {
		order = append(order, next.document.SHA256)
		q.finish(next)
	}
	assert.Equal(t, []string{"b1", "a2", "b2", "a3", "a4"}, order)
	assert.Equal(t, []string{"2", "1"}, q.takeFinished())
}

func TestEveryEventTakenIsFinishedOnceAndNothingIsKept(t *testing.T) {
	const size = 3
	random := rand.New(rand.NewPCG(1, 2))
	q := newQueue(size, 20)
	var taken []string
	var running []*job
	step := func() {
		for next := q.start(); next != nil; next = q.start() {
			require.False(t, slices.ContainsFunc(running, func(j *job) bool { return j.document.SHA256 == next.document.SHA256 }))
			running = append(running, next)
		}
		require.LessOrEqual(t, len(running), size+1)
		if len(running) > 0 {
			i := random.IntN(len(running))
			q.finish(running[i])
			running = slices.Delete(running, i, i+1)
		}
	}
	for id := range 3000 {
		hashes := make([]string, random.IntN(5))
		for i := range hashes {
			hashes[i] = fmt.Sprint(random.IntN(40))
		}
		if q.add(delivery(fmt.Sprint(id), fmt.Sprint(random.IntN(5)), hashes...)) {
			taken = append(taken, fmt.Sprint(id))
		}
		step()
	}
	require.Less(t, len(taken), 3000, "the queue was never full")
	for range 100 {
		step()
	}
	assert.Equal(t, slices.Sorted(slices.Values(taken)), slices.Sorted(slices.Values(q.takeFinished())))
	assert.Zero(t, q.held+len(q.events)+len(q.jobs)+len(q.projects)+len(q.running))
}
