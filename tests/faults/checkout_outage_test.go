package faults_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/services"
)

func TestACheckoutNeedsNoBucket(t *testing.T) {
	r := embedded(t)
	s3 := services.S3(t)
	r.storage.Flags = []string{"--s3-bucket", s3.Bucket, "--s3-endpoint", s3.Endpoint}
	r.storage.Env = s3.Env()
	r.start()
	s := newSandbox(t, r.admin, "acme")
	s.othersSubmit(contents{"notes.md": "text\n", "memo.html": "<p>The memo</p>"})
	require.Contains(t, s.run(0, "checkout", "acme", ".", "--wait-parsed"), "1 document ready")
	s3.Stop()

	s = newSandbox(t, r.admin, "acme")
	output := s.run(0, "checkout", "acme", ".")
	require.Contains(t, output, "warning: the text of documents is not up to date")
	require.NotContains(t, output, "1 document ready")
	require.Equal(t, "text\n", s.files()["notes.md"])

	s3.Start()
	require.Contains(t, s.run(0, "sync", "--wait-parsed"), "1 document ready")
	require.Contains(t, s.Read("_parsed/memo.html.txt"), "The memo")
}
