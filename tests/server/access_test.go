package server_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// permission is what a route requires of its caller. Each is a column of the table in addCallers.
type permission int

const (
	anyToken permission = iota
	aPerson
	anAdmin
	theCell
	viewProject
	ownProject
	readRepo
	uploadToRepo
	writeRepo
	ownRepo
	noToken
	aMember
)

// operationsByPermission must name every operation in the spec.
func operationsByPermission() map[permission]string {
	return map[permission]string{
		noToken:  "getKeys signIn signOut previewInvitation getSignInMethods beginOIDC finishOIDC beginLogin collectLogin",
		aMember:  "giveConsent getBookmark setBookmark",
		anyToken: "getMe listProjects",
		aPerson:  "createProject acceptInvitation undeleteProject undeleteProjectByID setPassword approveLogin previewConsent",
		anAdmin: "listUsers createUser updateUser deleteUser listUserTokens createUserToken revokeUserToken createSignInLink " +
			"rotateKeys listCells updateCell listCellTokens createCellToken revokeCellToken listServerAudit disconnectOIDC",
		theCell:     "heartbeat listRevocations",
		viewProject: "getProject listMembers listRepos locate listAgentTokens createAgentToken revokeAgentToken createFileLink",
		ownProject: "deleteProject setMember removeMember createRepo listInvitations createInvitation revokeInvitation " +
			"updateProject releaseProjectName getProjectUsage deleteRepo undeleteRepo listAudit",
		readRepo: "getHead getOutcome getFile listTree getSnapshot getContract listHistory getDiff getBlame getCompaction streamEvents " +
			"getManifest getText getTexts getPage listTags search explore ask getCells getArchive listRuns compareFiles mergeFiles",
		uploadToRepo: "lfsBatch startCompaction",
		writeRepo:    "submit putFile restore revert undo createTag deleteTag",
		ownRepo:      "patchContract purge getPurgeState listRepoAudit",
	}
}

type caller struct {
	name, secret string
	// outcomes has a column for each permission: "ok", or the last digit of the status 401, 403 or 404.
	outcomes string
}

func (a caller) expected(n permission) string {
	if n == noToken {
		return "ok"
	} else if n == aMember && a.expected(aPerson) == "ok" {
		return a.expected(viewProject)
	} else if n == aMember {
		return a.expected(aPerson)
	}
	return strings.Replace("40"+strings.Fields(a.outcomes)[n], "40ok", "ok", 1)
}

type accessFixture struct {
	*harness.Server
	t       *testing.T
	admin   *harness.Client
	callers []caller
	seeds   int
	// issuers has the call that issued each valid credential.
	issuers map[string]func() string
}

func newAccessFixture(t *testing.T) *accessFixture {
	s := &accessFixture{Server: harness.Start(t, harness.Options{}), t: t, issuers: map[string]func() string{}}
	s.admin = s.Admin()
	s.admin.CreateProject("acme")
	s.admin.CreateProject("other")
	s.admin.Do("POST", "/projects/acme/repos", `{"name": "brain"}`).Want(201)
	s.addCallers()
	return s
}

