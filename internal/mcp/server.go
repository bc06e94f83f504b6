// Package mcp offers a repository to agent frameworks as tools. It keeps no files: a write
// names the version that it was based on, and the server merges or refuses.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

const (
	// textBudget bounds the content of a reply, and maxReply all of it.
	textBudget = 24 << 10
	maxReply   = 32 << 10
)

const instructions = `A workspace shared with people and other agents. Every write is a numbered version, saved at once.
Start with changes if you know a version that you saw before, else with list. To answer a question from documents, use explore, then read the pages that it names.
read gives the version that it read. Pass that as base when you write or delete that file, so that others' edits are merged or reported, and never lost. Prefer edit and append to write.`

type server struct {
	client *bothy.Client
	tools  *sdk.Server
	seen   seen

	mu    sync.Mutex
	usual string
}

// Serve answers one client until its input ends. usual is the repository of
// a call that names none, or "" for the files of an agent token's project.
func Serve(ctx context.Context, client *bothy.Client, usual, version string, in io.Reader, out io.Writer) error {
	s := &server{client: client, usual: usual}
	s.tools = sdk.NewServer(&sdk.Implementation{Name: "bothy", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	s.addReading()
	s.addWriting()
	s.addTags()
	err := s.tools.Run(ctx, &stdio{in: in, out: out})
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// inRepo is part of every tool's input.
type inRepo struct {
	Repo string `json:"repo,omitempty" jsonschema:"PROJECT/REPO, if not the usual repository"`
}

func (in inRepo) repoName() string { return in.Repo }

// effect says what a tool does to the repository, for the annotations that MCP clients see.
type effect int

const (
	reads effect = iota
	adds
	replaces
)

type toolInput interface{ repoName() string }

// answer is a tool's reply. Png is a picture that follows the text.
type answer struct {
	text string
	png  []byte
}

// addTool adds a tool that answers with text.
func addTool[In toolInput](s *server, name string, does effect, description string, run func(context.Context, *bothy.Repo, In) (string, error)) {
	addRichTool(s, name, does, description, func(ctx context.Context, repo *bothy.Repo, in In) (answer, error) {
		text, err := run(ctx, repo, in)
		return answer{text: text}, err
	})
}

func addRichTool[In toolInput](s *server, name string, does effect, description string, run func(context.Context, *bothy.Repo, In) (answer, error)) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: inputSchema[In](), Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: does == reads, DestructiveHint: new(does == replaces), OpenWorldHint: new(false),
	}}
	sdk.AddTool(s.tools, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		var got answer
		repo, err := s.repo(ctx, in.repoName())
		if err == nil {
			got, err = run(ctx, repo, in)
		}
		text := got.text
		if err != nil {
			text = explain(err)
		}
		if len(text) > maxReply {
			const marker = "\n[cut: ask for less]"
			text = strings.ToValidUTF8(text[:maxReply-len(marker)], "") + marker
		}
		content := []sdk.Content{&sdk.TextContent{Text: text}}
		if err == nil && got.png != nil {
			content = append(content, &sdk.ImageContent{Data: got.png, MIMEType: "image/png"})
		}
		return &sdk.CallToolResult{IsError: err != nil, Content: content}, nil, nil
	})
}

func (s *server) repo(ctx context.Context, name string) (*bothy.Repo, error) {
	if name == "" {
		var err error
		name, err = s.usualRepo(ctx)
		if err != nil {
			return nil, err
		}
	}
	project, repo, _ := strings.Cut(strings.TrimSuffix(name, "/"), "/")
	repo = cmp.Or(repo, "files")
	if strings.Trim(project, ".") == "" || strings.Trim(repo, ".") == "" || strings.Contains(repo, "/") {
		return nil, phrase.Mistakef(phrase.CodeUsage, "%q does not name a repository", name).WithHint("Write PROJECT/REPO, such as acme/brain.")
	}
	return s.client.Repo(project, repo), nil
}

func (s *server) usualRepo(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.usual != "" {
		return s.usual, nil
	}
	me, err := s.client.Me(ctx)
	if err != nil {
		return "", err
	}
	if me.Token.Project == "" {
		return "", phrase.Mistakef(phrase.CodeUsage, "no repository is named").WithHint("Pass repo, such as acme/files.")
	}
	// Read paths may hide the repository "files".
	repos, err := bothy.Collect(s.client.Repos(ctx, me.Token.Project))
	if err != nil {
		return "", err
	}
	s.usual = me.Token.Project
	if len(repos) > 0 && !slices.ContainsFunc(repos, func(repo models.Repository) bool { return repo.Name == "files" }) {
		s.usual += "/" + repos[0].Name
	}
	return s.usual, nil
}

// optional returns nil for a zero value, which the API takes as absent.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func scope(path string) *string { return optional(pathrule.Clean(path)) }
