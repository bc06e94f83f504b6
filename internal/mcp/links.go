package mcp

import (
	"context"
	"fmt"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

func (s *Server) addLinks() {
	// A link gives the file to whoever has it, so a client should not make one unasked, as it may with a read.
	addTool(s, "download", adds, "Get a link to a file's real bytes, for a shell or a person's browser.", download)
	addTool(s, "upload", replaces, "Get a link to which a shell or a person's browser can send any file.", upload)
}

type downloadInput struct {
	inRepo
	Path    string `json:"path"`
	Version *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
}

func download(ctx context.Context, repo repository, in downloadInput) (string, error) {
	if in.Version == nil {
		head, err := repo.Head(ctx)
		if err != nil {
			return "", err
		}
		in.Version = &head.Version
	}
	file, err := repo.fileAt(ctx, pathrule.Clean(in.Path), in.Version)
	if err != nil {
		return "", err
	}
	link, err := repo.Link(ctx, models.CreateFileLinkRequest{Path: file.Path, Version: in.Version})
	return fmt.Sprintf("%s at version %d, %s. For 15 minutes, anyone with this link can download it:\n%s\nIn a shell: curl -fo FILE 'LINK'",
		file.Path, *in.Version, phrase.Size(file.Size), link.URL), err
}

type uploadInput struct {
	inWrite
	Base *int64 `json:"base,omitempty" jsonschema:"the version at which you downloaded it; absent for a new file"`
}

func upload(ctx context.Context, repo repository, in uploadInput) (string, error) {
	path := pathrule.Clean(in.Path)
	if _, err := repo.fileAt(ctx, path, nil); err == nil && in.Base == nil {
		return "", phrase.Mistakef(bothy.CodeConflict, "%s exists already", path).WithHint("Choose another path, or call download and pass its version as base.")
	} else if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) {
		return "", err
	}
	link, err := repo.Link(ctx, models.CreateFileLinkRequest{Path: path, Upload: true, Version: in.Base, Message: in.Message})
	repo.forget(path)
	return fmt.Sprintf("Nothing is saved yet. For 15 minutes, anyone with this link can save one file as %s:\n%s\n"+
		"In a shell: curl --fail-with-body -T FILE 'LINK'\nA person can open it in a browser. Afterwards, list shows the file.", path, link.URL), err
}

// fileAt describes a file, and refuses a folder or a symbolic link.
func (r repository) fileAt(ctx context.Context, path string, version *int64) (models.TreeItem, error) {
	for item, err := range r.Tree(ctx, models.ListTreeParams{Path: optional(path), Version: version, Limit: new(1)}) {
		if err != nil || item.Type == "file" && pathrule.AsSeen(item.Path) == pathrule.AsSeen(path) {
			return item, err
		}
		break
	}
	return models.TreeItem{}, usage("%.200q is not a file", path).WithHint("Give one file's whole path. list shows them.")
}
