// Package mcp offers repositories to agent frameworks as tools, for both `bothy mcp` and the server's /mcp. The tools
// call the REST API with the caller's token. They keep no files: a write names the version that it was based on, and
// the server merges or refuses.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

const (
	// textBudget bounds the content of a reply, and maxReply all of it.
	textBudget = 24 << 10
	maxReply   = 32 << 10
)

const instructions = `A workspace shared with people and other agents. Every write is a numbered version, saved at once.
Start with changes if you know a version that you saw before, else with list. To answer a question from documents, use explore, then read the pages that it names.
read gives the version that it read. Pass that as base when you change that file, so that others' edits are merged or reported, and never lost. Prefer edit and append to write.
Leave repo out, unless you mean another repository that list names.`

// Server holds the tools. It has no state, so any number of callers can share it.
type Server struct{ tools *sdk.Server }

// New returns a server that reports the given version of Bothy.
func New(version string) *Server {
	s := &Server{sdk.NewServer(&sdk.Implementation{Name: "bothy", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		// The list never changes, so no client needs to keep a stream open.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})}
	s.addReading()
	s.addWriting()
	s.addTags()
	s.addLinks()
	return s
}

// Answer serves one HTTP request, whose size and origin the server has checked. The client must have the
// request's own token, which is described by token. Nothing is remembered from one request to the next.
func (s *Server) Answer(w http.ResponseWriter, r *http.Request, client *bothy.Client, token models.Token) {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.tools }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: -1,
		// The library's check would refuse every request that comes through a reverse proxy on the same machine.
		DisableLocalhostProtection: true,
	})
	r = r.Clone(context.WithValue(r.Context(), callerKey{}, &caller{client: client, known: &token}))
	// The library insists on both types, although every reply is JSON.
	r.Header.Set("Accept", "application/json, text/event-stream")
	handler.ServeHTTP(w, r)
}

// callerKey carries the caller through the library, to the tool that it calls.
type callerKey struct{}

// effect says what a tool does to the repository, for the annotations that MCP clients see.
type effect int

const (
	reads effect = iota
	adds
	replaces
)

// answer is a tool's reply. Png is a picture that follows the text.
type answer struct {
	text string
	png  []byte
}

// addTool adds a tool that answers with text.
func addTool[In any](s *Server, name string, does effect, description string, run func(context.Context, repository, In) (string, error)) {
	addRichTool(s, name, does, description, func(ctx context.Context, repo repository, in In) (answer, error) {
		text, err := run(ctx, repo, in)
		return answer{text: text}, err
	})
}

func addRichTool[In any](s *Server, name string, does effect, description string, run func(context.Context, repository, In) (answer, error)) {
	schema := inputSchema[In]()
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: does == reads, DestructiveHint: new(does == replaces), OpenWorldHint: new(false),
	}}
	s.tools.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		by, ok := ctx.Value(callerKey{}).(*caller)
		if !ok {
			return nil, errors.New("the call has no caller")
		}
		var in In
		repo, err := by.understand(ctx, schema, request.Params.Arguments, &in)
		if err != nil {
			return result(answer{}, err), nil
		}
		return result(run(ctx, repo, in)), nil
	})
}

// understand reads a call's arguments into in, and returns the repository that they name.
func (c *caller) understand(ctx context.Context, schema *jsonschema.Schema, encoded json.RawMessage, in any) (repo repository, err error) {
	arguments, err := decodeArguments(encoded)
	if err != nil {
		return repo, err
	}
	name, _ := asText(arguments["repo"])
	if repo, err = c.repository(ctx, name); err != nil {
		return repo, err
	}
	return repo, converter{tag: func(name string) (int64, error) { return repo.Version(ctx, name) }}.fill(in, schema, arguments)
}

func result(got answer, err error) *sdk.CallToolResult {
	if err != nil {
		got = answer{text: explain(err)}
	}
	if len(got.text) > maxReply {
		const marker = "\n[cut: ask for less]"
		got.text = strings.ToValidUTF8(got.text[:maxReply-len(marker)], "") + marker
	}
	content := []sdk.Content{&sdk.TextContent{Text: got.text}}
	if got.png != nil {
		content = append(content, &sdk.ImageContent{Data: got.png, MIMEType: "image/png"})
	}
	return &sdk.CallToolResult{IsError: err != nil, Content: content}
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