func (s *accessFixture) addCallers() {
	member := func(name string, role models.Role) *harness.Client {
		user := s.admin.CreateUser(name)
		s.admin.SetMember("acme", name, role)
		return user
	}
	owner, writer, reader, removed := member("olga", "owner"), member("wim", "writer"), member("rui", "reader"), member("rex", "writer")
	agent := func(of *harness.Client, project string, request models.CreateAgentTokenRequest) models.NewToken {
		request.Agent = "analyst"
		return of.CreateAgentToken(project, request)
	}
	full := models.CreateAgentTokenRequest{}
	revoked, orphan, expired := agent(owner, "acme", full), agent(removed, "acme", full), agent(owner, "acme", models.CreateAgentTokenRequest{TTLSeconds: 3})
	expiredCredential := s.As(expired.Token).Locate("acme/files").Credential
	readOnly := agent(owner, "acme", models.CreateAgentTokenRequest{ReadOnly: true}).Token
	revokedChild := agent(s.As(revoked.Token), "acme", full)
	s.As(revoked.Token).Do("GET", "/repos/acme/files/head", nil).Want(200)
	owner.Do("DELETE", "/projects/acme/tokens/"+revoked.ID, nil).Want(204)
	owner.Do("DELETE", "/projects/acme/members/rex", nil).Want(204)

	west := s.As(s.admin.CreateCellToken("west"))
	west.Do("POST", "/cells/west/heartbeat", models.HeartbeatRequest{URL: "http://" + testenv.FreeAddress(s.t)}).Want(200)
	s.admin.Do("PATCH", "/cells/default", `{"open": false}`).Want(200)
	s.admin.CreateProject("far")
	s.admin.Do("PATCH", "/cells/default", `{"open": true}`).Want(200)

	credential := s.credential(owner, "acme/files")
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(credential, ".")[1] + "."
	// This forgery signs with HMAC, using the published public key as the shared secret.
	key := harness.Decode[models.KeySet](s.admin.Do("GET", "/keys", nil)).Keys[0]
	forged, _, err := jwt.NewParser().ParseUnverified(credential, jwt.MapClaims{})
	require.NoError(s.t, err)
	forged.Method = jwt.SigningMethodHS256
	forged.Header["alg"] = "HS256"
	public, err := base64.RawURLEncoding.DecodeString(key.X)
	require.NoError(s.t, err)
	symmetric, err := forged.SignedString(public)
	require.NoError(s.t, err)
	const nowhere = "1 1 1 1 1 1 1 1 1 1"
	s.callers = []caller{
		{"no token", "", nowhere},
		{"a made-up token", "bothy_nonsense", nowhere},
		{"an OAuth access token", newApplication(s.t, s.Server).connect(owner).AccessToken, nowhere},
		{"a link's key", linkKey(owner, models.CreateFileLinkRequest{Repo: "files", Path: "plan.md"}), nowhere},
		{"an expired token", expired.Token, nowhere},
		{"a revoked token", revoked.Token, nowhere},
		{"a revoked token's sub-agent", revokedChild.Token, nowhere},
		{"a removed member's agent", orphan.Token, nowhere},
		{"an expired credential", expiredCredential, nowhere},
		{"a credential of another algorithm", symmetric, nowhere},
		{"an unsigned credential", unsigned, nowhere},
		{"another cell's credential", s.admin.Locate("far/files").Credential, nowhere},
		{"another cell's token", s.admin.CreateCellToken("north"), nowhere},
		// The columns are: any token, a person, an administrator, the cell; then view and own the project;
		// then read, upload to, write and own the repository.
		{"the cell's token", west.Token, "1 1 1 ok   1 1   1 1 1 1"},
		{"another repository's credential", s.credential(owner, "acme/brain"), "1 1 1 1   1 1   4 4 4 4"},
		{"a read-only credential", s.credential(s.As(readOnly), "acme/files"), "1 1 1 1   1 1   ok 3 3 3"},
		{"a removed member", removed.Token, "ok ok 3 1   4 4   4 4 4 4"},
		{"another project's agent", agent(s.admin, "other", full).Token, "ok 3 3 1   4 4   4 4 4 4"},
		{"a reader", reader.Token, "ok ok 3 1   ok 3   ok 3 3 3"},
		{"a read-only agent", readOnly, "ok 3 3 1   ok 3   ok 3 3 3"},
		{"an agent of another repository", agent(owner, "acme", models.CreateAgentTokenRequest{WritePaths: []string{"brain"}}).Token, "ok 3 3 1   ok 3   ok 3 3 3"},
		{"an agent of one folder", agent(owner, "acme", models.CreateAgentTokenRequest{WritePaths: []string{"files/notes"}}).Token, "ok 3 3 1   ok 3   ok ok 3 3"},
		{"a sub-agent", agent(s.As(agent(writer, "acme", full).Token), "acme", full).Token, "ok 3 3 1   ok 3   ok ok ok 3"},
		{"a read-only agent's sub-agent", agent(s.As(readOnly), "acme", full).Token, "ok 3 3 1   ok 3   ok 3 3 3"},
		{"an agent that reads one repository", agent(owner, "acme", models.CreateAgentTokenRequest{ReadPaths: []string{"files"}}).Token, "ok 3 3 1   ok 3   ok ok ok 3"},
		{"an administrator's agent", agent(s.admin, "acme", full).Token, "ok 3 3 1   ok 3   ok ok ok 3"},
		{"a writer", writer.Token, "ok ok 3 1   ok 3   ok ok ok 3"},
		{"an owner's credential", credential, "1 1 1 1   1 1   ok ok ok ok"},
		{"an owner", owner.Token, "ok ok 3 1   ok ok   ok ok ok ok"},
		{"an administrator", s.admin.Token, "ok ok ok 1   ok ok   ok ok ok ok"},
	}
	require.Eventually(s.t, func() bool { return s.As(expired.Token).Do("GET", "/me", nil).Status == 401 }, harness.Patience, harness.Tick)
}

