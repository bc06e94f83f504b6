package main

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestNotesEachVersionOnceAmongPeoplesEdits(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	client, err := bothy.New(server.URL, server.AdminToken())
	require.NoError(t, err)
	_, err = client.CreateRepo(t.Context(), "acme", models.CreateRepoRequest{Name: "brain", Kind: models.RepoKindKnowledge})
	require.NoError(t, err)
	files, brain := client.Repo("acme", "files"), client.Repo("acme", "brain")

	add := func(repo *bothy.Repo, text string) {
		_, err := repo.Submit(t.Context(), models.Submission{Message: text, Changes: []models.Change{{Op: models.ChangeOpAppend, Path: page, Text: new(text + "\n")}}})
		require.NoError(t, err)
	}
	await := func(want string) {
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			content, err := brain.File(t.Context(), models.GetFileParams{Path: page})
			require.NoError(c, err)
			defer content.Close()
			got, _ := io.ReadAll(content)
			assert.Equal(c, want, string(got))
		}, harness.Patience, harness.Tick)
	}
	start := func() (stop func()) {
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() { ended <- run(ctx, files, brain) }()
		return func() { cancel(); assert.Error(t, <-ended) }
	}

	add(files, "One")
	stop := start()
	await("- Version 1 by admin: One\n")
	add(brain, "A person's remark")
	server.Restart()
	add(files, "Two")
	await("- Version 1 by admin: One\nA person's remark\n- Version 2 by admin: Two\n")
	stop()

	add(files, "Three")
	defer start()()
	await("- Version 1 by admin: One\nA person's remark\n- Version 2 by admin: Two\n- Version 3 by admin: Three\n")
}
