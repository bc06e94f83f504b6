package browser

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

func TestTheBucketsCORSRuleLetsAPageMoveLargeFiles(t *testing.T) {
	text, err := os.ReadFile("../../deployments/aws/bucket-cors.json")
	require.NoError(t, err)
	var cors types.CORSConfiguration
	require.NoError(t, json.Unmarshal(text, &cors))
	store := services.S3(t)
	runTheSDKInAPage(t, func(origin string) harness.Options {
		cors.CORSRules[0].AllowedOrigins = []string{origin}
		_, err := store.Client().PutBucketCors(t.Context(), &s3.PutBucketCorsInput{Bucket: &store.Bucket, CORSConfiguration: &cors})
		require.NoError(t, err)
		return harness.Options{Flags: []string{"--s3-bucket", store.Bucket, "--s3-endpoint", store.Endpoint}, Env: store.Env()}
	})
}
