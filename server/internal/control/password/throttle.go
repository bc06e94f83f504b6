package password

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"bothy.example/bothy/server/internal/problem"
)

const (
	// One browser or address may guess wrongly this often for one user, and then once in each interval.
	sourceGuesses  = 10
	sourceInterval = 5 * time.Minute
	// All the browsers that never signed in as a user also share this allowance. One address cannot use it up.
	strangerGuesses  = 50
	strangerInterval = 2 * time.Minute

	trackedAllowances = 32 << 10
)

// allowance is a number of wrong guesses, of which one comes back in each interval.
type allowance struct {
	// A new password has new allowances, since its hash is part of the key.
	user, hash, source string
	guesses            int
	interval           time.Duration
}

// throttle keeps, for each allowance in use, the time at which it will be whole again.
type throttle struct {
	now func() time.Time

	mu sync.Mutex
	// Made-up names are kept apart, so that they cannot push real ones out.
	real, madeUp *simplelru.LRU[allowance, time.Time]
}

func newThrottle(now func() time.Time) *throttle {
	t := &throttle{now: now}
	t.real, _ = simplelru.NewLRU[allowance, time.Time](trackedAllowances, nil) // Only a size below 1 fails.
	t.madeUp, _ = simplelru.NewLRU[allowance, time.Time](trackedAllowances, nil)
	return t
}

func allowances(user, hash string, from Guesser) []allowance {
	own := func(source string) allowance { return allowance{user, hash, source, sourceGuesses, sourceInterval} }
	switch {
	case from.SignedIn:
		return []allowance{own("signed in")}
	case from.Device != "":
		return []allowance{own(from.Device)}
	}
	return []allowance{own(network(from.Address)), {user, hash, "", strangerGuesses, strangerInterval}}
}

// network drops the port, and the part of an IPv6 address that its holder can choose freely.
func network(address string) string {
	parsed, _ := netip.ParseAddrPort(address) // All that cannot be parsed share one allowance.
	ip := parsed.Addr().Unmap()
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64))
	return prefix.String()
}

// count takes one guess from each allowance that applies, or from none if any is used up.
func (t *throttle) count(user, hash string, from Guesser) (refund func(), _ error) {
	wholeAt := t.real
	if hash == "" {
		wholeAt = t.madeUp
	}
	applying := allowances(user, hash, from)
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	owed := func(a allowance) time.Duration {
		at, _ := wholeAt.Get(a)
		return max(at.Sub(now), 0)
	}
	for _, a := range applying {
		if wait := owed(a) - time.Duration(a.guesses-1)*a.interval; wait > 0 {
			return nil, tooManyGuesses(wait)
		}
	}
	for _, a := range applying {
		wholeAt.Add(a, now.Add(owed(a)+a.interval))
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, a := range applying {
			if at, _ := wholeAt.Get(a); at.Add(-a.interval).After(t.now()) {
				wholeAt.Add(a, at.Add(-a.interval))
			} else {
				wholeAt.Remove(a)
			}
		}
	}, nil
}

func tooManyGuesses(wait time.Duration) error {
	refusal := problem.New(problem.Overloaded, "there have been too many wrong passwords for this user").
		WithHint("Try again in %d min, or ask an administrator for a sign-in link.", (wait+time.Minute-1)/time.Minute)
	refusal.RetryAfter = wait
	return refusal
}
