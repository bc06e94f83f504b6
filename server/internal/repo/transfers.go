package repo

import (
	"context"
	"io"
	"time"

	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	maxGitProcesses = 64
	// Only maxHeavyPushes packs over heavyPushBytes are indexed at once, or Git's processes could hold gigabytes.
	maxHeavyPushes = 4
	heavyPushBytes = 8 << 20
	gitSlotTimeout = 30 * time.Second
)

// transferLimits bounds the Git processes that serve fetches and pushes. Each holds a slot of one kind.
type transferLimits struct{ ordinary, heavy slots }

func newTransferLimits() transferLimits {
	return transferLimits{ordinary: make(slots, maxGitProcesses), heavy: make(slots, maxHeavyPushes)}
}

// UploadPack has Git run one step of a clone or fetch. With no request, it advertises the branch.
func (g *Registry) UploadPack(ctx context.Context, r *Repository, protocol string, request io.Reader, reply io.Writer) error {
	return g.transfers.ordinary.run(ctx, func() error { return g.git.UploadPack(ctx, r.Store, protocol, request, reply) })
}

// IndexPack has Git check and index a pushed pack.
func (g *Registry) IndexPack(ctx context.Context, pack *gitstore.Quarantine) error {
	limit := g.transfers.ordinary
	if pack.Weight > heavyPushBytes {
		limit = g.transfers.heavy
	}
	return limit.run(ctx, func() error { return g.git.Index(ctx, pack) })
}

type slots chan struct{}

func (s slots) run(ctx context.Context, git func() error) error {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return git()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(gitSlotTimeout):
		return problem.New(problem.Overloaded, "%d Git transfers are under way already", cap(s)).WithHint("Try again shortly.")
	}
}
