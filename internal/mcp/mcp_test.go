package mcp_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

type args = map[string]any

// agent is a real client of a real "bothy mcp" or /mcp, with a project of its own that a person edits too.
type agent struct {
	t       *testing.T
	session *sdk.ClientSession
	person  *bothy.Repo
	door    door
	token   models.NewToken
}

// door is one way to the tools of a server.
type door struct {
	*harness.Server
	overHTTP bool
}

// bearer adds a token to each request.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func (d door) command(t *testing.T, token string) *exec.Cmd {
	command := exec.Command(filepath.Join(harness.Bin(t), "bothy"), "mcp")
	command.Dir = t.TempDir()
	command.Env = []string{"BOTHY_URL=" + d.URL, "BOTHY_TOKEN=" + token}
	return command
}

func (d door) connect(t *testing.T, token string) *sdk.ClientSession {
	var transport sdk.Transport = &sdk.CommandTransport{Command: d.command(t, token), TerminateDuration: harness.Patience}
	if d.overHTTP {
		transport = &sdk.StreamableClientTransport{Endpoint: d.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}}
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close(), "it ends cleanly with its input") })
	return session
}

func (d door) newAgent(t *testing.T, project string, writePaths ...string) agent {
	d.Admin().CreateProject(project)
	token := d.Admin().CreateAgentToken(project, models.CreateAgentTokenRequest{Agent: "helper", Run: "r1", WritePaths: writePaths})
	client, err := bothy.New(d.URL, d.AdminToken())
	require.NoError(t, err)
	return agent{t, d.connect(t, token.Token), client.Repo(project, "files"), d, token}
}

// as returns another client of the same project.
func (a agent) as(token string) agent {
	a.session = a.door.connect(a.t, token)
	return a
}

