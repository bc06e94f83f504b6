package s3store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"bothy.example/bothy/internal/blob"
)

const (
	// maxBuffered is the largest object that Put holds in memory, so that the SDK can retry the
	// request.
	maxBuffered = 256 << 10
	// checkedField is the metadata field in which Put records the SHA-256 that it verified.
	checkedField = "sha256"
)

// Put implements blob.Store, with one request of at most 5 GiB.
func (s *Store) Put(ctx context.Context, key string, content io.Reader, want blob.Digest) error {
	input, err := s.putInput(key, want)
	if err != nil {
		return err
	}
	input.Metadata = map[string]string{checkedField: want.SHA256}
	if want.Size > maxBuffered {
		return s.stream(ctx, input, content, want)
	}
	whole, err := io.ReadAll(blob.Checked(content, want))
	if err != nil {
		return err
	}
	input.Body = bytes.NewReader(whole)
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	_, err = s.client.PutObject(ctx, input)
	return err
}

// stream sends content while checking it. Content that cannot seek is sent only once: it comes from
// a client, which has the file and can send it again, so a copy on this disk would gain nothing.
func (s *Store) stream(ctx context.Context, input *s3.PutObjectInput, content io.Reader, want blob.Digest) error {
	options := []func(*s3.Options){s3.WithAPIOptions(v4.SwapComputePayloadSHA256ForUnsignedPayloadMiddleware)}
	if again, ok := rewindable(content, want); ok {
		input.Body = again
	} else {
		input.Body = blob.Checked(content, want)
		options = append(options, func(once *s3.Options) { once.Retryer = aws.NopRetryer{} })
	}
	_, err := s.client.PutObject(ctx, input, options...)
	return err
}

// rewindable is like blob.Checked, but checks the content afresh each time that it is read from its
// start. It reports false if the content cannot seek.
func rewindable(content io.Reader, want blob.Digest) (io.ReadSeeker, bool) {
	seeker, ok := content.(io.Seeker)
	if !ok {
		return nil, false
	}
	start, err := seeker.Seek(0, io.SeekCurrent) // This fails for a file that is a pipe.
	checked := func() io.ReadCloser { return io.NopCloser(blob.Checked(content, want)) }
	return &reopener{stream: checked(), size: want.Size, open: func(offset int64) (io.ReadCloser, error) {
		_, err := seeker.Seek(start+offset, io.SeekStart)
		return checked(), err
	}}, err == nil
}

func (s *Store) putInput(key string, want blob.Digest) (*s3.PutObjectInput, error) {
	return &s3.PutObjectInput{
		Bucket: &s.bucket, Key: &key, ContentLength: &want.Size, ChecksumSHA256: aws.String(checksum(want)),
	}, blob.CheckKey(key)
}

// Open implements blob.Store.
func (s *Store) Open(ctx context.Context, key string, offset int64) (io.ReadSeekCloser, blob.Info, error) {
	stream, info, err := s.get(ctx, key, offset)
	if err != nil {
		return nil, blob.Info{}, err
	}
	return &reopener{stream: stream, size: info.Size, at: offset, wanted: offset, open: func(offset int64) (io.ReadCloser, error) {
		stream, _, err := s.get(ctx, key, offset)
		return stream, err
	}}, info, nil
}

func (s *Store) get(ctx context.Context, key string, offset int64) (io.ReadCloser, blob.Info, error) {
	if err := blob.CheckKey(key); err != nil {
		return nil, blob.Info{}, err
	}
	input := &s3.GetObjectInput{Bucket: &s.bucket, Key: &key}
	if offset > 0 {
		input.Range = aws.String(fmt.Sprintf("bytes=%d-", offset))
	}
	// The timeout covers only the wait for the headers: the body may take as long as it needs.
	reading, cancel := context.WithCancel(ctx)
	timeout := time.AfterFunc(s.timeout, cancel)
	object, err := s.client.GetObject(reading, input)
	timedOut := !timeout.Stop()
	if err == nil {
		size := offset + aws.ToInt64(object.ContentLength)
		return body{object.Body, cancel}, blob.Info{Key: key, Size: size, Modified: aws.ToTime(object.LastModified)}, nil
	}
	cancel()
	_, missing := errors.AsType[*types.NoSuchKey](err)
	switch {
	case missing:
		err = blob.ErrNotFound
	case timedOut:
		err = fmt.Errorf("S3 did not answer within %s", s.timeout)
	case status(err) == http.StatusRequestedRangeNotSatisfiable:
		var head *s3.HeadObjectOutput
		head, err = s.head(ctx, key)
		if err == nil {
			return http.NoBody, blob.Info{Key: key, Size: aws.ToInt64(head.ContentLength), Modified: aws.ToTime(head.LastModified)}, nil
		}
	}
	return nil, blob.Info{}, err
}

type body struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b body) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

func (s *Store) head(ctx context.Context, key string) (*s3.HeadObjectOutput, error) {
	if err := blob.CheckKey(key); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	head, err := s.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &s.bucket, Key: &key, ChecksumMode: types.ChecksumModeEnabled})
	if status(err) == http.StatusNotFound {
		return nil, blob.ErrNotFound
	}
	return head, err
}

// Delete implements blob.Store.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := blob.CheckKey(key); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	_, err := s.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &s.bucket, Key: &key})
	return err
}

// List implements blob.Store.
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[blob.Info, error] {
	return func(yield func(blob.Info, error) bool) {
		pages := s3.NewListObjectsV2Paginator(s.client, &s3.ListObjectsV2Input{Bucket: &s.bucket, Prefix: &prefix})
		for pages.HasMorePages() {
			pageCtx, cancel := context.WithTimeout(ctx, s.timeout)
			page, err := pages.NextPage(pageCtx)
			cancel()
			if err != nil {
				yield(blob.Info{}, err)
				return
			}
			for _, object := range page.Contents {
				info := blob.Info{Key: aws.ToString(object.Key), Size: aws.ToInt64(object.Size), Modified: aws.ToTime(object.LastModified)}
				// Consoles and file gateways leave markers for folders, which are not objects of ours.
				if blob.CheckKey(info.Key) == nil && !yield(info, nil) {
					return
				}
			}
		}
	}
}

// status returns the HTTP status of the store's reply, or 0 if there was none.
func status(err error) int {
	if reply, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return reply.HTTPStatusCode()
	}
	return 0
}

// refused reports whether the store rejected the request, as opposed to being down or busy.
func refused(err error) bool {
	code := status(err)
	return code >= 300 && code < 500 && code != http.StatusTooManyRequests
}
