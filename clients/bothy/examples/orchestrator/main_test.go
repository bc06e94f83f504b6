package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestUploadsAwaitsAndRevokes(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	owner, err := bothy.New(server.URL, server.AdminToken())
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "memo.rtf")
	require.NoError(t, os.WriteFile(file, []byte(`{\rtf1\ansi Revenue rose.\par}`), 0o600))

	var out strings.Builder
	require.NoError(t, run(t.Context(), owner, "acme", []string{file}, &out))

	assert.Equal(t, "inbox/memo.rtf: ready\n", out.String())
	tokens, err := bothy.Collect(owner.AgentTokens(t.Context(), "acme", models.ListAgentTokensParams{}))
	require.NoError(t, err)
	assert.Empty(t, tokens)
}
