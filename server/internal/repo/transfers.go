package repo

import (
	"context"
	"io"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// largePushBytes is the weight from which few packs are indexed at once, or Git's processes could hold gigabytes.
const largePushBytes = 8 << 20

// UploadPack has Git run one step of a clone or fetch. With no request, it advertises the branch.
func (g *Registry) UploadPack(ctx context.Context, r *Repository, protocol string, request io.Reader, reply io.Writer) error {
	done, err := budget.Turn(ctx, budget.Git)
	if err != nil {
		return err
	}
	defer done()
	return g.git.UploadPack(ctx, r.Store, protocol, request, reply)
}

// IndexPack has Git check and index a pushed pack.
func (g *Registry) IndexPack(ctx context.Context, pack *gitstore.Quarantine) error {
	kind := budget.Git
	if pack.Weight > largePushBytes {
		kind = budget.GitLarge
	}
	done, err := budget.Turn(ctx, kind)
	if err != nil {
		return err
	}
	defer done()
	return g.git.Index(ctx, pack)
}
