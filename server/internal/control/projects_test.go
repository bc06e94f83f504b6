package control_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/problem"
)

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "7", "q3-plan_v2.1", strings.Repeat("a", 63)} {
		assert.NoError(t, control.CheckName("project", name))
	}
	for _, name := range []string{"", ".", "..", "-a", "Acme", "a b", "a/b", "a\n", "acme.git", "é", strings.Repeat("a", 64), strings.Repeat("a", 1e5)} {
		err := control.CheckName("project", name)
		require.Equal(t, problem.InvalidRequest, code(err), name)
		assert.Less(t, len(err.Error()), 200)
	}
}

func TestOnlyTheFirstStartBootstraps(t *testing.T) {
	p := newPlane(t)
	assert.Nil(t, must(p.replica().Bootstrap(t.Context()))(t))
	assert.Equal(t, problem.Conflict, code(p.DeleteUser(t.Context(), p.admin, "admin")))
	assert.True(t, p.caller(must(p.RecoverAdmin(t.Context()))(t)).Identity().User.Admin)
}

func TestListsPageInOrderAndShowOnlyWhatIsVisible(t *testing.T) {
	p := newPlane(t)
	mira, _ := p.user("mira")
	var want []string
	for i := range 6 {
		want = append(want, fmt.Sprint("p", i))
		must(p.CreateProject(t.Context(), mira, want[i]))(t)
		must(p.CreateProject(t.Context(), p.admin, want[i]+"-hidden"))(t)
	}
	require.NoError(t, p.DeleteProject(t.Context(), mira, "p5"))
	var got []string
	for paging, pages := (control.Paging{Limit: 2}), 1; ; pages++ {
		page := must(p.ListProjects(t.Context(), mira, false, paging))(t)
		for _, project := range page.Items {
			got = append(got, project.Name)
		}
		paging.Cursor = page.Next
		if page.Next == "" {
			assert.Equal(t, 3, pages)
			break
		}
	}
	assert.Equal(t, want[:5], got)
	assert.Len(t, must(p.ListProjects(t.Context(), p.admin, false, control.Paging{}))(t).Items, 11)
	assert.Equal(t, problem.InvalidRequest, codeOf(p.ListProjects(t.Context(), mira, false, control.Paging{Cursor: "?"})))
	assert.Equal(t, problem.AlreadyExists, codeOf(p.CreateProject(t.Context(), mira, "p0")))
}

func TestAProjectKeepsAnOwner(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	assert.Equal(t, problem.Conflict, code(p.RemoveMember(t.Context(), owner, "acme", "olga")))
	assert.Equal(t, problem.Conflict, code(p.trySetRole(owner, "olga", models.RoleWriter)))
	assert.Equal(t, problem.Conflict, code(p.DeleteUser(t.Context(), p.admin, "olga")))
	p.setRole("admin", models.RoleOwner)
	require.NoError(t, p.DeleteUser(t.Context(), p.admin, "olga"))
	assert.Equal(t, []models.Member{{User: "admin", Role: models.RoleOwner, Admin: true}}, must(p.ListMembers(t.Context(), p.admin, "acme", control.Paging{}))(t).Items)
}

func TestUndeleteBringsBackTheLastOfThatName(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	require.NoError(t, p.DeleteProject(t.Context(), owner, "acme"))
	p.advance(time.Second)
	last := must(p.CreateProject(t.Context(), owner, "acme"))(t)
	agent := p.agent(owner, agentRequest{}).Token
	assert.Equal(t, problem.AlreadyExists, codeOf(p.UndeleteProject(t.Context(), owner, "acme")))
	require.NoError(t, p.DeleteProject(t.Context(), owner, "acme"))
	assert.Len(t, must(p.ListProjects(t.Context(), owner, true, control.Paging{}))(t).Items, 2)

	stranger, _ := p.user("mira")
	assert.Equal(t, problem.NotFound, codeOf(p.UndeleteProject(t.Context(), stranger, "acme")))
	assert.Equal(t, last, must(p.UndeleteProject(t.Context(), owner, "acme"))(t))
	assert.Empty(t, p.tradeCode(agent))

	p.advance(8 * day)
	require.NoError(t, p.Sweep(t.Context()))
	assert.Equal(t, last, must(p.GetProject(t.Context(), owner, "acme"))(t), "an undeleted project is not swept")
}