func (a agent) call(tool string, arguments args, fails bool) string {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(a.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	require.Equal(a.t, fails, result.IsError, text)
	assert.Less(a.t, len(text), 33<<10)
	return text
}

func (a agent) ok(tool string, arguments args) string {
	a.t.Helper()
	return a.call(tool, arguments, false)
}

func (a agent) refused(tool string, arguments args) string {
	a.t.Helper()
	return a.call(tool, arguments, true)
}

func (a agent) personSubmits(changes ...models.Change) {
	head, err := a.person.Head(a.t.Context())
	require.NoError(a.t, err)
	_, err = a.person.Submit(a.t.Context(), models.Submission{Base: &head.Version, Message: "By hand", Changes: changes})
	require.NoError(a.t, err)
}

func TestTools(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	for transport, d := range map[string]door{"stdio": {server, false}, "http": {server, true}} {
		for name, test := range map[string]func(agent){
			"writes": testWrites, "pictures": testPictures, "edits": testEdits, "places": testPlaces, "tags": testTags, "encodings": testEncodings,
			"long": testLongReplies, "cells": testCells, "arguments": testArguments, "repos": testRepos, "submit": testSubmit, "undo": testUndo,
			"claims": testClaims, "links": testLinks, "schemas": testSchemas,
		} {
			t.Run(transport+"/"+name, func(t *testing.T) { test(d.newAgent(t, transport+"-"+name)) })
		}
		t.Run(transport+"/documents", func(t *testing.T) { testDocuments(d.newAgent(t, transport+"-documents", "files/notes")) })
	}
}

func testWrites(a agent) {
	t := a.t
	assert.Equal(t, "Saved as version 1.", a.ok("write", args{"path": "/plan.md", "text": "one\n\ntwo\n\nthree\n"}))
	assert.Contains(t, a.refused("write", args{"path": "plan.md", "text": "blind"}), "pass that version as base")

	a.personSubmits(bothy.Put("plan.md", []byte("ONE\n\ntwo\n\nthree\n")))
	assert.Contains(t, a.ok("write", args{"path": "plan.md", "text": "one\n\ntwo\n\n3\n", "base": 1}), "also holds someone else's change")
	assert.Regexp(t, `^conflict: (?s).*plan\.md`, a.refused("write", args{"path": "plan.md", "text": "1\n\ntwo\n\nthree\n", "base": 1}))
	a.refused("delete", args{"path": "plan.md", "base": 1})
	a.refused("delete", args{"path": "plan.md"})
	assert.Contains(t, a.refused("edit", args{"path": "plan.md", "old": "four", "new": "4"}), "exactly once")

	a.ok("edit", args{"path": "plan.md", "old": "two", "new": "2"})
	a.ok("append", args{"path": "plan.md", "text": "넷\n"})
	a.ok("move", args{"path": "plan.md", "to": "notes/plan.md", "message": "File it"})
	assert.Equal(t, "notes/plan.md at version 6\nONE\n\n2\n\n3\n넷\n", a.ok("read", args{"path": "notes/plan.md"}))
	assert.Equal(t, "plan.md at version 1, from line 3\ntwo\n[more: call again with version=1 and start_line=4]",
		a.ok("read", args{"path": "plan.md", "version": 1, "start_line": 3, "lines": 1}))
	assert.Contains(t, a.refused("read", args{"path": "notes"}), "is a folder")

	assert.Regexp(t, `^6 .* helper for admin \(run r1\): File it\n    R plan.md -> notes/plan.md\n5 `, a.ok("history", args{"path": "notes/plan.md"}))
	assert.Regexp(t, `^5 versions changed 2 files, up to version 6\nhelper (?s).*\nadmin, version 2`, a.ok("changes", args{"since": 1}))
	assert.Contains(t, a.ok("changes", args{"since": 4, "diff": true}), "+넷\n")
	a.ok("delete", args{"path": "notes/", "base": 6})
	assert.NotContains(t, a.ok("list", args{"recursive": true}), "plan.md")
	assert.Contains(t, a.refused("list", args{"repo": a.person.Project() + "/none"}), "not_found")
}

func testPlaces(a agent) {
	a.personSubmits(bothy.Put("q3.md", []byte("Sales rose 4%. Costs were flat.\n")), bothy.Put("list.md", []byte("- tar\n")))
	a.personSubmits(bothy.Put("q3.md", []byte("Sales rose 5%. Costs were flat.\n")))
	a.personSubmits(bothy.Put("q3.md", []byte("Sales rose 5%. Costs were lower.\n")), bothy.Put("list.md", []byte("- tar\n- rope\n")))
	refusal := a.refused("write", args{"path": "q3.md", "text": "Sales rose 7%. Costs were flat.\n", "base": 1})
	assert.Contains(a.t, refusal, "changed in version 2 by admin\n      base:   Sales rose 4%.\n      yours:  Sales rose 7%.\n      theirs: Sales rose 5%.\n")
	assert.Regexp(a.t, `base=3\. .*\n.*your side.*\nSales rose 7%. Costs were lower.\n\n.*their side.*\nSales rose 5%. Costs were lower.\n$`, refusal)
	assert.Contains(a.t, a.ok("write", args{"path": "list.md", "text": "- tar\n- nails\n", "base": 1}), "both insertions were kept")
}

func testEdits(a agent) {
	t := a.t
	a.personSubmits(bothy.Put("q3.md", []byte("Sales rose 4%.\n\nEnd.\n")))
	a.ok("read", args{"path": "q3.md"})
	a.personSubmits(bothy.Put("q3.md", []byte("Sales fell 4%.\n\nEnd.\n")))
	assert.Contains(t, a.refused("edit", args{"path": "q3.md", "old": "4%", "new": "7%"}), "Sales fell 4%.")

	a.ok("read", args{"path": "q3.md"})
	first, second := args{"path": "q3.md", "old": "4%", "new": "7%"}, args{"path": "q3.md", "old": "Sales", "new": "Costs"}
	if a.door.overHTTP {
		// That read may have been another chat's.
		assert.Contains(t, a.refused("edit", first), "needs a base")
		first["base"], second["base"] = 2, 3
	}
	a.ok("edit", first)
	a.ok("edit", second)
	a.ok("append", args{"path": "q3.md", "text": "More"})
	a.ok("append", args{"path": "q3.md", "text": "Last\n"})
	a.ok("edit", args{"path": "q3.md", "old": "More", "new": "Less"})
	assert.Equal(t, "q3.md at version 7\nCosts fell 7%.\n\nEnd.\nLess\nLast\n", a.ok("read", args{"path": "q3.md"}))
	assert.Contains(t, a.ok("changes", args{"since": 2, "words": true}), "-[-Sales-] fell [-4-]%.\n+{+Costs+} fell {+7+}%.\n")
}

func testEncodings(a agent) {
	t := a.t
	a.personSubmits(bothy.Put("old.csv", []byte("M\xfcller\r\n")), bothy.Put("wide.txt", []byte("\xff\xfeM\x00\xfc\x00")),
		bothy.Put("long.txt", []byte(strings.Repeat("\x80\x80\x80\x80\n", 9000))))
	_, err := a.person.AwaitParsed(t.Context(), models.GetManifestParams{})
	require.NoError(t, err)
	assert.Regexp(t, `are a guess.*\nMüller\r\n$`, a.ok("read", args{"path": "old.csv"}))
	assert.Regexp(t, `UTF-16.*\nMü$`, a.ok("read", args{"path": "wide.txt"}))
	assert.Contains(t, a.refused("append", args{"path": "old.csv", "text": "Möller\n"}), "only ASCII")
	assert.Equal(t, strings.Repeat("€€€€\n", 9000), a.follow("read", "long.txt"))
}

func testPictures(a agent) {
	t := a.t
	var chart bytes.Buffer
	require.NoError(t, png.Encode(&chart, image.NewGray(image.Rect(0, 0, 40, 20))))
	a.personSubmits(bothy.Put("chart.png", chart.Bytes()), bothy.Put("notes.md", []byte("Text\n")))
	for _, arguments := range []args{{"path": "chart.png"}, {"path": "chart.png", "image": true, "pages": "1"}} {
		result, err := a.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "read", Arguments: arguments})
		require.NoError(t, err)
		require.Len(t, result.Content, 2)
		size, err := png.DecodeConfig(bytes.NewReader(result.Content[1].(*sdk.ImageContent).Data))
		require.NoError(t, err)
		assert.Equal(t, 2*size.Height, size.Width)
	}
	assert.Contains(t, a.refused("read", args{"path": "chart.png", "image": true, "pages": "1-2"}), "one page")
	assert.Contains(t, a.refused("read", args{"path": "notes.md", "image": true}), "only PDFs and images")
}

