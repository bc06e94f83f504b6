package services

import (
	"context"
	"net"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

const (
	accessKey = "test-access-key"
	secretKey = "test-secret-key"
	region    = "us-east-1"
)

// S3Server is a versitygw with one empty bucket.
type S3Server struct {
	*Server
	// Endpoint and Bucket are what --s3-endpoint and --s3-bucket take.
	Endpoint, Bucket string
}

// S3 starts a server.
func S3(t testing.TB) *S3Server {
	t.Helper()
	address := testenv.FreeAddress(t)
	server := &S3Server{Endpoint: "http://" + address, Bucket: "bothy"}
	client := server.Client()
	server.Server = run(t, address, recipe{
		program: "versitygw", howToGet: "go install github.com/versity/versitygw/cmd/versitygw@v1.8.0",
		image: "versity/versitygw:v1.8.0",
		arguments: func(host, port, dir string) []string {
			return []string{"--quiet", "--keep-alive", "--port", net.JoinHostPort(host, port), "posix", dir}
		},
		env: map[string]string{"ROOT_ACCESS_KEY": accessKey, "ROOT_SECRET_KEY": secretKey},
		ready: func(ctx context.Context) error {
			_, err := client.ListBuckets(ctx, nil)
			return err
		},
	})
	_, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &server.Bucket})
	require.NoError(t, err)
	return server
}

// Config holds the server's credentials, and takes nothing from the environment.
func (s *S3Server) Config() aws.Config {
	return aws.Config{Region: region, Credentials: credentials.NewStaticCredentialsProvider(accessKey, secretKey, "")}
}

// Env returns the same credentials as NAME=value pairs, for another process.
func (s *S3Server) Env() []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey, "AWS_SESSION_TOKEN=",
		"AWS_REGION=" + region, "AWS_EC2_METADATA_DISABLED=true",
	}
}

// Client reaches the server directly, and never retries.
func (s *S3Server) Client() *s3.Client {
	return s3.NewFromConfig(s.Config(), func(options *s3.Options) {
		options.BaseEndpoint = &s.Endpoint
		options.UsePathStyle = true
		options.Retryer = aws.NopRetryer{}
	})
}
