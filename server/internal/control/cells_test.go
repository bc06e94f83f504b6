package control_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

func TestPlacementPrefersOpenLiveAndEmptyCells(t *testing.T) {
	p := newPlane(t)
	p.register("west")
	projects := 0
	place := func() string {
		projects++
		name := fmt.Sprint("p", projects)
		must(p.CreateProject(t.Context(), p.admin, name))(t)
		location := must(p.Locate(t.Context(), p.admin, name, "files"))(t)
		assert.Equal(t, "https://"+location.Cell+".example.com", location.URL)
		return location.Cell
	}
	assert.Equal(t, []string{"east", "west", "east", "west"}, []string{place(), place(), place(), place()})

	p.advance(time.Minute)
	p.register("west")
	assert.Equal(t, []string{"west", "west"}, []string{place(), place()}, "east is silent")

	must(p.SetCellOpen(t.Context(), p.admin, "west", false))(t)
	p.advance(10 * time.Second)
	p.register("west")
	assert.Equal(t, "east", place(), "a heartbeat does not reopen a cell")

	must(p.SetCellOpen(t.Context(), p.admin, "east", false))(t)
	assert.Equal(t, problem.Unavailable, codeOf(p.CreateProject(t.Context(), p.admin, "acme")))
	assert.Equal(t, problem.NotFound, codeOf(p.GetProject(t.Context(), p.admin, "acme")))
}

func TestACellsTokenSpeaksForThatCellAlone(t *testing.T) {
	p := newPlane(t)
	token := must(p.CreateCellToken(t.Context(), p.admin, "west"))(t)
	assert.NoError(t, p.AuthenticateCell(t.Context(), token.Token, "west"))
	assert.Equal(t, problem.Unauthorized, code(p.AuthenticateCell(t.Context(), token.Token, "east")))
	assert.Equal(t, problem.Unauthorized, code(p.AuthenticateCell(t.Context(), p.welcome.Token, "west")))
	require.NoError(t, p.RevokeCellToken(t.Context(), p.admin, "west", token.ID))
	assert.Equal(t, problem.Unauthorized, code(p.AuthenticateCell(t.Context(), token.Token, "west")))

	for _, url := range []string{"west.example.com", "ftp://west.example.com", "https://me:pw@west.example.com", "https://west.example.com/x", "http://"} {
		assert.Equal(t, problem.InvalidRequest, codeOf(p.Heartbeat(t.Context(), "west", models.HeartbeatRequest{URL: url})), url)
	}
}

func TestARetiredKeyStaysWhileItsCredentialsDo(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	old := must(p.Locate(t.Context(), owner, "acme", "files"))(t).Credential
	require.NoError(t, p.replica().RotateKeys(t.Context(), p.admin))
	p.advance(5*time.Minute - time.Second)
	must(p.verifier("east").Verify(t.Context(), old))(t)
	next := must(p.Locate(t.Context(), owner, "acme", "files"))(t).Credential

	p.advance(2 * time.Minute)
	assert.Len(t, must(p.Keys(t.Context()))(t).Keys, 1)
	must(p.verifier("east").Verify(t.Context(), next))(t)
}