func (s *accessFixture) credential(of *harness.Client, repo string) string {
	issue := func() string { return of.Locate(repo).Credential }
	credential := issue()
	s.issuers[credential] = issue
	return credential
}

// undelete brings the project back, and replaces the credentials that ended with it.
func (s *accessFixture) undelete() {
	s.admin.Do("POST", "/projects/acme/undelete", nil).Want(200)
	for i, caller := range s.callers {
		if issue := s.issuers[caller.secret]; issue != nil {
			s.callers[i].secret = issue()
			s.issuers[s.callers[i].secret] = issue
		}
	}
}

// seed lands a version outside the folder "notes", so that a restore, revert or undo has something to take back.
func (s *accessFixture) seed() (version int64, run string) {
	s.seeds++
	token := s.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "seeder"})
	reply := s.As(token.Token).Do("PUT", fmt.Sprintf("/repos/acme/files/file?message=seed&path=seed%d.md", s.seeds), "seed").Want(200)
	return harness.Decode[models.WriteResult](reply).Version, token.Run
}

// body returns the spec's example request, unless the operation needs one that refers to the fixture's data.
func (s *accessFixture) body(id string, operation *openapi3.Operation) any {
	switch id {
	case "signIn":
		return models.SignInRequest{Token: s.admin.Token}
	case "acceptInvitation":
		return `{"code": "unknown"}`
	case "createTag":
		return `{"name": "first", "version": 0}`
	case "updateProject":
		return `{"name": "acme"}`
	case "setPassword":
		return models.SetPasswordRequest{Password: "seven otters rowing", CurrentPassword: "seven otters rowing"}
	case "approveLogin":
		return models.ApproveLoginRequest{Code: harness.Decode[models.PendingLogin](s.admin.Do("POST", "/logins", nil)).Code}
	case "collectLogin":
		return models.CollectLoginRequest{Secret: harness.Decode[models.PendingLogin](s.admin.Do("POST", "/logins", nil)).Secret}
	case "previewConsent":
		return models.PreviewConsentRequest{Request: newApplication(s.t, s.Server).query().Encode()}
	case "giveConsent":
		return models.ConsentRequest{Request: newApplication(s.t, s.Server).query().Encode(), Project: "acme", Agent: "chat", TTLSeconds: 60}
	case "heartbeat":
		return "{}"
	case "createAgentToken":
		return `{"agent": "analyst"}`
	case "submit":
		return `{"message": "m", "changes": [{"op": "append", "path": "log.md", "text": "line\n"}]}`
	case "putFile":
		return "text"
	case "restore":
		version, _ := s.seed()
		return fmt.Sprintf(`{"version": %d, "paths": ["seed%d.md"]}`, version-1, s.seeds)
	case "revert":
		version, _ := s.seed()
		return fmt.Sprintf(`{"version": %d}`, version)
	case "undo":
		_, run := s.seed()
		return fmt.Sprintf(`{"run": %q}`, run)
	}
	if operation.RequestBody == nil {
		return nil
	}
	return operation.RequestBody.Value.Content.Get("application/json").Example
}

