package bothy

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"bothy.example/bothy/gen/models"
)

// Download is content wanted from LFS.
type Download struct {
	// Name is what errors call it, such as its path.
	Name   string
	Object models.LFSObject
	// Save reads the content, which ends in io.EOF only if its size and hash are right. So write to a temporary file, and
	// keep that only after io.EOF. Save is called once, perhaps concurrently with the Save of another Download.
	Save func(content io.Reader) error
}

// Download streams content from LFS, several objects at a time. After a broken connection it resumes where it stopped.
func (r *Repo) Download(ctx context.Context, downloads []Download, progress Progress) error {
	var transfers []*transfer
	for _, download := range downloads {
		transfers = append(transfers, &transfer{
			repo: r, operation: models.LFSBatchRequestOperationDownload, name: cmp.Or(download.Name, download.Object.OID), object: download.Object,
			move: func(ctx context.Context, t *transfer) error {
				content := &resumingReader{ctx: ctx, transfer: t}
				defer content.hangUp()
				return download.Save(t.verified(content))
			},
		})
	}
	return r.transferAll(ctx, transfers, progress)
}

// openLarge streams the large file that a link leads to.
func (r *Repo) openLarge(ctx context.Context, path string, version int64, link string) (*Content, error) {
	listed, err := Collect(r.Tree(ctx, models.ListTreeParams{Path: &path, Version: &version}))
	if err != nil {
		return nil, err
	}
	if len(listed) != 1 || listed[0].SHA256 == "" {
		return nil, fmt.Errorf("the server gave a link to %s, but not its SHA-256", path)
	}
	t := &transfer{
		repo: r, operation: models.LFSBatchRequestOperationDownload, name: path, meter: &meter{},
		object: models.LFSObject{OID: listed[0].SHA256, Size: listed[0].Size},
		// A redirect does not say when its link expires. The first failure renews it.
		link: &models.LFSAction{Href: link}, expires: time.Now().Add(time.Minute),
	}
	// Closing cancels this context, which is safe even while another goroutine reads.
	ctx, cancel := context.WithCancel(ctx)
	content := &resumingReader{ctx: ctx, transfer: t}
	if err := t.retry(ctx, content.connect); err != nil {
		cancel()
		return nil, err
	}
	return &Content{ReadCloser: cancellingReader{t.verified(content), cancel}, Version: version, Size: t.object.Size}, nil
}

type cancellingReader struct {
	io.Reader
	cancel context.CancelFunc
}

func (c cancellingReader) Close() error {
	c.cancel()
	return nil
}

// resumingReader reads an object, and reconnects at the same offset when the connection breaks.
type resumingReader struct {
	ctx      context.Context
	transfer *transfer
	body     io.ReadCloser
	offset   int64
}

func (d *resumingReader) Read(p []byte) (n int, err error) {
	ended := false
	read := func() error {
		n, err = d.body.Read(p)
		d.offset += int64(n)
		ended = err == io.EOF
		if ended || err == nil { //nolint:errorlint // A wrapped EOF is a connection that broke.
			return nil
		}
		d.hangUp()
		if n > 0 {
			return nil
		}
		return err
	}
	if d.body == nil || read() != nil {
		failure := d.transfer.retry(d.ctx, func() error {
			if err := d.connect(); err != nil {
				return err
			}
			return read()
		})
		if failure != nil {
			return 0, failure
		}
	}
	if ended {
		return n, io.EOF
	}
	return n, nil
}

func (d *resumingReader) connect() error {
	reply, err := d.transfer.repo.client.follow(d.ctx, http.MethodGet, *d.transfer.link, func(request *http.Request) { //nolint:bodyclose // hangUp does.
		if d.offset > 0 {
			request.Header.Set("Range", fmt.Sprintf("bytes=%d-", d.offset))
		}
	})
	if err != nil {
		return err
	}
	d.body = reply.Body
	if reply.StatusCode != http.StatusPartialContent {
		if _, err := io.CopyN(io.Discard, d.body, d.offset); err != nil {
			d.hangUp()
			return err
		}
	}
	return nil
}

func (d *resumingReader) hangUp() {
	if d.body != nil {
		d.body.Close()
		d.body = nil
	}
}
