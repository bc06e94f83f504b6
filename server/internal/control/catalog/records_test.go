package catalog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control/catalog"
)

// Existing catalogs and backups hold these keys and values, so a change here needs a new format.
func TestTheRecordsOfFormat1(t *testing.T) {
	at := time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)
	records := catalog.New(onSQLite(t)(), newJournal(t))
	require.NoError(t, records.Update(t.Context(), func(tx *catalog.Tx) error {
		tx.Users().Put("mira", catalog.User{ID: "u1", Name: "mira", Admin: true, CreatedAt: at})
		tx.Projects().Put("p1", catalog.Project{ID: "p1", Name: "acme", CreatedAt: at, DeletedAt: at})
		tx.LiveProjects().Put("acme", "p1")
		tx.ProjectsByName().Put(catalog.Key("acme", "p1"), "p1")
		tx.Deletions().Put("p1", at)
		tx.Members("p1").Put("mira", catalog.Owner)
		tx.Members("p1").Put("noor", catalog.Writer)
		tx.Members("p1").Put("olga", catalog.Reader)
		tx.Memberships("mira").Put(catalog.Key("acme", "p1"), "p1")
		tx.Repos("p1").Put("files", catalog.Repo{ID: "r1", Name: "files", Kind: catalog.FilesRepo, Cell: "east", CreatedBy: "mira", CreatedAt: at})
		tx.Repos("p1").Put("brain", catalog.Repo{ID: "r2", Name: "brain", Kind: catalog.KnowledgeRepo, Cell: "east", CreatedBy: "mira", CreatedAt: at})
		tx.Tokens().Put("h1", catalog.Token{
			ID: "t1", Hash: "h1", Kind: catalog.AgentToken, Holder: "agents:p1", UserID: "u1", User: "mira", Label: "a label",
			CreatedAt: at, ExpiresAt: at, ProjectID: "p1", Project: "acme", Agent: "analyst", Run: "night-1",
			ReadOnly: true, WritePaths: []string{"files/notes"}, Role: catalog.Writer, Parent: "h0",
		})
		tx.Tokens().Put("h2", catalog.Token{ID: "t2", Hash: "h2", Kind: catalog.UserToken, Holder: "user:u1", UserID: "u1", User: "mira", CreatedAt: at})
		tx.HeldTokens("user:u1").Put("t2", "h2")
		tx.Expiries().Put(catalog.Key("2026-12-01T09:00:00Z", "t1"), "h1")
		tx.Cells().Put("east", catalog.Cell{Name: "east", URL: "https://east.example.com", Closed: true, Repos: 2, SeenAt: at})
		tx.Removals("east").Put("r0", struct{}{})
		tx.SigningKeys().Put("k1", catalog.SigningKey{ID: "k1", Private: []byte{1, 2, 3}, RetiredAt: at})
		return nil
	}))

	dump, err := records.Dump(t.Context())
	require.NoError(t, err)
	stored := map[string]string{}
	for key, value := range dump {
		stored[key] = string(value)
	}
	assert.Equal(t, map[string]string{
		"user mira":               `{"id":"u1","name":"mira","admin":true,"created_at":"2026-12-01T09:00:00Z"}`,
		"project p1":              `{"id":"p1","name":"acme","created_at":"2026-12-01T09:00:00Z","deleted_at":"2026-12-01T09:00:00Z"}`,
		"live acme":               `"p1"`,
		"named acme p1":           `"p1"`,
		"deleted p1":              `"2026-12-01T09:00:00Z"`,
		"member p1 mira":          `"owner"`,
		"member p1 noor":          `"writer"`,
		"member p1 olga":          `"reader"`,
		"membership mira acme p1": `"p1"`,
		"repo p1 files":           `{"id":"r1","name":"files","kind":"files","cell":"east","created_by":"mira","created_at":"2026-12-01T09:00:00Z"}`,
		"repo p1 brain":           `{"id":"r2","name":"brain","kind":"knowledge","cell":"east","created_by":"mira","created_at":"2026-12-01T09:00:00Z"}`,
		"token h1": `{"id":"t1","hash":"h1","kind":"agent","holder":"agents:p1","user_id":"u1","user":"mira","label":"a label",` +
			`"created_at":"2026-12-01T09:00:00Z","expires_at":"2026-12-01T09:00:00Z","project_id":"p1","project":"acme",` +
			`"agent":"analyst","run":"night-1","read_only":true,"write_paths":["files/notes"],"role":"writer","parent":"h0"}`,
		"token h2":                       `{"id":"t2","hash":"h2","kind":"user","holder":"user:u1","user_id":"u1","user":"mira","created_at":"2026-12-01T09:00:00Z"}`,
		"held user:u1 t2":                `"h2"`,
		"expiry 2026-12-01T09:00:00Z t1": `"h1"`,
		"cell east":                      `{"name":"east","url":"https://east.example.com","closed":true,"repos":2,"seen_at":"2026-12-01T09:00:00Z"}`,
		"removal east r0":                `{}`,
		"key k1":                         `{"id":"k1","private":"AQID","retired_at":"2026-12-01T09:00:00Z"}`,
	}, stored)
}

func TestTheRecordsThatFormat2Adds(t *testing.T) {
	at := time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)
	records := catalog.New(onSQLite(t)(), newJournal(t))
	require.NoError(t, records.Update(t.Context(), func(tx *catalog.Tx) error {
		tx.Users().Put("mira", catalog.User{Password: "$argon2id$", OIDC: catalog.Identity{Issuer: "i", Subject: "s", Label: "l"}})
		tx.Identities().Put("h1", "mira")
		tx.Projects().Put("p1", catalog.Project{FormerNames: []string{"acme"}})
		tx.DeletedRepos("p1").Put("r1", catalog.Repo{DeletedAt: at})
		tx.RepoDeletions().Put("r1", "p1")
		tx.Tokens().Put("h2", catalog.Token{Kind: catalog.Approval, Resets: true, First: true})
		tx.TokenUses().Put("h2", at)
		tx.Audit("p1").Put("a1", audit.Entry{
			ID: "a1", Time: at, Actor: access.Actor{User: "mira"}, TokenID: "t1", Action: "a.b", Repo: "files", Subject: "s",
			Changes: []audit.Change{{Field: "f", From: "1", To: "2"}},
		})
		tx.TokenAudit("p1").Put("a2", audit.Entry{ID: "a2"})
		return nil
	}))

	dump, err := records.Dump(t.Context())
	require.NoError(t, err)
	for key, part := range map[string]string{
		"user mira":          `"password":"$argon2id$","oidc":{"issuer":"i","subject":"s","label":"l"}`,
		"identity h1":        `"mira"`,
		"project p1":         `"former_names":["acme"]`,
		"deleted-repo p1 r1": `"deleted_at":"2026-12-01T09:00:00Z"`,
		"repo-deletion r1":   `"p1"`,
		"token h2":           `"resets":true,"first":true`,
		"used h2":            `"2026-12-01T09:00:00Z"`,
		"token-audit p1 a2":  `"id":"a2"`,
		"audit p1 a1": `{"id":"a1","time":"2026-12-01T09:00:00Z","user":"mira","token_id":"t1","action":"a.b","repo":"files","subject":"s",` +
			`"changes":[{"field":"f","from":"1","to":"2"}]}`,
	} {
		assert.Contains(t, string(dump[key]), part, key)
	}
}
