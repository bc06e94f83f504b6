package bothy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
)

// ErrContentMismatch says that bytes do not have the size and hash that they were given:
// a file changed during its upload, or a download was damaged.
var ErrContentMismatch = errors.New("the content does not match its size and SHA-256")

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

func (t *transfer) verified(content io.Reader) io.Reader {
	return &verifier{content: content, transfer: t, sum: sha256.New()}
}

// verifier checks the size and hash of content. It withholds the last bytes if they
// are wrong, so that no reader mistakes the content for complete.
type verifier struct {
	content  io.Reader
	transfer *transfer
	sum      hash.Hash
	read     int64
	end      error
}

func (v *verifier) Read(p []byte) (int, error) {
	if v.end != nil {
		return 0, v.end
	}
	want := v.transfer.object
	n, err := v.content.Read(p)
	v.sum.Write(p[:n])
	v.read += int64(n)
	switch {
	case v.read == want.Size && hex.EncodeToString(v.sum.Sum(nil)) == want.OID:
		v.end = io.EOF
	case v.read >= want.Size || err == io.EOF: //nolint:errorlint // A wrapped EOF is a connection that broke.
		v.end = ErrContentMismatch
		return 0, v.end
	default:
		v.end = err
	}
	v.transfer.count(v.read)
	return n, v.end
}
