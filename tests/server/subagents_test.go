package server_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestASubAgentsTokenIsNeverWiderAndEndsWithItsAgents(t *testing.T) {
	t.Parallel()
	const tokens = "/projects/acme/tokens"
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	lead := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "lead", Run: "night", ReadPaths: []string{"files/a/"}, WritePaths: []string{"files/a/w"}, TTLSeconds: 600})
	bystander := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "other"})
	asLead := server.As(lead.Token)
	for _, wider := range []string{`"read_paths": ["files"]`, `"read_paths": ["files/ab"]`, `"read_paths": ["absent"]`, `"write_paths": ["files/a"]`} {
		asLead.Do("POST", tokens, `{"agent": "sub", `+wider+`}`).Want(403)
	}
	asLead.Do("POST", tokens, `{"agent": "sub", "read_paths": ["files/a/../b"]}`).Want(400)
	asLead.Do("POST", tokens, `{"agent": "sub", "read_paths": ["files/a/r"], "write_paths": ["files/a/w"]}`).Want(400)

	sub := asLead.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "sub", TTLSeconds: 9000})
	narrow := server.As(sub.Token).CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "narrow", Run: "day", ReadPaths: []string{"files/a/r"}})
	assert.Equal(t, []any{"night", "night/day", lead.ExpiresAt}, []any{sub.Run, narrow.Run, sub.ExpiresAt})
	server.As(sub.Token).Do("PUT", files+"/file?path=a/w/x.md", "x").Want(200)
	server.As(sub.Token).Do("PUT", files+"/file?path=a/x.md", "x").Want(403)
	server.As(narrow.Token).Do("PUT", files+"/file?path=a/r/x.md", "x").Want(403)
	server.As(narrow.Token).Do("GET", files+"/file?path=a/w/x.md", nil).Want(404)
	assert.NotContains(t, string(server.As(narrow.Token).Do("GET", "/me", nil).Want(200).Body), "a/w")

	listed := harness.Decode[models.TokenPage](asLead.Do("GET", tokens, nil).Want(200)).Items
	require.Len(t, listed, 2)
	assert.ElementsMatch(t, []string{lead.ID, sub.ID}, []string{listed[0].MintedBy, listed[1].MintedBy})
	for _, other := range []string{bystander.ID, lead.ID} {
		server.As(sub.Token).Do("DELETE", tokens+"/"+other, nil).Want(404)
	}
	deepest := narrow
	for range 2 {
		deepest = server.As(deepest.Token).CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "deep"})
	}
	server.As(deepest.Token).Do("POST", tokens, `{"agent": "deeper"}`).Want(403)

	credential := server.As(server.As(deepest.Token).Locate("acme/files").Credential)
	asLead.Do("DELETE", tokens+"/"+sub.ID, nil).Want(204)
	server.As(narrow.Token).Do("GET", "/me", nil).Want(401)
	require.Eventually(t, func() bool { return credential.Do("GET", files+"/head", nil).Status == 401 }, harness.Patience, harness.Tick)
	assert.Empty(t, harness.Decode[models.TokenPage](asLead.Do("GET", tokens, nil).Want(200)).Items)
}

func TestAMembersReadPathsNeverWidenByAccident(t *testing.T) {
	t.Parallel()
	const member = "/projects/acme/members/kit"
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	admin.Do("POST", "/projects/acme/repos", `{"name": "brain"}`).Want(201)
	kit := admin.CreateUser("kit")
	accept := func(invitation string) {
		link := harness.Decode[models.OneTimeLink](admin.Do("POST", "/projects/acme/invitations", invitation).Want(201)).URL
		kit.Do("POST", "/invitations/accept", `{"code": "`+link[strings.LastIndex(link, "/")+1:]+`"}`).Want(200)
	}
	reads := func(as *harness.Client) []string {
		return harness.Decode[models.Head](as.Do("GET", files+"/head", nil).Want(200)).ReadPaths
	}
	accept(`{"role": "writer", "read_paths": ["files/a"]}`)
	accept(`{"role": "reader"}`)
	assert.Equal(t, []string{"a"}, reads(kit))
	accept(`{"role": "writer", "read_paths": ["files/b", "brain"]}`)
	admin.Do("PUT", member, `{"role": "reader"}`).Want(200)
	assert.Equal(t, []string{"a", "b"}, reads(kit))
	admin.Do("PUT", member, `{"role": "owner", "read_paths": ["files/a"]}`).Want(400)

	admin.Do("DELETE", "/projects/acme/repos/brain", nil).Want(204)
	admin.Do("POST", "/projects/acme/repos", `{"name": "brain"}`).Want(409)

	whole := server.As(kit.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "whole"}).Token)
	part := server.As(kit.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "part", ReadPaths: []string{"files/b"}}).Token)
	credential := server.As(kit.Locate("acme/files").Credential)
	admin.Do("PUT", member, `{"role": "reader", "read_paths": ["files/a/x"]}`).Want(200)
	assert.Equal(t, []string{"a/x"}, reads(whole))
	part.Do("GET", files+"/head", nil).Want(404)
	require.Eventually(t, func() bool { return credential.Do("GET", files+"/head", nil).Status == 401 }, harness.Patience, harness.Tick)

	admin.Do("PUT", member, `{"role": "reader", "read_paths": []}`).Want(200)
	assert.Empty(t, reads(kit))
	assert.Equal(t, []string{"b"}, reads(part))
	assert.Contains(t, string(admin.Do("GET", "/projects/acme/audit?action=member", nil).Want(200).Body), `files/a/x`)
}
