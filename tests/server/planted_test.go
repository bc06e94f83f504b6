package server_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/tests/harness"
)

const (
	// planted is in every name and text that a contractor must not learn, and in none of the contractor's requests.
	planted  = "zebrafinch"
	files    = "/repos/acme/files"
	ownPath  = "files/clients/own"
	hiddenIn = "clients/other/"
)

type plantedFixture struct {
	*harness.Server
	t     *testing.T
	admin *harness.Client
	model *harness.Model
	// secrets has the planted word, and the hashes that would let a guess be checked.
	secrets []string
	head    int64
	scan    lfs.Pointer
}

func newPlantedFixture(t *testing.T) *plantedFixture {
	model := harness.NewModel(t)
	s := &plantedFixture{Server: harness.Start(t, harness.Options{Flags: model.Flags}), t: t, model: model, secrets: []string{planted}}
	s.admin = s.Admin()
	s.admin.CreateProject("acme")
	s.admin.CreateProject(planted)
	s.admin.Do("POST", "/projects/acme/repos", `{"name": "`+planted+`"}`).Want(201)
	s.admin.Do("POST", "/projects/acme/invitations", `{"role": "reader", "read_paths": ["`+planted+`"]}`).Want(201)
	s.admin.Do("PATCH", files+"/contract", strings.ReplaceAll(`{"keep_both": ["*.md", "W/*", "W.csv"], "allow_secrets": ["W/**"]}`, "W", planted)).Want(200)
	colleague := s.admin.CreateUser(planted)
	s.admin.SetMember("acme", planted, "writer")
	hidden := s.As(colleague.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: planted, Run: "night"}).Token)
	known := s.As(s.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "analyst", Run: "night"}).Token)

	scan := `{\rtf1 The budget of ` + planted + `.}`
	s.scan = lfs.PointerTo([]byte(scan))
	s.land(hidden, "About W", `{"op": "put", "path": "W.md", "text": "The W budget.\n"}`, `{"op": "put", "path": "W.odd", "text": "\u0000W"}`,
		`{"op": "put", "path": "`+hiddenIn+`W.md", "text": "The budget.\n\nW pays.\n"}`, `{"op": "put", "path": "`+hiddenIn+`plan.md", "text": "The W budget.\n"}`,
		fmt.Sprintf(`{"op": "put", "path": "%sscan.pdf", "text": %q}`, hiddenIn, scan))
	s.land(known, "Plan for W too", `{"op": "put", "path": "clients/own/plan.md", "text": "The budget is 4.\n"}`, `{"op": "append", "path": "W.md", "text": "More.\n"}`,
		`{"op": "put", "path": "clients/own/leaving.md", "text": "This is about to leave the folder.\n"}`, `{"op": "put", "path": "clients/own/memo.pdf", "text": "{\\rtf1 Our budget.}"}`)
	s.land(hidden, "Clean up W", `{"op": "put", "path": "`+hiddenIn+`W.md", "text": "The budget.\n"}`)
	s.land(known, "Hand over W", `{"op": "move", "path": "`+hiddenIn+`W.md", "to": "clients/own/arrived.md"}`)
	s.land(known, "Take back for W", `{"op": "move", "path": "clients/own/leaving.md", "to": "W/left.md"}`)
	s.land(hidden, "Go on with W", `{"op": "append", "path": "W/left.md", "text": "W.\n"}`)
	s.land(s.admin, "Raise the budget", `{"op": "put", "path": "clients/own/plan.md", "text": "The budget is 5.\n"}`)
	s.secrets = append(s.secrets, snapshot.BlobID(s.scan.Bytes()))
	s.admin.Do("POST", files+"/tags", `{"name": "for-`+planted+`"}`).Want(201)
	s.admin.Do("GET", files+"/manifest?wait=30", nil).Want(200)
	return s
}

// land submits changes in which W stands for the planted word.
func (s *plantedFixture) land(as *harness.Client, message string, changes ...string) {
	body := fmt.Sprintf(`{"base": %d, "message": %q, "changes": [%s]}`, s.head, message, strings.Join(changes, ","))
	result := harness.Decode[models.WriteResult](as.Do("POST", files+"/submit", strings.ReplaceAll(body, "W", planted)).Want(200))
	s.head, s.secrets = result.Version, append(s.secrets, result.Commit, result.Tree)
}

func plantedPaths() []string {
	return []string{
		"", "clients", "clients/own", "clients/own/plan.md", "clients/own/arrived.md", "clients/own/leaving.md", "clients/own/memo.pdf", "CLIENTS/OTHER",
		hiddenIn, hiddenIn + "plan.md", hiddenIn + "scan.pdf", "_parsed/" + hiddenIn + "scan.pdf.txt", ".gitattributes", "clients/own/../other/plan.md",
	}
}

