package s3store

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bothy.example/bothy/internal/blob"
)

// shortestLink is the least time that is worth giving to a client. git-lfs treats five seconds as none.
const shortestLink = 15 * time.Second

// UploadLink implements blob.Linker. If the upload is staged, the object becomes readable only
// after Verify has checked it.
func (s *Store) UploadLink(ctx context.Context, key string, want blob.Digest) (blob.Link, error) {
	input, err := s.putInput(key, want)
	if err != nil {
		return blob.Link{}, err
	}
	verdict, err := s.confirmedVerdict(ctx)
	if err != nil {
		return blob.Link{}, err
	}
	if verdict != enforced {
		input.Key = aws.String(stagingPrefix + key)
	}
	return s.link(ctx, func(signing func(*s3.PresignOptions)) (*v4.PresignedHTTPRequest, error) {
		return s.public.PresignPutObject(ctx, input, signing)
	})
}

// DownloadLink implements blob.Linker.
func (s *Store) DownloadLink(ctx context.Context, key, filename string) (blob.Link, error) {
	if err := blob.CheckKey(key); err != nil {
		return blob.Link{}, err
	}
	return s.link(ctx, func(signing func(*s3.PresignOptions)) (*v4.PresignedHTTPRequest, error) {
		return s.public.PresignGetObject(ctx, &s3.GetObjectInput{
			Bucket: &s.bucket, Key: &key,
			ResponseContentType: aws.String(blob.ContentType), ResponseContentDisposition: aws.String(blob.Attachment(filename)),
		}, signing)
	})
}

func (s *Store) link(ctx context.Context, presign func(func(*s3.PresignOptions)) (*v4.PresignedHTTPRequest, error)) (blob.Link, error) {
	role, err := s.client.Options().Credentials.Retrieve(ctx)
	if err != nil {
		return blob.Link{}, err
	}
	// A signature's time is in whole seconds.
	link := blob.Link{ExpiresAt: time.Now().Truncate(time.Second).Add(s.linkLifetime), Header: map[string]string{}}
	if role.CanExpire && role.Expires.Before(link.ExpiresAt) {
		if time.Until(role.Expires) < shortestLink {
			return blob.Link{}, fmt.Errorf("the AWS credentials end at %s, and their source has given no newer ones", role.Expires.Format(time.RFC3339))
		}
		link.ExpiresAt = role.Expires
	}
	request, err := presign(func(options *s3.PresignOptions) {
		options.Expires = s.linkLifetime
		// A renewal at this moment must not change which credentials sign the link.
		options.ClientOptions = append(options.ClientOptions, func(client *s3.Options) {
			client.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return role, nil })
		})
	})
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
