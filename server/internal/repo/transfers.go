package repo

import (
	"bytes"
	"context"
	"io"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// largePushBytes is the weight from which few packs are indexed at once, or Git's processes could hold gigabytes.
const largePushBytes = 8 << 20

// Fetch is one step of a clone or fetch.
type Fetch struct {
	// Protocol is the client's Git-Protocol header.
	Protocol string
	// Request reads the request from its start. If it is nil, the branch is advertised.
	Request func() io.Reader
	Reply   io.Writer
	// Refs, if set, returns what to list beside the branch.
	Refs func() ([]gitstore.Ref, error)
}

// UploadPack has Git serve a fetch, unless that asks for an object which the roots do not reach.
func (g *Registry) UploadPack(ctx context.Context, r *Repository, roots []gitstore.ID, fetch Fetch) error {
	done, err := budget.Turn(ctx, budget.Git)
	if err != nil {
		return err
	}
	defer done()
	if err := r.ShowToGit(ctx); err != nil {
		return r.journalProblem(err)
	}
	var request io.Reader
	if fetch.Request != nil {
		if err := g.git.CheckWants(ctx, r.Store, fetch.Request(), roots); err != nil {
			return err
		}
		request = fetch.Request()
	}
	if fetch.Refs != nil {
		if lists, prefixes := gitstore.ListsRefs(fetch.Protocol, fetch.Request); lists {
			return g.listRefs(ctx, r, fetch, request, prefixes)
		}
	}
	return g.git.UploadPack(ctx, r.Store, fetch.Protocol, request, fetch.Reply)
}

func (g *Registry) listRefs(ctx context.Context, r *Repository, fetch Fetch, request io.Reader, prefixes []string) error {
	var list bytes.Buffer
	refs, err := fetch.Refs()
	if err == nil {
		err = g.git.UploadPack(ctx, r.Store, fetch.Protocol, request, &list)
	}
	if err == nil {
		_, err = fetch.Reply.Write(gitstore.WithRefs(list.Bytes(), refs, prefixes))
	}
	return err
}

// IndexPack has Git check and index a pushed pack.
func (g *Registry) IndexPack(ctx context.Context, r *Repository, pack *gitstore.Quarantine) error {
	kind := budget.Git
	if pack.Weight > largePushBytes {
		kind = budget.GitLarge
	}
	done, err := budget.Turn(ctx, kind)
	if err != nil {
		return err
	}
	defer done()
	if err := r.ShowToGit(ctx); err != nil {
		return r.journalProblem(err)
	}
	return g.git.Index(ctx, pack)
}
