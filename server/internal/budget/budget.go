// Package budget divides a process's memory among its requests, so that no token or project can take all of it.
//
// The budget has one part for what requests hold while they wait for a client or a queue, and one part for each Kind
// of work. A request never waits for more of a part that it holds some of, and every wait has a time limit.
package budget

import (
	"cmp"
	"time"
)

const (
	// DefaultMemory is the memory of a process that the sizes in this package are made for.
	DefaultMemory = 1536 << 20
	// MinMemory is the least in which every part has room for two projects.
	MinMemory = 1 << 30

	// DecodedByteCost is the estimated memory that one byte of a body or a journal uses once it is decoded and worked on.
	DecodedByteCost = 6

	// The SDK gives up on a server that is silent for 30 seconds, so these two end sooner.
	defaultPatience  = 20 * time.Second
	defaultWorkLimit = 25 * time.Second
	// stallLimit is how long a client may read nothing while others wait for what its request holds.
	stallLimit = 10 * time.Second

	// replyByteCost is the memory for one byte of a reply: in the buffer that grew to hold it, and in what it was encoded from.
	replyByteCost = 3
	// headerBytesPerRequest is how much of a request's headers counts as one more open request.
	headerBytesPerRequest = 8 << 10
	// freeBytes is what any request may hold without asking. The limit on open requests bounds the sum.
	freeBytes = 128 << 10
)

// Kind is a kind of work, of which only so much runs at once.
type Kind int

// The kinds of work.
const (
	// Listing makes a page of a tree, a history or a manifest.
	Listing Kind = iota
	// Computing is a diff, a blame, a search, or the planning of a slow write.
	Computing
	// ComputingLarge is taken as well, by computing that meets large files.
	ComputingLarge
	// Landing is a batch of writes that loads some MiB of stored files.
	Landing
	// LandingLarge is taken as well, by a batch that loads many.
	LandingLarge
	// Git is a process that serves a fetch or checks a push.
	Git
	// GitLarge is a process that checks a push which unpacks to a large size.
	GitLarge
	// Rendering is a process that draws a page.
	Rendering
	// Asking is a question that a language model is answering, at the operator's cost.
	Asking

	kinds
)

// Config sizes a Budget. A zero field means the default.
type Config struct {
	// Memory is what the whole process may use.
	Memory int64
	// Patience is how long a request waits for its share.
	Patience time.Duration
	// WorkLimit is how long Work may run.
	WorkLimit time.Duration
}

// Budget is safe for concurrent use.
type Budget struct {
	workLimit      time.Duration
	requests, held *pool
	work           [kinds]*pool
	// largestHold lets a request that needs more run without most others.
	largestHold int64
	thrift      thrift
}

// New returns a budget of which nothing is taken.
func New(config Config) *Budget {
	scaled := func(amount int64) int64 {
		return max(amount*(cmp.Or(config.Memory, DefaultMemory)>>20)/(DefaultMemory>>20), 1)
	}
	patience := cmp.Or(config.Patience, defaultPatience)
	part := func(what string, all, project, token int64) *pool {
		return newPool(what, shares{max(scaled(all), 2), scaled(project), scaled(token)}, patience)
	}
	return &Budget{
		workLimit:   cmp.Or(config.WorkLimit, defaultWorkLimit),
		requests:    part("open requests", 16384, 4096, 2048),
		held:        part("memory for large requests and replies", 384<<20, 256<<20, 96<<20),
		largestHold: scaled(224 << 20),
		work: [kinds]*pool{
			Listing:        part("listings", 8, 4, 4),
			Computing:      part("diffs, blames, searches and merges", 7, 3, 3),
			ComputingLarge: part("work on large files", 3, 1, 1),
			Landing:        part("writes to large files", 6, 3, 3),
			LandingLarge:   part("very large writes", 2, 1, 1),
			Git:            part("Git transfers", 64, 48, 32),
			GitLarge:       part("large pushes", 4, 2, 2),
			Rendering:      part("drawing pages", 2, 1, 1),
			Asking:         part("questions to the model", 16, 8, 4),
		},
	}
}
