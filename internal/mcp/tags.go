package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/report"
)

func (s *server) addTags() {
	addTool(s, "tags", reads, "List the named versions. Every tool takes such a name in place of a version's number.", listTags)
	addTool(s, "tag", adds, "Name a version, so that its content is kept for good.", createTag)
	s.tools.AddReceivingMiddleware(s.resolveTags)
}

func listTags(ctx context.Context, repo *bothy.Repo, _ inRepo) (string, error) {
	tags, err := repo.Tags(ctx)
	return report.Tags(tags), err
}

type tagInput struct {
	inRepo
	Name    string `json:"name" jsonschema:"such as sent-to-client"`
	Version *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
}

func createTag(ctx context.Context, repo *bothy.Repo, in tagInput) (string, error) {
	tag, err := repo.CreateTag(ctx, models.CreateTagRequest{Name: in.Name, Version: in.Version})
	return fmt.Sprintf("Version %d is now %s.", tag.Version, tag.Name), err
}

// versionArguments returns the names of the arguments that are a version, in any tool.
func versionArguments() []string { return []string{"version", "since", "base"} }

// inputSchema lets each version in a tool's input be a string too.
func inputSchema[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // The input types are fixed, and the tests add every tool.
	}
	for _, name := range versionArguments() {
		if property := schema.Properties[name]; property != nil {
			property.Types = append(slices.DeleteFunc(slices.Concat(property.Types, []string{property.Type}), func(t string) bool { return t == "" }), "string")
			property.Type = ""
			property.Description += "; a number, or a tag's name"
		}
	}
	return schema
}

// resolveTags replaces each version that is given as a string with its number, before a tool reads its input.
func (s *server) resolveTags(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			resolved, err := s.withNumbers(ctx, call.Params.Arguments)
			if err != nil {
				return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: explain(err)}}}, nil
			}
			call.Params.Arguments = resolved
		}
		return next(ctx, method, request)
	}
}

func (s *server) withNumbers(ctx context.Context, encoded json.RawMessage) (json.RawMessage, error) {
	var arguments map[string]json.RawMessage
	var in inRepo
	// The tool itself reports arguments of the wrong shape.
	_, _ = json.Unmarshal(encoded, &arguments), json.Unmarshal(encoded, &in)
	changed := false
	for _, name := range versionArguments() {
		var typed *string
		if json.Unmarshal(arguments[name], &typed) != nil || typed == nil {
			continue
		}
		repo, err := s.repo(ctx, in.Repo)
		if err != nil {
			return nil, err
		}
		version, err := repo.Version(ctx, *typed)
		if err != nil {
			return nil, err
		}
		arguments[name], changed = fmt.Append(nil, version), true
	}
	if !changed {
		return encoded, nil
	}
	return json.Marshal(arguments)
}