func testDocuments(a agent) {
	t := a.t
	a.personSubmits(bothy.Put("memo.rtf", []byte(`{\rtf1\ansi Revenue rose in Lisbon.\par}`)), bothy.Put("noise.bin", []byte("\x00\x01\x02")),
		bothy.Put("misnamed.docx", []byte(`{\rtf1\ansi Costs fell.\par}`)))
	_, err := a.person.AwaitParsed(t.Context(), models.GetManifestParams{})
	require.NoError(t, err)

	assert.Regexp(t, `^misnamed.docx at version 1, parsed text\n(?s).*Costs fell`, a.ok("read", args{"path": "misnamed.docx"}))
	assert.Contains(t, a.ok("read", args{"path": "memo.rtf"}), `\rtf1`)
	assert.NotContains(t, a.ok("read", args{"path": "memo.rtf", "parsed": true}), `\rtf1`)
	assert.Contains(t, a.refused("read", args{"path": "noise.bin"}), "binary")
	assert.Regexp(t, `misnamed.docx:\d+: .*Costs fell`, a.ok("search", args{"query": "costs", "ignore_case": true}))
	assert.Regexp(t, `^== memo.rtf`, a.ok("explore", args{"question": "Where did revenue rise?"}))

	assert.Contains(t, a.refused("write", args{"path": "misnamed.docx", "text": "Costs rose.", "base": 1}), "would damage it")
	assert.Regexp(t, `^forbidden: (?s).*hint: .*notes`, a.refused("write", args{"path": "plan.md", "text": "x"}))
}

var goOn = regexp.MustCompile(`\[more: call again with (.*)\]$`)

// follow calls a tool as its replies say, and joins what follows their headings.
func (a agent) follow(tool, path string) (whole string) {
	for arguments := (args{"path": path}); ; {
		_, text, _ := strings.Cut(a.ok(tool, arguments), "\n")
		more := goOn.FindStringSubmatch(strings.TrimSuffix(text, "\n"))
		if more == nil {
			return whole + text
		}
		text = text[:strings.LastIndex(text, more[0])]
		arguments = args{"path": path}
		for setting := range strings.SplitSeq(more[1], " and ") {
			name, value, _ := strings.Cut(setting, "=")
			arguments[name], _ = strconv.Atoi(value)
		}
		if arguments["skip_bytes"] != nil {
			text = strings.TrimSuffix(text, "\n")
		}
		whole += text
	}
}

func testLongReplies(a agent) {
	long := strings.Repeat("a line\n", 9000) + "x" + strings.Repeat("한", 30_000) + "\nthe end"
	changes, listed := []models.Change{bothy.Put("long.txt", []byte(long))}, ""
	for i := range 450 {
		changes = append(changes, bothy.Put(fmt.Sprintf("many/%03d", i), []byte("x")))
		listed += fmt.Sprintf("many/%03d  1 B\n", i)
	}
	a.personSubmits(changes...)
	assert.Equal(a.t, long, a.follow("read", "long.txt"))
	assert.Equal(a.t, listed, a.follow("list", "many"))
	assert.Regexp(a.t, `at least 950 more \(narrow it with path\)\n$`, a.ok("search", args{"query": "a line"}))
	assert.Contains(a.t, a.ok("changes", args{"since": 0, "diff": true}), "[more: ")
	assert.Contains(a.t, a.refused("read", args{"path": "long.txt", "start_line": 9003}), "ends before that")

	// No hint names a flag or a field that the tools do not have.
	assert.Regexp(a.t, `^contract_violation: .*450 files.*\nhint: These tools cannot delete so many files.*\n$`, a.refused("delete", args{"path": "many", "base": 1}))
	assert.Regexp(a.t, `^conflict: 450 conflicts\n(.*\n){20}  430 more\nhint: `, a.refused("delete", args{"path": "many", "base": 0}))
	assert.Contains(a.t, a.refused("list", args{"repo": "nowhere"}), "hint: Check the repo argument")
}
