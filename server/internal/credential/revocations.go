package credential

import (
	"context"
	"sync"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// RevocationInterval is how often each process of a cell should call Refresh.
	RevocationInterval = time.Second
	// RevocationRetention is how long a revocation is kept. It is longer than any credential or link lasts.
	RevocationRetention = time.Hour
	// revocationTimeout gives up on a dead connection while there is still time to try another.
	revocationTimeout = 2 * time.Second
)

// Revocations is one process's copy of the control plane's recent revocations. It lets a cell end
// a grant without asking on each request, and keeps what it knows while the control plane is down.
type Revocations struct {
	fetch func(ctx context.Context, after int64) (models.Revocations, error)
	now   func() time.Time

	mu sync.RWMutex
	// last is the serial up to which the copy is whole.
	last int64
	// serials has the newest revocation of each subject, and heard has all of them, oldest first.
	serials map[string]int64
	heard   []heard
}

type heard struct {
	models.Revocation
	at time.Time
}

// NewRevocations returns an empty copy, which Refresh fills from fetch.
func NewRevocations(fetch func(ctx context.Context, after int64) (models.Revocations, error), now func() time.Time) *Revocations {
	return &Revocations{fetch: fetch, now: now, serials: map[string]int64{}}
}

// Check fails if a grant's token has expired, or if anything that it rests on was revoked after it was issued.
func (r *Revocations) Check(basis access.Basis) error {
	if !basis.Until.IsZero() && !r.now().Before(basis.Until) {
		return problem.New(problem.Unauthorized, "the token expired at %s", basis.Until.Format(time.RFC3339)).WithHint("Ask for a new token.")
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, subject := range basis.Subjects {
		if r.serials[subject] > basis.Serial {
			return problem.New(problem.Unauthorized, "this access has been revoked").
				WithHint("If only your role has changed, try again with your token, or call locate for a new credential.")
		}
	}
	return nil
}

// Refresh fetches what has been revoked since its last call. Calls must not overlap.
func (r *Revocations) Refresh(ctx context.Context) error {
	for {
		attempt, cancel := context.WithTimeout(ctx, revocationTimeout)
		list, err := r.fetch(attempt, r.last)
		cancel()
		if err != nil || r.add(list) {
			return err
		}
	}
}

// Known returns the copy's revocations, oldest first, in the form that Preload takes.
func (r *Revocations) Known() []models.Revocation {
	r.mu.RLock()
	defer r.mu.RUnlock()
	known := make([]models.Revocation, len(r.heard))
	for i, heard := range r.heard {
		known[i] = heard.Revocation
	}
	return known
}

// Preload fills a new copy with what an earlier process knew.
func (r *Revocations) Preload(known []models.Revocation) {
	if len(known) > 0 {
		r.add(models.Revocations{Items: known, Latest: known[len(known)-1].Serial})
	}
}

func (r *Revocations) add(list models.Revocations) (upToDate bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if list.Latest < r.last {
		// The catalog was restored, and its new credentials would seem older than what is known here.
		r.last, r.serials, r.heard = 0, map[string]int64{}, nil
		return false
	}
	now := r.now()
	for len(r.heard) > 0 && now.Sub(r.heard[0].at) > RevocationRetention {
		if old := r.heard[0]; r.serials[old.Subject] == old.Serial {
			delete(r.serials, old.Subject)
		}
		r.heard = r.heard[1:]
	}
	for _, revocation := range list.Items {
		r.serials[revocation.Subject] = revocation.Serial
		r.heard = append(r.heard, heard{revocation, now})
		r.last = revocation.Serial
	}
	if len(list.Items) == 0 {
		r.last = list.Latest
	}
	return r.last == list.Latest
}