func TestTheOlderOfTwoNamesakesComesBackByItsID(t *testing.T) {
	p := newPlane(t)
	ctx := t.Context()
	owner := p.acme()
	older := must(p.GetProject(ctx, owner, "acme"))(t)
	reader, _ := p.user("rui")
	p.setRole("rui", models.RoleReader)
	agent := p.agent(owner, agentRequest{}).Token
	invitation := must(p.CreateInvitation(ctx, owner, "acme", models.CreateInvitationRequest{Role: models.RoleReader}))(t).Token
	require.NoError(t, p.DeleteProject(ctx, owner, "acme"))
	p.advance(time.Second)
	newer := must(p.CreateProject(ctx, owner, "acme"))(t)
	require.NoError(t, p.DeleteProject(ctx, owner, "acme"))
	assert.Equal(t, newer, must(p.UndeleteProjectByID(ctx, owner, newer.ID, ""))(t))

	stranger, _ := p.user("mira")
	assert.Equal(t, problem.NotFound, codeOf(p.UndeleteProjectByID(ctx, stranger, older.ID, "mine")))
	assert.Equal(t, problem.Forbidden, codeOf(p.UndeleteProjectByID(ctx, reader, older.ID, "mine")))
	assert.Equal(t, problem.NotFound, codeOf(p.UndeleteProjectByID(ctx, owner, newer.ID, "renamed")))
	assert.Equal(t, problem.AlreadyExists, codeOf(p.UndeleteProjectByID(ctx, owner, older.ID, "")))
	assert.Equal(t, problem.InvalidRequest, codeOf(p.UndeleteProjectByID(ctx, owner, older.ID, "Not a name")))

	older.Name = "a-first"
	assert.Equal(t, older, must(p.UndeleteProjectByID(ctx, owner, older.ID, "a-first"))(t))
	for _, c := range []control.Caller{owner, p.admin} {
		assert.Equal(t, []models.Project{older, newer}, must(p.ListProjects(ctx, c, false, control.Paging{}))(t).Items)
	}
	assert.Equal(t, models.RoleReader, must(p.GetProject(ctx, reader, "a-first"))(t).Role)
	assert.Equal(t, "a-first", p.caller(agent).Identity().Token.Project)
	must(p.Trade(ctx, agent, "a-first", "brain"))(t)
	assert.Equal(t, problem.NotFound, p.tradeCode(agent))
	assert.Equal(t, "a-first", must(p.AcceptInvitation(ctx, stranger, invitation))(t).Name)
}

func TestADeletedProjectIsCollectedAfterSevenDays(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	p.agent(owner, agentRequest{TTLSeconds: 1e8})
	project := must(p.GetProject(t.Context(), owner, "acme"))(t)
	repos := must(p.ListRepos(t.Context(), owner, "acme", control.Paging{}))(t).Items
	require.NoError(t, p.DeleteProject(t.Context(), owner, "acme"))

	p.advance(7*day - time.Second)
	require.NoError(t, p.Sweep(t.Context()))
	assert.Empty(t, p.register("east").Remove)

	p.advance(time.Second)
	assert.Equal(t, problem.NotFound, codeOf(p.UndeleteProject(t.Context(), owner, "acme")))
	require.NoError(t, p.Sweep(t.Context()))
	assert.Empty(t, p.register("west").Remove)
	assert.ElementsMatch(t, []string{repos[0].ID, repos[1].ID}, p.register("east").Remove)
	assert.Equal(t, []string{repos[1].ID}, must(p.Heartbeat(t.Context(), "east", models.HeartbeatRequest{Removed: []string{repos[0].ID}}))(t).Remove)
	for _, entry := range p.entries() {
		assert.NotContains(t, entry.Key+string(entry.Value), project.ID)
	}
}

func TestAProjectComesBackWithAnOwner(t *testing.T) {
	p := newPlane(t)
	require.NoError(t, p.DeleteProject(t.Context(), p.acme(), "acme"))
	require.NoError(t, p.DeleteUser(t.Context(), p.admin, "olga"))
	must(p.UndeleteProject(t.Context(), p.admin, "acme"))(t)
	assert.Equal(t, []models.Member{{User: "admin", Role: models.RoleOwner, Admin: true}}, must(p.ListMembers(t.Context(), p.admin, "acme", control.Paging{}))(t).Items)
}
