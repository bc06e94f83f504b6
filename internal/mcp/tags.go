package mcp

import (
	"context"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/report"
)

func (s *Server) addTags() {
	addTool(s, "tags", reads, "List the named versions.", listTags)
	addTool(s, "tag", adds, "Name a version, so that its content is kept for good.", createTag)
}

func listTags(ctx context.Context, repo repository, _ inRepo) (string, error) {
	tags, err := repo.Tags(ctx)
	return report.Tags(tags), err
}

type tagInput struct {
	inRepo
	Name    string `json:"name" jsonschema:"such as sent-to-client"`
	Version *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
}

func createTag(ctx context.Context, repo repository, in tagInput) (string, error) {
	tag, err := repo.CreateTag(ctx, models.CreateTagRequest{Name: in.Name, Version: in.Version})
	return fmt.Sprintf("Version %d is now %s.", tag.Version, tag.Name), err
}
