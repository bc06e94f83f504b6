package bothy

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// Tags returns the named versions, the newest version first.
func (r *Repo) Tags(ctx context.Context) ([]models.Tag, error) { return r.tags(ctx, nil) }

func (r *Repo) tags(ctx context.Context, name *string) ([]models.Tag, error) {
	list, err := read[models.TagList](ctx, r, func(server string) (*http.Request, error) {
		return client.NewListTagsRequest(server, r.project, r.name, &models.ListTagsParams{Name: name})
	})
	return list.Items, err
}

// Tag returns the tag with a name, or a Problem with CodeNotFound.
func (r *Repo) Tag(ctx context.Context, name string) (models.Tag, error) {
	found, err := r.tags(ctx, &name)
	if err != nil {
		return models.Tag{}, err
	}
	if len(found) == 0 {
		return models.Tag{}, &Problem{Problem: models.Problem{
			Status: http.StatusNotFound, Title: http.StatusText(http.StatusNotFound), Code: CodeNotFound, Missing: "tag",
			Detail: fmt.Sprintf("%s has no tag %q that this token can see", r, name), Hint: "Give a version's number, or list the tags to see their names.",
		}}
	}
	return found[0], nil
}

// ParseVersion reads a version's number, such as "41" or "v41". No tag has such a name.
func ParseVersion(text string) (version int64, isNumber bool) {
	number, err := strconv.ParseUint(strings.TrimPrefix(text, "v"), 10, 63)
	return int64(number), err == nil
}

// Version returns the version that a number or a tag's name stands for. Only a name needs the server.
func (r *Repo) Version(ctx context.Context, numberOrTag string) (int64, error) {
	if version, isNumber := ParseVersion(numberOrTag); isNumber {
		return version, nil
	}
	tag, err := r.Tag(ctx, numberOrTag)
	return tag.Version, err
}

// CreateTag names a version, by default the head, and keeps its content through compaction.
func (r *Repo) CreateTag(ctx context.Context, request models.CreateTagRequest) (models.Tag, error) {
	if request.Version == nil {
		// With the version fixed, a resend is the same request even if the head moves.
		head, err := r.Head(ctx)
		if err != nil {
			return models.Tag{}, err
		}
		request.Version = &head.Version
	}
	return fetch[models.Tag](ctx, r.client, call{repo: r, write: true, resend: true, build: func(server string) (*http.Request, error) {
		return client.NewCreateTagRequest(server, r.project, r.name, request)
	}})
}

// DeleteTag deletes a tag. If its version has been compacted and has no other tag, the content is then gone.
func (r *Repo) DeleteTag(ctx context.Context, name string) error {
	_, err := fetch[struct{}](ctx, r.client, call{repo: r, write: true, build: func(server string) (*http.Request, error) {
		return client.NewDeleteTagRequest(server, r.project, r.name, &models.DeleteTagParams{Name: name})
	}})
	return err
}
