// Command librarian follows a project's files, and folds each change into a page of its
// knowledge repository "brain". People may edit that page meanwhile. Stopped at any
// moment and started again, it misses no version and repeats none.
//
//	bothy repo create acme/brain --kind knowledge
//	BOTHY_TOKEN=$(bothy token create acme --agent librarian --write-path brain) \
//		go run ./clients/bothy/examples/librarian acme
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const (
	page = "changes.md"
	// bookmark is the file that records the last version of the files which the page covers.
	bookmark = "librarian/bookmark"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: librarian PROJECT")
	}
	client, err := bothy.New(os.Getenv("BOTHY_URL"), os.Getenv("BOTHY_TOKEN"))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(run(context.Background(), client.Repo(os.Args[1], "files"), client.Repo(os.Args[1], "brain")))
}

func run(ctx context.Context, files, brain *bothy.Repo) error {
	head, err := brain.Head(ctx)
	if err != nil {
		return err
	}
	base := head.Version
	told, err := readBookmark(ctx, brain, base)
	if err != nil {
		return err
	}
	for event, err := range files.Events(ctx, told) {
		if err != nil {
			return err
		}
		// The note and the bookmark land together. Reads makes a second librarian a conflict.
		result, err := brain.Submit(ctx, models.Submission{
			Base: &base, OnStale: models.OnStaleReplay, Reads: []string{bookmark},
			Message: fmt.Sprintf("Note version %d of the files", event.Version),
			Changes: []models.Change{
				{Op: models.ChangeOpAppend, Path: page, Text: new(summarize(event))},
				bothy.Put(bookmark, fmt.Appendln(nil, event.Version)),
			},
		})
		if err != nil {
			return err
		}
		base = result.Version
	}
	return nil
}

func readBookmark(ctx context.Context, brain *bothy.Repo, at int64) (version int64, err error) {
	content, err := brain.File(ctx, models.GetFileParams{Path: bookmark, Version: &at})
	if bothy.HasCode(err, bothy.CodeNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer content.Close()
	_, err = fmt.Fscan(content, &version)
	return version, err
}

// summarize is where a real librarian would give files.Diff to a model.
func summarize(event models.HistoryItem) string {
	subject, _, _ := strings.Cut(event.Message, "\n")
	return fmt.Sprintf("- Version %d by %s: %s\n", event.Version, event.User, subject)
}
