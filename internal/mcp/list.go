package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

const entriesPerReply = 200

type listInput struct {
	inRepo
	Path      string `json:"path,omitempty" jsonschema:"a folder; the top one if absent"`
	Recursive bool   `json:"recursive,omitempty"`
	Version   *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
	Skip      uint   `json:"skip,omitempty" jsonschema:"entries to skip, to go on with a long list"`
}

func list(ctx context.Context, repo repository, in listInput) (string, error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return "", err
	}
	version := *cmp.Or(in.Version, &head.Version)
	var text strings.Builder
	fmt.Fprintf(&text, "%s at version %d\n", repo, version)
	if len(head.ReadPaths) > 0 && scope(in.Path) == nil {
		fmt.Fprintf(&text, "[you can read and write only within: %s]\n", strings.Join(head.ReadPaths, ", "))
	}
	if scope(in.Path) == nil && in.Skip == 0 {
		if others := repo.neighbours(ctx); len(others) > 0 {
			fmt.Fprintf(&text, "[other repositories, for the repo argument: %s]\n", someOf(others))
		}
	}
	var seen uint
	for item, err := range repo.Tree(ctx, models.ListTreeParams{Path: scope(in.Path), Version: &version, Recursive: &in.Recursive}) {
		if err != nil {
			return "", err
		}
		if seen >= in.Skip && (seen-in.Skip == entriesPerReply || text.Len() > textBudget) {
			fmt.Fprintf(&text, "[more: call again with version=%d and skip=%d]\n", version, seen)
			break
		}
		seen++
		if seen > in.Skip {
			note, err := documentNote(ctx, repo, version, item)
			if err != nil {
				return "", err
			}
			fmt.Fprintln(&text, report.Entry(item)+note)
		}
	}
	if seen == 0 {
		text.WriteString("No files\n")
	}
	return text.String(), nil
}

// documentNote asks about each document by itself, because a folder's manifest also has all that is below it.
func documentNote(ctx context.Context, repo repository, version int64, item models.TreeItem) (string, error) {
	if item.Type != "file" || !artifact.IsDocument(artifact.File{Path: item.Path, InLFS: item.LFS, Empty: item.Size == 0}) {
		return "", nil
	}
	for document, err := range repo.Manifest(ctx, models.GetManifestParams{Path: &item.Path, Version: &version}) {
		note := "  " + string(document.Status)
		if document.Metadata.Pages > 0 {
			note += ", " + phrase.Count(document.Metadata.Pages, "page")
		}
		return note, err
	}
	return "", nil
}
