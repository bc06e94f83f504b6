package s3store

import (
	"context"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bothy.example/bothy/internal/blob"
)

// UploadLink implements blob.Linker. If the upload is staged, the object becomes readable only
// after Verify has checked it.
func (s *Store) UploadLink(ctx context.Context, key string, want blob.Digest) (blob.Link, error) {
	input, err := s.putInput(key, want)
	if err != nil {
		return blob.Link{}, err
	}
	enforces, err := s.enforcesChecksums(ctx)
	if err != nil {
		return blob.Link{}, err
	}
	if !enforces {
		input.Key = aws.String(stagingPrefix + key)
	}
	return s.link(ctx, func(lifetime func(*s3.PresignOptions)) (*v4.PresignedHTTPRequest, error) {
		return s.public.PresignPutObject(ctx, input, lifetime)
	})
}

// DownloadLink implements blob.Linker.
func (s *Store) DownloadLink(ctx context.Context, key, filename string) (blob.Link, error) {
	if err := blob.CheckKey(key); err != nil {
		return blob.Link{}, err
	}
	return s.link(ctx, func(lifetime func(*s3.PresignOptions)) (*v4.PresignedHTTPRequest, error) {
		return s.public.PresignGetObject(ctx, &s3.GetObjectInput{
			Bucket: &s.bucket, Key: &key,
			ResponseContentType: aws.String(blob.ContentType), ResponseContentDisposition: aws.String(blob.Attachment(filename)),
		}, lifetime)
	})
}

func (s *Store) link(ctx context.Context, presign func(func(*s3.PresignOptions)) (*v4.PresignedHTTPRequest, error)) (blob.Link, error) {
	// A signature's time is in whole seconds.
	link := blob.Link{ExpiresAt: time.Now().Truncate(time.Second).Add(s.linkLifetime), Header: map[string]string{}}
	credentials, err := s.client.Options().Credentials.Retrieve(ctx)
	if err != nil {
		return blob.Link{}, err
	}
	if credentials.CanExpire && credentials.Expires.Before(link.ExpiresAt) {
		link.ExpiresAt = credentials.Expires
	}
	request, err := presign(s3.WithPresignExpires(s.linkLifetime))
	if err != nil {
		return blob.Link{}, err
	}
	link.URL = request.URL
	for name, values := range request.SignedHeader {
		// Every client sets these two headers itself, and browsers do not let a script set them.
		name = http.CanonicalHeaderKey(name)
		if name != "Host" && name != "Content-Length" {
			link.Header[name] = values[0]
		}
	}
	return link, nil
}
