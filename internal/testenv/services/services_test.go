package services_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/services"
)

func TestRedisKeepsItsDataAcrossAKill(t *testing.T) {
	server := services.Redis(t)
	client := redis.NewClient(&redis.Options{Addr: server.Address, DialerRetries: 1})
	defer client.Close()
	require.NoError(t, client.Set(t.Context(), "key", "value", 0).Err())
	server.Stop()
	require.Error(t, client.Ping(t.Context()).Err())
	server.Start()
	require.Equal(t, "value", client.Get(t.Context(), "key").Val())
}

func TestS3KeepsItsBucketAcrossAKill(t *testing.T) {
	server := services.S3(t)
	bucket := &s3.HeadBucketInput{Bucket: &server.Bucket}
	server.Stop()
	_, err := server.Client().HeadBucket(t.Context(), bucket)
	require.Error(t, err)
	server.Start()
	_, err = server.Client().HeadBucket(t.Context(), bucket)
	require.NoError(t, err)
}
