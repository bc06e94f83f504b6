package mcp_test

import (
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
)

func testArguments(a agent) {
	t := a.t
	a.ok("write", args{"path": 2026, "text": json.Number("1.10"), "base": nil, "repo": nil, "message": ""})
	a.ok("append", args{"path": "2026", "text": true})
	for _, version := range []any{1, "1", " 1", json.Number("1.0")} {
		assert.Equal(t, "2026 at version 1\n1.10", a.ok("read", args{"path": "2026", "version": version, "lines": "5", "parsed": "False", "start_line": ""}))
	}
	assert.Contains(t, a.ok("list", args{"recursive": "true", "path": nil}), "2026")
	assert.NotContains(t, a.refused("read", args{"path": "2026", "pages": 61}), "usage")
	a.ok("submit", args{"changes": `[{"op": "write", "path": "a.md", "text": "😀 \\ud83d"}]`, "reads": "2026", "base": "2"})
	assert.Equal(t, "a.md at version 3\n😀 \\ud83d", a.ok("read", args{"path": "a.md"}))

	for want, arguments := range map[string]args{
		`no argument "bse"\nhint: There are: repo, path, message, text, base`: {"path": "a.md", "text": "x", "bse": 3},
		`"text" is missing`:           {"path": "a.md", "text": nil},
		`"text" must be a text`:       {"path": "a.json", "text": args{"a": 1}},
		`"base" must be a whole`:      {"path": "a.md", "text": "x", "base": -1},
		`"base" must be a whole numb`: {"path": "a.md", "text": "x", "base": 1.5},
		`not valid Unicode`:           {"path": "b.md", "text": json.RawMessage(`"\ud83d\ude00 \ud83d"`)},
	} {
		assert.Regexp(t, "^usage: .*"+want, a.refused("write", arguments))
	}
}

func testRepos(a agent) {
	t, project := a.t, a.person.Project()
	admin := a.door.Admin()
	admin.Do("POST", "/projects/"+project+"/repos", `{"name": "brain"}`).Want(201)
	a.ok("write", args{"repo": "brain", "path": "idea.md", "text": "Idea\n"})
	for _, name := range []string{"brain", project + "/brain", "/brain/"} {
		assert.Contains(t, a.ok("list", args{"repo": name}), "idea.md")
	}
	for _, name := range []string{"", "files", project} {
		assert.Contains(t, a.ok("list", args{"repo": name}), project+"/files at version 0\n[other repositories, for the repo argument: "+project+"/brain]\n")
	}
	assert.Contains(t, a.refused("list", args{"repo": "brian"}), "brain, files")
	assert.Contains(t, a.refused("list", args{"repo": project + "/files/notes"}), "A folder belongs in path")

	scoped := a.as(admin.CreateAgentToken(project, models.CreateAgentTokenRequest{Agent: "narrow", ReadPaths: []string{"brain"}}).Token)
	assert.Regexp(t, "^"+project+`/brain at version 1\n[^[]*idea.md`, scoped.ok("list", nil))

	user := admin.CreateUser("of-" + project)
	admin.SetMember(project, "of-"+project, "reader")
	assert.Contains(t, a.as(user.Token).ok("list", args{"repo": "brain"}), "idea.md")
	admin.CreateProject(project + "-2")
	admin.SetMember(project+"-2", "of-"+project, "reader")
	assert.Contains(t, a.as(user.Token).refused("list", nil), project+", "+project+"-2")

	admin.Do("POST", "/projects/"+project+"/repos", args{"name": project}).Want(201)
	assert.Contains(t, a.refused("list", args{"repo": project}), "both a project and a repository")
}

// maxToolListBytes is a budget, because the list is sent with every call to a model.
const maxToolListBytes = 12_500

func testSchemas(a agent) {
	t := a.t
	listed, err := a.session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	effects := map[string][]string{}
	for _, tool := range listed.Tools {
		checkPortable(t, tool.Name, tool.InputSchema.(args))
		effects[effectOf(tool.Annotations)] = append(effects[effectOf(tool.Annotations)], tool.Name)
	}
	assert.Equal(t, map[string][]string{
		"reads":    {"changes", "explore", "history", "list", "read", "search", "tags"},
		"adds":     {"append", "download", "tag"},
		"destroys": {"delete", "edit", "move", "set_cells", "submit", "undo", "upload", "write"},
	}, effects)
	encoded, err := json.Marshal(listed.Tools)
	require.NoError(t, err)
	assert.Less(t, len(encoded), maxToolListBytes)
}

func effectOf(annotations *sdk.ToolAnnotations) string {
	if annotations.ReadOnlyHint {
		return "reads"
	} else if *annotations.DestructiveHint {
		return "destroys"
	}
	return "adds"
}

// checkPortable allows only what Gemini's function declarations take.
func checkPortable(t *testing.T, name string, schema args) {
	allowed := []string{"type", "description"}
	switch schema["type"] {
	case "object":
		allowed = append(allowed, "properties", "required")
		require.NotEmpty(t, schema["properties"], name)
		for member, property := range schema["properties"].(args) {
			assert.Regexp(t, `^[a-z_]{1,64}$`, member)
			checkPortable(t, name+"."+member, property.(args))
		}
		required, _ := schema["required"].([]any)
		for _, member := range required {
			assert.Contains(t, schema["properties"], member, name)
		}
	case "array":
		allowed = append(allowed, "items")
		checkPortable(t, name+"[]", schema["items"].(args))
	default:
		assert.Contains(t, []any{"string", "integer", "boolean"}, schema["type"], name)
	}
	for keyword := range schema {
		assert.Contains(t, allowed, keyword, name)
	}
}
