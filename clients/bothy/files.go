package bothy

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strconv"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Content is a stream from the server, which the caller closes. A connection that
// breaks or stalls ends it with an UnreachableError, never with io.EOF.
type Content struct {
	io.ReadCloser
	// Version is the version that was read: the base for a write that follows.
	Version int64
	// Size is the number of bytes, or -1 if the server did not say.
	Size int64

	// link is where the server has redirected to, if it has.
	link string
}

// Head returns the latest version.
func (r *Repo) Head(ctx context.Context) (models.Head, error) {
	return read[models.Head](ctx, r, func(server string) (*http.Request, error) {
		return client.NewGetHeadRequest(server, r.project, r.name)
	})
}

// File streams a file's real bytes, whether or not it is in LFS. Unless Direct is false, those may come straight from S3.
// A large file resumes after a broken connection, and ends in ErrContentMismatch unless its SHA-256 is right.
func (r *Repo) File(ctx context.Context, params models.GetFileParams) (*Content, error) {
	params.Direct = cmp.Or(params.Direct, new(true))
	content, err := r.open(ctx, func(server string) (*http.Request, error) {
		return client.NewGetFileRequest(server, r.project, r.name, &params)
	})
	if err != nil || content.link == "" {
		return content, err
	}
	return r.openLarge(ctx, params.Path, content.Version, content.link)
}

// Tree lists a folder. Like every list, it fetches pages of one version as the loop needs them.
func (r *Repo) Tree(ctx context.Context, params models.ListTreeParams) iter.Seq2[models.TreeItem, error] {
	return items[models.TreeItem](ctx, r.client, r, params.Cursor, func(server string, cursor *string) (*http.Request, error) {
		params := params
		params.Limit = orLargest(params.Limit)
		params.Cursor = cursor
		return client.NewListTreeRequest(server, r.project, r.name, &params)
	})
}

// Snapshot streams a version, or its difference from another, in the format that the spec describes.
func (r *Repo) Snapshot(ctx context.Context, params models.GetSnapshotParams) (*Content, error) {
	return r.stream(ctx, func(server string) (*http.Request, error) {
		return client.NewGetSnapshotRequest(server, r.project, r.name, &params)
	})
}

// Contract returns the repository's limits and its usage of them.
func (r *Repo) Contract(ctx context.Context) (models.Contract, error) {
	return read[models.Contract](ctx, r, func(server string) (*http.Request, error) {
		return client.NewGetContractRequest(server, r.project, r.name)
	})
}

// PatchContract changes the fields that are set. It is for owners.
func (r *Repo) PatchContract(ctx context.Context, patch models.ContractPatch) (models.Contract, error) {
	return fetch[models.Contract](ctx, r.client, call{repo: r, write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewPatchContractRequest(server, r.project, r.name, patch)
	}})
}

func (r *Repo) stream(ctx context.Context, build builder) (*Content, error) {
	content, err := r.open(ctx, build)
	if err == nil && content.link != "" {
		return nil, fmt.Errorf("%w: it redirects", errNotBothy)
	}
	return content, err
}

// open returns a reply's body, or the link that the reply redirects to.
func (r *Repo) open(ctx context.Context, build builder) (*Content, error) {
	var content *Content
	err := r.client.do(ctx, call{repo: r, build: build, accept: func(reply *http.Response) error {
		version, err := strconv.ParseInt(reply.Header.Get("Bothy-Version"), 10, 64)
		if err != nil {
			defer reply.Body.Close()
			if reply.StatusCode >= http.StatusMultipleChoices {
				return refusal(reply, reply.Request.URL.Host)
			}
			return &UnreachableError{Host: reply.Request.URL.Host, Err: fmt.Errorf("%w: its reply names no version", errNotBothy), Hint: addressHint}
		}
		if link, err := reply.Location(); err == nil {
			reply.Body.Close()
			content = &Content{Version: version, link: link.String()}
			return nil
		}
		content = &Content{ReadCloser: reply.Body, Version: version, Size: reply.ContentLength}
		return nil
	}})
	return content, err
}

// Link makes a short-lived link through which anyone can download one file, or upload it, as the caller. It fills in the request's Repo.
func (r *Repo) Link(ctx context.Context, request models.CreateFileLinkRequest) (models.FileLink, error) {
	request.Repo = r.name
	return fetch[models.FileLink](ctx, r.client, call{resend: true, build: func(server string) (*http.Request, error) {
		return client.NewCreateFileLinkRequest(server, r.project, request)
	}})
}
