package bothy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/gen/models"
)

// Upload is content for LFS.
type Upload struct {
	// Name is what errors call it, such as its path.
	Name   string
	Object models.LFSObject
	// Open returns the content from its start. It is called for each attempt,
	// and not at all if the repository holds the content already.
	Open func() (io.ReadCloser, error)
}

// NewUpload reads the content once, to learn its size and hash.
func NewUpload(name string, open func() (io.ReadCloser, error)) (Upload, error) {
	content, err := open()
	if err != nil {
		return Upload{}, err
	}
	defer content.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, content)
	return Upload{Name: name, Object: models.LFSObject{OID: hex.EncodeToString(sum.Sum(nil)), Size: size}, Open: open}, err
}

// Upload streams content to LFS, several objects at a time. Submit a change that names each
// Object in its LFS field within a day, or the object may be collected.
func (r *Repo) Upload(ctx context.Context, uploads []Upload, progress Progress) error {
	var transfers []*transfer
	seen := map[models.LFSObject]bool{}
	for _, upload := range uploads {
		if seen[upload.Object] {
			continue
		}
		seen[upload.Object] = true
		transfers = append(transfers, &transfer{
			repo: r, operation: models.LFSBatchRequestOperationUpload, name: cmp.Or(upload.Name, upload.Object.OID), object: upload.Object,
			move: func(ctx context.Context, t *transfer) error {
				return t.retry(ctx, func() error { return t.send(ctx, upload.Open) })
			},
		})
	}
	return namingUploads(r.transferAll(ctx, transfers, progress), uploads)
}

// namingUploads puts the names of refused uploads in place of their hashes, which are all that the server knows of them.
func namingUploads(err error, uploads []Upload) error {
	problem, ok := errors.AsType[*Problem](err)
	if !ok {
		return err
	}
	for i := range problem.Violations {
		violation := &problem.Violations[i]
		at := slices.IndexFunc(uploads, func(upload Upload) bool { return upload.Object.OID == violation.OID && upload.Name != "" })
		if at >= 0 {
			violation.Path = uploads[at].Name
			rename := strings.NewReplacer(violation.OID, strconv.Quote(violation.Path))
			violation.Message, problem.Detail = rename.Replace(violation.Message), rename.Replace(problem.Detail)
		}
	}
	return err
}

func (t *transfer) send(ctx context.Context, open func() (io.ReadCloser, error)) error {
	if t.link == nil {
		t.count(t.object.Size)
		return nil
	}
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	reply, err := t.repo.client.follow(ctx, http.MethodPut, *t.link, func(request *http.Request) {
		if t.object.Size > 0 {
			request.Body = io.NopCloser(t.verified(content))
			request.ContentLength = t.object.Size
		}
	})
	if err != nil {
		return err
	}
	return reply.Body.Close()
}