// queries returns, for every path and version that an operation takes, one query with all its switches off and one with each on.
func (s *plantedFixture) queries(operation *openapi3.Operation) []url.Values {
	all := []url.Values{{}}
	multiply := func(name string, values ...string) {
		var more []url.Values
		for _, query := range all {
			for _, value := range values {
				next := maps.Clone(query)
				if value != "" {
					next.Set(name, value)
				}
				more = append(more, next)
			}
		}
		all = more
	}
	var switches []string
	for _, parameter := range operation.Parameters {
		switch p := parameter.Value; {
		case p.In != openapi3.ParameterInQuery:
		case p.Name == "path":
			multiply(p.Name, plantedPaths()...)
		case p.Name == "version" || p.Name == "to":
			multiply(p.Name, "", "1", "4", "5")
		case p.Name == "from" || p.Name == "since_version":
			multiply(p.Name, "", "0")
		case p.Name == "q":
			multiply(p.Name, "budget", "md")
		case p.Schema.Value.Type.Is("boolean"):
			switches = append(switches, p.Name)
		case p.Required:
			multiply(p.Name, "1")
		}
	}
	for _, query := range slices.Clone(all) {
		for _, name := range switches {
			if query.Get("version") == "" || name == "recursive" {
				all = append(all, maps.Clone(query))
				all[len(all)-1].Set(name, "true")
			}
		}
	}
	return all
}

// bodies returns the requests to try. An operation that is not named here gets the spec's example.
func (s *plantedFixture) bodies(id string, operation *openapi3.Operation) (all []any) {
	add := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	object := fmt.Sprintf(`{"oid": %q, "size": %d}`, s.scan.OID, s.scan.Size)
	for version := range s.head + 1 {
		for _, path := range plantedPaths() {
			switch id {
			case "submit":
				for _, change := range []string{`"op": "put", "text": "The budget is 6.\n"`, `"op": "delete"`, `"op": "move", "to": "clients/own/moved.md"`, `"op": "edit", "old": "budget", "new": "sum"`} {
					add(`{"base": %d, "on_stale": "replay", "dry_run": true, "changes": [{"path": %q, %s}]}`, version, path, change)
				}
				add(`{"base": %d, "dry_run": true, "reads": [%q], "changes": [{"op": "put", "path": "clients/own/new.odd", "text": "\u0000"}]}`, version, path)
			case "restore":
				add(`{"version": %d, "paths": [%q], "base": 2, "dry_run": true}`, version, path)
				add(`{"version": %d, "paths": [%q], "follow_moves": true, "dry_run": true}`, version, path)
			case "compareFiles":
				add(`{"path": "a.xlsx", "before": {"lfs": %s}, "after": {"lfs": %[1]s}}`, object)
			case "mergeFiles":
				add(`{"path": "a.xlsx", "base": {"lfs": %s}, "theirs": {"lfs": %[1]s}, "mine": {"lfs": %[1]s}}`, object)
			case "getTexts":
				add(`{"version": %d, "paths": [%q]}`, version, path)
			}
		}
		switch id {
		case "revert":
			add(`{"version": %d, "dry_run": true}`, version)
			add(`{"version": %d, "base": %[1]d, "dry_run": true, "diffs": true, "skip_conflicts": true}`, version)
		case "undo":
			add(`{"run": "night", "base": %d, "dry_run": true, "diffs": true, "skip_conflicts": true}`, version)
		}
	}
	switch id {
	case "submit":
		add(`{"changes": [{"op": "put", "path": "clients/own/copy.pdf", "lfs": %s}]}`, object)
	case "lfsBatch":
		add(`{"operation": "download", "objects": [%s]}`, object)
	case "ask":
		add(`{"question": "What is the budget?"}`)
	case "createAgentToken":
		add(`{"agent": "helper"}`)
		add(`{"agent": "helper", "read_paths": ["files"]}`)
	case "putFile":
		add("text")
	}
	switch {
	case all != nil:
		return all
	case operation.RequestBody == nil:
		return []any{nil}
	}
	return []any{operation.RequestBody.Value.Content.Get("application/json").Example}
}

// call returns all that a request lets its caller see: the reply decompressed, what a link in it leads to, and what a model was told.
func (s *plantedFixture) call(t *testing.T, as *harness.Client, id, method, path string, body any) string {
	if id == "streamEvents" {
		return s.events(t, as, path)
	}
	s.model.Will(harness.Calls("list", `{"path": "clients"}`), harness.Calls("search", `{"query": "budget"}`), harness.Says("done"), harness.Says("done"), harness.Says("done"))
	reply, err := as.Try(method, path, body)
	require.NoError(t, err)
	require.NotEqual(t, http.StatusInternalServerError, reply.Status, "%s %v", path, body)
	if reply.Header.Get("Content-Type") == snapshot.MediaType {
		decoder, err := zstd.NewReader(bytes.NewReader(reply.Body), zstd.WithDecoderConcurrency(1))
		require.NoError(t, err)
		defer decoder.Close()
		reply.Body, err = io.ReadAll(decoder)
		require.NoError(t, err)
	}
	if reply.Header.Get("Content-Type") == "application/zip" {
		reply.Body = fmt.Append(nil, harness.Unzip(t, reply.Body))
	}
	seen := fmt.Sprint(reply.Header, string(reply.Body), s.model.Received())
	link := reply.Header.Get("Location")
	if id == "lfsBatch" && reply.Status == http.StatusOK {
		link = harness.Decode[models.LFSBatchReply](reply).Objects[0].Actions["download"].Href
	}
	if link != "" {
		linked, err := harness.NewClient(t, link, "").Try("GET", "", nil)
		require.NoError(t, err)
		seen += string(linked.Body)
	}
	return seen
}

