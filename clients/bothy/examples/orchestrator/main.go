// Command orchestrator prepares a project for one agent run: it mints the run's token,
// uploads files with it, waits for their text, and revokes it.
//
//	go run ./clients/bothy/examples/orchestrator acme q3.pdf deck.pptx
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: orchestrator PROJECT FILE…")
	}
	owner, err := bothy.New(os.Getenv("BOTHY_URL"), os.Getenv("BOTHY_TOKEN"))
	if err == nil {
		err = run(context.Background(), owner, os.Args[1], os.Args[2:], os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, owner *bothy.Client, project string, files []string, out io.Writer) (err error) {
	token, err := owner.CreateAgentToken(ctx, project, models.CreateAgentTokenRequest{
		Agent: "analyst", WritePaths: []string{"files/inbox"}, TTLSeconds: 3600,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, owner.RevokeAgentToken(context.WithoutCancel(ctx), project, token.ID)) }()

	agent, err := bothy.New(owner.URL(), token.Token)
	if err != nil {
		return err
	}
	repo := agent.Repo(project, "files")
	version, err := upload(ctx, repo, files)
	if err != nil {
		return err
	}

	waiting, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	manifest, err := repo.AwaitParsed(waiting, models.GetManifestParams{Version: &version, Path: new("inbox")})
	for _, document := range manifest {
		fmt.Fprintf(out, "%s: %s\n", document.Path, document.Status)
	}
	// Here a sandbox would start, with token.Token as its BOTHY_TOKEN.
	return err
}

// upload streams the files to LFS, and then lands them all as one version.
func upload(ctx context.Context, repo *bothy.Repo, files []string) (version int64, err error) {
	var uploads []bothy.Upload
	submission := models.Submission{Message: "Add the inputs"}
	for _, file := range files {
		upload, err := bothy.NewUpload(file, func() (io.ReadCloser, error) { return os.Open(file) })
		if err != nil {
			return 0, err
		}
		uploads = append(uploads, upload)
		submission.Changes = append(submission.Changes, models.Change{Op: models.ChangeOpPut, Path: "inbox/" + filepath.Base(file), LFS: &upload.Object})
	}
	if err := repo.Upload(ctx, uploads, nil); err != nil {
		return 0, err
	}
	result, err := repo.Submit(ctx, submission)
	return result.Version, err
}
