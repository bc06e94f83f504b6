package repo

import (
	"bytes"
	"context"
	"errors"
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
	if lists, prefixes := gitstore.ListsRefs(fetch.Protocol, fetch.Request); lists {
		return g.listRefs(ctx, r, fetch, prefixes)
	}
	return g.git.UploadPack(ctx, r.Store, fetch.Protocol, request, fetch.Reply)
}

func (g *Registry) listRefs(ctx context.Context, r *Repository, fetch Fetch, prefixes []string) (err error) {
	var refs []gitstore.Ref
	if fetch.Refs != nil {
		if refs, err = fetch.Refs(); err != nil {
			return err
		}
	}
	list, err := g.listBranch(ctx, r, fetch, prefixes)
	if err == nil {
		_, err = fetch.Reply.Write(gitstore.WithRefs(list, refs, prefixes))
	}
	return err
}

// listBranch checks Git's list. On NFS the branch's file can be missing while it is replaced, and Git would report an empty repository.
func (g *Registry) listBranch(ctx context.Context, r *Repository, fetch Fetch, prefixes []string) ([]byte, error) {
	const attempts = 5
	for range attempts {
		var request io.Reader
		if fetch.Request != nil {
			request = fetch.Request()
		}
		var list bytes.Buffer
		if err := g.git.UploadPack(ctx, r.Store, fetch.Protocol, request, &list); err != nil || !gitstore.OmitsBranch(list.Bytes(), prefixes) {
			return list.Bytes(), err
		}
		// This waits for the process that is moving the branch, or takes over from one that died.
		if err := r.advanceBranch(ctx, r.Journal.Last()); err != nil {
			return nil, r.journalProblem(err)
		}
	}
	return nil, r.journalProblem(errors.New("the branch is missing from Git's list of refs"))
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
