package control_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/problem"
)

func TestAChangeOfRoleDoesWhatItsSenderExpects(t *testing.T) {
	p := newPlane(t)
	olga := p.acme()
	p.user("wim")
	set := func(user string, from models.SetMemberRequestIfRole, to models.Role) problem.Code {
		return codeOf(p.SetMember(t.Context(), olga, "acme", user, models.SetMemberRequest{Role: to, IfRole: from}))
	}
	assert.Equal(t, problem.Conflict, set("wim", "writer", "reader"), "he is no member")
	assert.Empty(t, set("wim", "none", "writer"))
	assert.Equal(t, problem.Conflict, set("wim", "none", "reader"), "he is a member already")
	assert.Equal(t, problem.Conflict, set("wim", "owner", "reader"))
	assert.Empty(t, set("wim", "writer", "reader"))
	assert.Equal(t, problem.Conflict, codeOf(p.SetMember(t.Context(), olga, "acme", "wim", models.SetMemberRequest{Role: "writer", IfReadPaths: &[]string{"files/a"}})))

	assert.Equal(t, problem.Conflict, set("admin", "none", "reader"))
	assert.Empty(t, set("admin", "none", "owner"))
	assert.Equal(t, problem.Conflict, set("admin", "", "reader"))
	assert.Equal(t, []models.Member{{User: "admin", Role: "owner", Admin: true}, {User: "olga", Role: "owner"}, {User: "wim", Role: "reader"}},
		must(p.ListMembers(t.Context(), olga, "acme", control.Paging{}))(t).Items)
}

func TestOnlyInvitationsThatWorkAreListed(t *testing.T) {
	p := newPlane(t)
	olga := p.acme()
	wim, _ := p.user("wim")
	p.setRole("wim", "owner")
	must(p.CreateInvitation(t.Context(), wim, "acme", models.CreateInvitationRequest{Role: "reader"}))(t)
	assert.Len(t, must(p.ListInvitations(t.Context(), olga, "acme", control.Paging{}))(t).Items, 1)
	p.setRole("wim", "writer")
	assert.Empty(t, must(p.ListInvitations(t.Context(), olga, "acme", control.Paging{}))(t).Items)
}