func address(path string, operation *openapi3.Operation) string {
	query := url.Values{}
	for _, parameter := range operation.Parameters {
		if p := parameter.Value; p.In == openapi3.ParameterInQuery && p.Required {
			query.Set(p.Name, map[bool]string{true: "0", false: "plan.md"}[p.Schema.Value.Type.Is("integer")])
		}
	}
	return "/api/v1" + strings.NewReplacer("{project}", "acme", "{repo}", "files", "{user}", "nobody", "{id}", "none", "{cell}", "west").Replace(path) + "?" + query.Encode()
}

// checkEveryCaller calls one route as each caller. The outcome "ok" means that the access check passed, so it
// includes a conflict or a missing file.
func (s *accessFixture) checkEveryCaller(t *testing.T, n permission, method, path string, body any, afterSuccess func()) {
	for _, caller := range s.callers {
		client := s.As(caller.secret)
		client.HeadersOnly = strings.Contains(path, "/events")
		if strings.HasPrefix(path, "/git/") {
			client.Header.Set("Content-Type", "application/x-"+path[strings.LastIndex(path, "/")+1:]+"-request")
		}
		reply, err := client.Try(method, path, body)
		require.NoError(t, err)
		hidden := reply.Status == http.StatusNotFound && (strings.Contains(string(reply.Body), "no project") || strings.Contains(string(reply.Body), "can see only"))
		// The fixture has no PDF, no workbook and no model, which these routes find out after the access check.
		lacksFixture := strings.Contains(string(reply.Body), "cannot be shown") || strings.Contains(string(reply.Body), "no_model") ||
			strings.Contains(string(reply.Body), "not an xlsx")
		failed := !lacksFixture && (reply.Status == http.StatusBadRequest || reply.Status >= 500)
		got := "ok"
		if hidden || reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden || failed {
			got = fmt.Sprint(reply.Status)
		}
		assert.Equal(t, caller.expected(n), got, "%s: %d %.300s", caller.name, reply.Status, reply.Body)
		if reply.Status == http.StatusUnauthorized {
			assert.Equal(t, strings.HasPrefix(path, "/git/"), strings.HasPrefix(reply.Header.Get("WWW-Authenticate"), "Basic"))
		}
		if reply.Status < 300 && afterSuccess != nil {
			afterSuccess()
		}
	}
}

func TestEveryRouteAgainstEveryCaller(t *testing.T) {
	t.Parallel()
	s := newAccessFixture(t)
	permissionOf := map[string]permission{}
	for n, operations := range operationsByPermission() {
		for id := range strings.FieldsSeq(operations) {
			permissionOf[id] = n
		}
	}
	paths := harness.Spec(t).Paths
	for _, path := range slices.Sorted(maps.Keys(paths.Map())) {
		for method, operation := range paths.Value(path).Operations() {
			id := operation.OperationID
			n, known := permissionOf[id]
			require.True(t, known, "say in operationsByPermission who may call %s", id)
			delete(permissionOf, id)
			var afterSuccess func()
			if id == "deleteProject" {
				afterSuccess = s.undelete
			}
			body := s.body(id, operation)
			t.Run(id, func(t *testing.T) { s.checkEveryCaller(t, n, method, address(path, operation), body, afterSuccess) })
		}
	}
	assert.Empty(t, permissionOf, "these are not in the spec")

	batch := `{"operation": %q, "objects": [{"oid": "` + strings.Repeat("a", 64) + `", "size": 5}]}`
	for _, route := range []struct {
		permission         permission
		method, path, body string
	}{
		{readRepo, "GET", "info/refs?service=git-upload-pack", ""},
		{readRepo, "POST", "git-upload-pack", "0000"},
		{readRepo, "POST", "info/lfs/objects/batch", fmt.Sprintf(batch, "download")},
		{uploadToRepo, "GET", "info/refs?service=git-receive-pack", ""},
		{uploadToRepo, "POST", "git-receive-pack", "0000"},
		{uploadToRepo, "POST", "info/lfs/objects/batch", fmt.Sprintf(batch, "upload")},
	} {
		t.Run(route.path, func(t *testing.T) {
			s.checkEveryCaller(t, route.permission, route.method, "/git/acme/files.git/"+route.path, route.body, nil)
		})
	}
}
