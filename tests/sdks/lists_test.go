package sdks

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
)

func listScenarios() []scenario {
	isEvents := route(http.MethodGet, "events")
	return []scenario{
		{"the pages of a list come from one version", func(s *scene) {
			var paths []string
			for i := range 5 {
				paths = append(paths, fmt.Sprintf("notes/%d.md", i))
				s.put(paths[i], "A needle.\n")
			}
			for _, list := range []string{"tree", "search", "history"} {
				laterPage := func(r *http.Request) bool { return route(http.MethodGet, list)(r) && r.URL.Query().Has("cursor") }
				s.proxy.on(laterPage, 1, loseReply)
				s.proxy.on(laterPage, 1, first(func() { s.put("z/"+list+".md", "A needle.\n") }))
			}
			assert.Equal(s, withSettings(paths...), each(s.must("list", args{"page_size": 2}), pathOf))
			assert.Equal(s, append(paths, "z/tree.md"), each(s.must("search", args{"query": "needle", "page_size": 2}), pathOf))
			assert.Equal(s, []int64{7, 6, 5, 4, 3, 2, 1, 0}, each(s.must("history", args{"page_size": 3}), versionOf))
		}},
		{"events come once and in order across reconnects", func(s *scene) {
			for i := range 4 {
				s.put(fmt.Sprint(i), "Text.\n")
			}
			// The id of an event whose data never came must not move the position.
			s.proxy.on(isEvents, 1, cutAt("id: 3\n"))
			s.proxy.on(isEvents, 1, answer(http.StatusBadGateway, nil))
			s.proxy.on(isEvents, 1, cutAt("id: 4\ndata: {"))
			s.proxy.on(isEvents, 1, first(func() { s.put("during the outage", "Text.\n") }))
			assert.Equal(s, []int64{2, 3, 4, 5}, each(s.must("events", args{"after": 1, "count": 4}), versionOf))
		}},
		{"a reconnect before the first event misses nothing", func(s *scene) {
			for _, cut := range []fault{cutAfter(1), cutAt("\n\n")} {
				head := s.put(fmt.Sprint("before ", s.head()), "Text.\n")
				s.proxy.on(isEvents, 1, cut)
				s.proxy.on(isEvents, 1, first(func() { s.put(fmt.Sprint("after ", head), "Text.\n") }))
				assert.Equal(s, []int64{head + 1}, each(s.must("events", args{"count": 1}), versionOf))
			}
		}},
		{"events pass over what a token may not read", func(s *scene) {
			for _, path := range []string{"open/a.md", "closed/b.md", "closed/c.md", "open/d.md"} {
				s.put(path, "Text.\n")
			}
			s.token = s.admin.CreateAgentToken(s.project, models.CreateAgentTokenRequest{Agent: "reader", ReadPaths: []string{"files/open"}}).Token
			assert.Equal(s, []int64{1, 4}, each(s.must("events", args{"after": 0, "count": 2}), versionOf))
		}},
		{"events end when their token is revoked", func(s *scene) {
			agent := s.admin.CreateAgentToken(s.project, models.CreateAgentTokenRequest{Agent: "watcher"})
			s.token = agent.Token
			s.proxy.on(isEvents, 1, func(r *http.Request, next relay) (*http.Response, error) {
				reply, err := next(r)
				_, revokeErr := s.admin.Try(http.MethodDelete, "/api/v1/projects/"+s.project+"/tokens/"+agent.ID, nil)
				assert.NoError(s, revokeErr)
				return reply, err
			})
			s.refused(http.StatusUnauthorized, "unauthorized", "events", args{"count": 1})
		}},
	}
}
