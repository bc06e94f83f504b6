package control_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/problem"
)

const day = 24 * time.Hour

// plane is a control plane with one cell, "east", and a clock that the test moves.
type plane struct {
	*control.Service
	t       testing.TB
	store   catalog.Store
	journal string
	setUp   bool
	now     time.Time
	welcome control.Welcome
	admin   control.Caller
}

func newPlane(t testing.TB) *plane { return newPlaneWith(t, false) }

func newPlaneWith(t testing.TB, setUpToken bool) *plane {
	store, err := catalog.OpenSQLite(filepath.Join(t.TempDir(), "catalog.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	p := &plane{t: t, store: store, setUp: setUpToken, journal: filepath.Join(t.TempDir(), "journal"), now: time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)}
	p.Service = p.replica()
	p.welcome = *must(p.Bootstrap(t.Context()))(t)
	p.admin = p.caller(p.welcome.Token)
	p.register("east")
	return p
}

// replica is another process on the same catalog.
func (p *plane) replica() *control.Service {
	return control.New(control.Config{Catalog: catalog.New(p.store, p.journal), SetUpToken: p.setUp, Now: func() time.Time { return p.now }})
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func code(err error) problem.Code {
	if err == nil {
		return ""
	}
	return problem.From(err).Code
}

func codeOf[T any](_ T, err error) problem.Code { return code(err) }

func (p *plane) advance(duration time.Duration) { p.now = p.now.Add(duration) }

func (p *plane) register(cell string) models.HeartbeatReply {
	return must(p.Heartbeat(p.t.Context(), cell, models.HeartbeatRequest{URL: "https://" + cell + ".example.com"}))(p.t)
}

func (p *plane) caller(secret string) control.Caller {
	return must(p.Authenticate(p.t.Context(), secret))(p.t)
}

func (p *plane) user(name string) (control.Caller, string) {
	token := must(p.CreateUser(p.t.Context(), p.admin, models.CreateUserRequest{Name: name}))(p.t).Token
	return p.caller(token), token
}

// acme creates the project "acme", with a second repository, "brain", and returns its owner.
func (p *plane) acme() control.Caller {
	owner, _ := p.user("olga")
	must(p.CreateProject(p.t.Context(), owner, "acme"))(p.t)
	must(p.CreateRepo(p.t.Context(), owner, "acme", models.CreateRepoRequest{Name: "brain", Kind: models.RepoKindKnowledge}))(p.t)
	return owner
}

func (p *plane) setRole(user string, role models.Role) {
	require.NoError(p.t, p.trySetRole(p.admin, user, role))
}

func (p *plane) agent(of control.Caller, request models.CreateAgentTokenRequest) models.NewToken {
	request.Agent = "analyst"
	return must(p.CreateAgentToken(p.t.Context(), of, "acme", request))(p.t)
}

// grant trades a secret for a credential, and returns the grant that a cell would read from it.
func (p *plane) grant(secret, repo string) access.Grant {
	location := must(p.Trade(p.t.Context(), secret, "acme", repo))(p.t)
	return must(p.verifier(location.Cell).Verify(p.t.Context(), location.Credential))(p.t)
}

func (p *plane) verifier(cell string) *credential.Verifier {
	keys := credential.NewKeyring(p.Keys)
	keys.Replace(must(p.Keys(p.t.Context()))(p.t))
	revocations := p.revocations()
	require.NoError(p.t, revocations.Refresh(p.t.Context()))
	return credential.NewVerifier(cell, keys, revocations, func() time.Time { return p.now })
}

func (p *plane) revocations() *credential.Revocations {
	return credential.NewRevocations(func(ctx context.Context, after int64) (models.Revocations, error) {
		return p.Revocations(ctx, "east", after)
	}, func() time.Time { return p.now })
}

func (p *plane) tradeCode(secret string) problem.Code {
	return codeOf(p.Trade(p.t.Context(), secret, "acme", "files"))
}

func (p *plane) entries() []catalog.Entry {
	return must(p.store.Scan(p.t.Context(), "", "\xff", 100_000))(p.t)
}

func (p *plane) trySetRole(by control.Caller, user string, role models.Role) error {
	_, err := p.SetMember(p.t.Context(), by, "acme", user, models.SetMemberRequest{Role: role})
	return err
}
