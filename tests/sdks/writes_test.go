package sdks

import (
	"net/http"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const plan = "Launch in May.\n\nThe budget is 10.\n"

func writeScenarios() []scenario {
	return []scenario{
		{"a stale write merges", func(s *scene) {
			s.put("plan.md", plan)
			read := s.must("read_text", args{"path": "plan.md"})
			s.put("plan.md", "Launch in June.\n\nThe budget is 10.\n")
			written := s.must("write", args{"path": "plan.md", "text": "Launch in May.\n\nThe budget is 20.\n", "base": read.Version})
			assert.Equal(s, []string{"plan.md"}, written.Merged)
			assert.Equal(s, s.head(), written.Version)
			assert.Equal(s, "Launch in June.\n\nThe budget is 20.\n", s.stored("plan.md"))
		}},
		{"a conflict names its places", func(s *scene) {
			base := s.put("plan.md", plan)
			head := s.put("plan.md", "Launch in May.\n\nThe budget is 30.\n")
			failed := s.refused(http.StatusConflict, "conflict", "write", args{"path": "plan.md", "text": "Launch in May.\n\nThe budget is 20.\n", "base": base})
			require.Len(s, failed.Conflicts, 1)
			require.Len(s, failed.Conflicts[0].Places, 1)
			place := failed.Conflicts[0].Places[0]
			assert.Equal(s, "plan.md", failed.Conflicts[0].Path)
			assert.EqualValues(s, 3, place.Line)
			assert.Contains(s, place.Mine, "20")
			assert.Contains(s, place.Theirs, "30")
			assert.Equal(s, head, s.head())
			assert.Len(s, s.proxy.requests(isWrite), 1)
		}},
		{"a write with no base never overwrites", func(s *scene) {
			s.put("plan.md", plan)
			s.refused(http.StatusConflict, "conflict", "write", args{"path": "plan.md", "text": "Mine.\n"})
			s.refused(http.StatusConflict, "conflict", "upload", args{"path": "plan.md", "file": s.localFile([]byte("Mine.\n"))})
			assert.Equal(s, plan, s.stored("plan.md"))
		}},
		{"version 0 is a base like any other", func(s *scene) {
			s.put("log.md", "- Theirs\n")
			s.refused(http.StatusNotFound, "not_found", "read", args{"path": "log.md", "version": 0})
			s.must("write", args{"path": "log.md", "text": "- Mine\n", "base": 0})
			assert.Equal(s, "- Theirs\n- Mine\n", s.stored("log.md"))
		}},
		{"several changes land together, unless a file that was read has changed", func(s *scene) {
			s.put("todo/task.md", "Sum the data.\n")
			base := s.put("data.csv", "a\n1\n")
			changes := []args{{"op": "put", "path": "sum.md", "text": "1\n"}, {"op": "move", "path": "todo/task.md", "to": "done/task.md"}}
			head := s.put("data.csv", "a\n2\n")
			failed := s.refused(http.StatusConflict, "conflict", "submit", args{"changes": changes, "base": base, "reads": []string{"data.csv"}})
			require.Len(s, failed.Conflicts, 1)
			assert.Equal(s, "data.csv", failed.Conflicts[0].Path)
			assert.Equal(s, head, s.head())

			s.put("other.md", "This was not read.\n")
			assert.Equal(s, head+2, s.must("submit", args{"changes": changes, "base": head, "reads": []string{"data.csv"}}).Version)
			assert.Equal(s, withSettings("data.csv", "done/task.md", "other.md", "sum.md"), s.paths())
		}},
		{"an agent's run is undone, and its revoked token stops working", func(s *scene) {
			base := s.put("plan.md", plan)
			agent := s.must("create_token", args{"agent": "analyst", "run": "night-1"})
			s.token = agent.Token
			s.must("write", args{"path": "plan.md", "text": "Launch in May.\n\nThe budget is 99.\n", "base": base})
			s.must("write", args{"path": "notes.md", "text": "Notes.\n"})
			s.put("plan.md", "Launch in June.\n\nThe budget is 99.\n")

			s.token = s.admin.Token
			s.must("revoke_token", args{"id": agent.ID})
			s.proxy.on(route(http.MethodPost, "undo"), 1, loseReply)
			assert.Equal(s, base+4, s.must("undo", args{"run": "night-1"}).Version)
			assert.Equal(s, "Launch in June.\n\nThe budget is 10.\n", s.stored("plan.md"))
			assert.Equal(s, withSettings("plan.md"), s.paths())

			s.token = agent.Token
			s.awaitRevoked()
			s.refused(http.StatusUnauthorized, "unauthorized", "read", args{"path": "plan.md"})
			s.refused(http.StatusUnauthorized, "unauthorized", "write", args{"path": "late.md", "text": "Late.\n"})
			assert.Equal(s, base+4, s.head())
		}},
		{"a tag names the head that its caller saw, even if it is sent again", func(s *scene) {
			version := s.put("plan.md", plan)
			s.proxy.on(route(http.MethodPost, "tags"), 1, loseReply)
			s.proxy.on(route(http.MethodPost, "tags"), 1, first(func() { s.put("later.md", "Later.\n") }))
			assert.Equal(s, version, s.must("create_tag", args{"name": "q3"}).Version)
			tags := harness.Decode[models.TagList](s.admin.Do(http.MethodGet, s.repo()+"/tags", nil)).Items
			require.Len(s, tags, 1)
			assert.Equal(s, version, tags[0].Version)
		}},
	}
}

// awaitRevoked waits until the server refuses the SDK's token, which may take a moment after a revocation.
func (s *scene) awaitRevoked() {
	s.Helper()
	client := harness.NewClient(s, s.admin.URL, s.token)
	require.Eventually(s, func() bool {
		reply, err := client.Try(http.MethodGet, "/api/v1"+s.repo()+"/head", nil)
		return err == nil && reply.Status == http.StatusUnauthorized
	}, harness.Patience, harness.Tick)
}
