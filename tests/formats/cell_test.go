package formats_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

const storesFile = "stores.json"

// stores is what a cell keeps outside its data folder.
type stores struct {
	Redis  map[string]redisKey
	Bucket map[string]object
}

type redisKey struct {
	Dump []byte
	TTL  time.Duration
}

type object struct {
	Content  []byte
	Metadata map[string]string
}

type cell struct {
	harness.Options
	redis *redis.Client
	s3    *services.S3Server
}

func newCell(t *testing.T, data string) cell {
	database := services.Redis(t)
	bucket := services.S3(t)
	client := redis.NewClient(&redis.Options{Addr: database.Address})
	t.Cleanup(func() { _ = client.Close() })
	flags := []string{"--redis", database.URL, "--s3-bucket", bucket.Bucket, "--s3-endpoint", bucket.Endpoint}
	return cell{harness.Options{Data: data, Env: bucket.Env(), Flags: flags}, client, bucket}
}

func TestEveryReleasedCellOpens(t *testing.T) {
	for _, archive := range archives(t, "testdata/cell") {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			dir, known := unpack(t, archive)
			c := newCell(t, filepath.Join(dir, "data"))
			c.load(t, filepath.Join(dir, storesFile))
			server := known.start(t, c.Options)
			known.requireResentOnce(t, server)
			known.requireIntact(t, server)
			runBothyd(t, c.Options, 0, "check")
		})
	}
}

// requireResentOnce expects that resending the fixture's submit changes nothing. It gets the first result again
// or, if its resend key has expired after a day, a conflict with the file that it created.
func (f facts) requireResentOnce(t *testing.T, server *harness.Server) {
	if reply := f.resend(server); reply.Status != http.StatusConflict {
		requireCompatible(t, f.FirstResult, reply.Want(http.StatusOK).Body, "the resend")
	}
}

func (c cell) save(t *testing.T, file string) {
	ctx := t.Context()
	client := c.s3.Client()
	saved := stores{map[string]redisKey{}, map[string]object{}}
	keys, err := c.redis.Keys(ctx, "*").Result()
	require.NoError(t, err)
	for _, key := range keys {
		dump, err := c.redis.Dump(ctx, key).Bytes()
		require.NoError(t, err)
		saved.Redis[key] = redisKey{dump, max(0, c.redis.PTTL(ctx, key).Val())}
	}
	listing, err := client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &c.s3.Bucket})
	require.NoError(t, err)
	for _, listed := range listing.Contents {
		got, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &c.s3.Bucket, Key: listed.Key})
		require.NoError(t, err)
		content, err := io.ReadAll(got.Body)
		require.NoError(t, errors.Join(err, got.Body.Close()))
		saved.Bucket[*listed.Key] = object{content, got.Metadata}
	}
	writeJSON(t, file, saved)
}

func (c cell) load(t *testing.T, file string) {
	encoded, err := os.ReadFile(file)
	require.NoError(t, err)
	var saved stores
	require.NoError(t, json.Unmarshal(encoded, &saved))
	for key, value := range saved.Redis {
		require.NoError(t, c.redis.Restore(t.Context(), key, value.TTL, string(value.Dump)).Err())
	}
	for key, value := range saved.Bucket {
		_, err := c.s3.Client().PutObject(t.Context(), &s3.PutObjectInput{Bucket: &c.s3.Bucket, Key: &key, Body: bytes.NewReader(value.Content), Metadata: value.Metadata})
		require.NoError(t, err)
	}
}