// events reads a stream up to the fixture's last version, which every caller can see.
func (s *plantedFixture) events(t *testing.T, as *harness.Client, path string) string {
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience+time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, as.URL+strings.Split(path, "?")[0]+"?since_version=0", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+as.Token)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	var seen []byte
	for chunk := make([]byte, 4096); !bytes.Contains(seen, []byte("Raise the budget")); {
		n, err := reply.Body.Read(chunk)
		require.NoError(t, err)
		seen = append(seen, chunk[:n]...)
	}
	return string(seen)
}

// sweep calls the operations of the spec in many ways, and returns for each the first reply that has a secret.
func (s *plantedFixture) sweep(as *harness.Client, wanted func(id string) bool) map[string]string {
	leaks := map[string]string{}
	names := strings.NewReplacer("{project}", "acme", "{repo}", "files", "{user}", "nobody", "{id}", "none", "{cell}", "west")
	paths := harness.Spec(s.t).Paths
	for _, path := range slices.Sorted(maps.Keys(paths.Map())) {
		for method, operation := range paths.Value(path).Operations() {
			id := operation.OperationID
			if !wanted(id) {
				continue
			}
			for _, query := range s.queries(operation) {
				for _, body := range s.bodies(id, operation) {
					if leaks[id] != "" {
						break
					}
					address := "/api/v1" + names.Replace(path) + "?" + query.Encode()
					seen := s.call(s.t, as, id, method, address, body)
					if slices.ContainsFunc(s.secrets, func(secret string) bool { return strings.Contains(strings.ToLower(seen), secret) }) {
						leaks[id] = fmt.Sprintf("%s %v: %.2000s", address, body, seen)
					}
				}
			}
		}
	}
	return leaks
}

func TestNoReplyHasAWordFromOutsideTheReadPaths(t *testing.T) {
	t.Parallel()
	s := newPlantedFixture(t)
	// These show that the sweep finds the word where it may be read. They also fill the caches that callers share.
	revealing := strings.Fields("ask explore getArchive getBlame getContract getDiff getFile getHead getManifest getSnapshot getText getTexts lfsBatch listAgentTokens " +
		"listHistory listMembers listProjects listRepos listRuns listTags listTree restore revert search streamEvents submit undo")
	found := s.sweep(s.admin, func(id string) bool { return slices.Contains(revealing, id) })
	require.Equal(t, revealing, slices.Sorted(maps.Keys(found)))

	contractor := s.admin.CreateUser("kit")
	s.admin.Do("PUT", "/projects/acme/members/kit", models.SetMemberRequest{Role: "writer", ReadPaths: &[]string{ownPath}}).Want(200)
	agent := s.As(s.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "translator", ReadPaths: []string{ownPath}}).Token)
	assert.Empty(t, s.sweep(agent, func(string) bool { return true }), "an administrator's agent")
	// The repository's routes see only a grant, and these callers' grants have the same read paths.
	inRepo := operationsByPermission()[readRepo] + " " + operationsByPermission()[writeRepo]
	for name, caller := range map[string]*harness.Client{
		"a member":         contractor,
		"a member's agent": s.As(contractor.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "helper"}).Token),
		"a sub-agent":      s.As(agent.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "helper"}).Token),
	} {
		assert.Empty(t, s.sweep(caller, func(id string) bool { return id == "listTree" || !slices.Contains(strings.Fields(inRepo), id) }), name)
		assert.Equal(t, "The budget is 5.\n", string(caller.Do("GET", files+"/file?path=clients/own/plan.md", nil).Want(200).Body))
		existing, absent := caller.Do("GET", "/repos/acme/"+planted+"/head", nil).Want(404), caller.Do("GET", "/repos/acme/absent/head", nil).Want(404)
		assert.Equal(t, string(absent.Body), strings.ReplaceAll(string(existing.Body), planted, "absent"))
		for _, route := range []string{"GET info/refs?service=git-upload-pack", "GET info/refs?service=git-receive-pack", "POST git-upload-pack", "POST git-receive-pack", "POST info/lfs/objects/batch"} {
			method, path, _ := strings.Cut(route, " ")
			reply, err := caller.Try(method, "/git/acme/files.git/"+path, "0000")
			require.NoError(t, err)
			assert.Contains(t, string(reply.Want(403).Body), "Git cannot leave out the rest")
		}
	}
}
