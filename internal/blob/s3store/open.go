// Package s3store keeps objects in an S3 bucket, which clients reach by presigned links.
//
// An object's key only ever receives checked bytes. Where the store enforces a
// link's signed checksum, uploads go straight to the key. Where it does not, they go
// to a staging key, and Verify hashes them on their way to the real one.
package s3store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/sync/semaphore"

	"bothy.example/bothy/internal/blob"
)

const (
	formatKey = "format"
	format    = 1

	dialTimeout = 2 * time.Second
	// answerTimeout limits a small request, including its retries, until the reply's headers
	// arrive.
	answerTimeout = 10 * time.Second
	// storeTimeout bounds the wait after the last byte of a large upload.
	storeTimeout = 2 * time.Minute
)

var errNewerFormat = errors.New("run a newer bothyd")

// Options says where the bucket is.
type Options struct {
	Bucket string
	// Endpoint is the URL of a store other than AWS.
	Endpoint string
	// PublicEndpoint is the URL that links are signed for, if clients reach the store at a
	// different address.
	PublicEndpoint string
	// LinkLifetime is 15 minutes unless set. No link outlasts the credentials that signed it.
	LinkLifetime time.Duration
}

// Store implements blob.Store and blob.Linker.
type Store struct {
	bucket       string
	client       *s3.Client
	public       *s3.PresignClient
	linkLifetime time.Duration
	timeout      time.Duration
	checksums    checksums
}

// Open takes the region and credentials from the standard AWS sources, and fails if the store
// denies access to the bucket. If the store does not answer, Open only logs a warning, so that a
// replica can start and serve text files while S3 is down.
func Open(ctx context.Context, options Options, log *slog.Logger) (*Store, error) {
	settings, err := config.LoadDefaultConfig(ctx, forLongLinks)
	if err != nil {
		return nil, fmt.Errorf("read the AWS configuration: %w", err)
	}
	store, err := New(settings, options)
	if err != nil {
		return nil, err
	}
	if _, err := store.client.Options().Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("no credentials for S3: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give the machine a role: %w", err)
	}
	switch err := store.checkFormat(ctx); {
	case err == nil:
	case errors.Is(err, errNewerFormat):
		return nil, err
	case refused(err):
		return nil, fmt.Errorf("cannot use the S3 bucket %q: check that it exists in region %s, "+
			"and that the credentials may list, get, put and delete its objects: %w", options.Bucket, store.client.Options().Region, err)
	default:
		log.Warn("S3 does not answer: large files and parsed text are unavailable until it does", "error", err)
	}
	return store, nil
}

// New is like Open, but uses the given settings and makes no request.
func New(settings aws.Config, options Options) (*Store, error) {
	for _, endpoint := range []string{options.Endpoint, options.PublicEndpoint} {
		parsed, err := url.Parse(endpoint)
		if endpoint != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
			return nil, fmt.Errorf("the S3 endpoint %q is not a URL: write https://HOST or http://HOST:PORT", endpoint)
		}
	}
	if options.Bucket == "" || strings.Contains(options.Bucket, "/") {
		return nil, fmt.Errorf("%q is not an S3 bucket: give its name alone, with no s3:// or folder", options.Bucket)
	}
	linkLifetime := cmp.Or(options.LinkLifetime, 15*time.Minute)
	settings.Credentials = &earlyRenewer{source: settings.Credentials, needed: linkLifetime}
	return &Store{
		bucket:       options.Bucket,
		client:       newClient(settings, options.Endpoint),
		public:       s3.NewPresignClient(newClient(settings, cmp.Or(options.PublicEndpoint, options.Endpoint))),
		linkLifetime: linkLifetime,
		timeout:      answerTimeout,
		checksums:    checksums{turn: semaphore.NewWeighted(1)},
	}, nil
}

func newClient(settings aws.Config, endpoint string) *s3.Client {
	return s3.NewFromConfig(settings, func(client *s3.Options) {
		if endpoint != "" {
			client.BaseEndpoint = &endpoint
		}
		client.UsePathStyle = client.BaseEndpoint != nil
		client.Region = cmp.Or(client.Region, "us-east-1")
		client.Logger = logging.Nop{}
		// The SDK's own CRC32 breaks some compatible stores, and we send a SHA-256.
		client.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		client.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		client.Retryer = newRetryer()
		client.HTTPSignerV4 = signer{client.HTTPSignerV4}
		transport, ok := client.HTTPClient.(*awshttp.BuildableClient) // The configured client trusts AWS_CA_BUNDLE.
		if !ok {
			transport = awshttp.NewBuildableClient()
		}
		client.HTTPClient = transport.
			WithDialerOptions(func(dialer *net.Dialer) { dialer.Timeout = dialTimeout }).
			WithTransportOptions(func(pool *http.Transport) {
				pool.ResponseHeaderTimeout = storeTimeout
				pool.MaxIdleConnsPerHost = 64
			})
	})
}

// signer leaves Accept-Encoding out of the signature, because Google Cloud Storage rewrites that
// header before checking it. The header is still sent, so that nothing compresses the reply.
type signer struct{ s3.HTTPSignerV4 }

func (s signer) SignHTTP(
	ctx context.Context, credentials aws.Credentials, r *http.Request, payloadHash, service, region string, at time.Time, options ...func(*v4.SignerOptions),
) error {
	r.Header.Del("Accept-Encoding")
	defer r.Header.Set("Accept-Encoding", "identity")
	return s.HTTPSignerV4.SignHTTP(ctx, credentials, r, payloadHash, service, region, at, options...)
}

func (s *Store) checkFormat(ctx context.Context) error {
	content, _, err := s.Open(ctx, formatKey, 0)
	if errors.Is(err, blob.ErrNotFound) {
		text := fmt.Sprintln(format)
		return s.Put(ctx, formatKey, strings.NewReader(text), blob.DigestOf([]byte(text)))
	} else if err != nil {
		return err
	}
	defer content.Close()
	var stored int
	if _, err := fmt.Fscan(content, &stored); err != nil {
		return fmt.Errorf("the object %q should hold a format number: %w", formatKey, err)
	}
	if stored > format {
		return fmt.Errorf("the S3 bucket %q is in format %d, and this bothyd reads formats up to %d: %w", s.bucket, stored, format, errNewerFormat)
	}
	return nil
}
