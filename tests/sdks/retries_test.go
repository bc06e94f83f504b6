package sdks

import (
	"net/http"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// briefPatienceMS lets an SDK give up after a retry or two.
const briefPatienceMS = 150

// appendLine would add a second line if it landed twice.
func appendLine() args {
	return args{"changes": []args{{"op": "append", "path": "log.md", "text": "- Once\n"}}}
}

// landsOnce is the scenario in which the first attempts at a write meet these faults.
func landsOnce(faults ...fault) func(*scene) {
	return func(s *scene) {
		for _, fault := range faults {
			s.proxy.on(isWrite, 1, fault)
		}
		assert.EqualValues(s, 1, s.must("submit", appendLine()).Version)
		assert.Equal(s, "- Once\n", s.stored("log.md"))
		// The same change in another call is another write.
		assert.EqualValues(s, 2, s.must("submit", appendLine()).Version)
	}
}

func retryScenarios() []scenario {
	return []scenario{
		{"a write whose reply is lost lands once", landsOnce(loseReply, loseReply)},
		{"a write whose reply is cut short lands once", landsOnce(cutAfter(10))},
		{"a write that meets a 502 lands once", landsOnce(answer(http.StatusBadGateway, nil), answerAfterwards(http.StatusBadGateway))},
		{"a write that meets a 429 lands once", landsOnce(answer(http.StatusTooManyRequests, nil), answer(http.StatusTooManyRequests, nil))},
		{"an unknown outcome has the key that settles it", func(s *scene) {
			s.patienceMS = briefPatienceMS
			s.proxy.on(isWrite, always, loseReply)
			again := appendLine()
			again["key"] = s.fails("outcome_unknown", "submit", again).Key
			assert.EqualValues(s, 1, s.head())
			s.proxy.heal()
			assert.EqualValues(s, 1, s.must("submit", again).Version)
			assert.Equal(s, "- Once\n", s.stored("log.md"))
		}},
		{"a refusal of the resend does not hide that the write may have landed", func(s *scene) {
			s.proxy.on(isWrite, 1, loseReply)
			s.proxy.on(isWrite, 1, answer(http.StatusRequestEntityTooLarge, nil))
			assert.NotEmpty(s, s.fails("outcome_unknown", "submit", appendLine()).Key)
			assert.EqualValues(s, 1, s.head())
		}},
		{"a conflict on the resend proves that nothing landed", func(s *scene) {
			s.put("plan.md", plan)
			s.proxy.on(isWrite, 1, loseReply)
			s.refused(http.StatusConflict, "conflict", "write", args{"path": "plan.md", "text": "Mine.\n"})
		}},
		{"a write with no key is not sent again", func(s *scene) {
			s.proxy.on(route(http.MethodPost, "tokens"), 1, loseReply)
			assert.Empty(s, s.fails("outcome_unknown", "create_token", args{"agent": "analyst", "run": "night-1"}).Key)
			assert.Len(s, harness.Decode[models.TokenPage](s.admin.Do(http.MethodGet, "/projects/"+s.project+"/tokens", nil)).Items, 1)
		}},
		{"a retry waits for Retry-After", func(s *scene) {
			refusedAt := make(chan time.Time, 1)
			s.proxy.on(isWrite, 1, func(r *http.Request, next relay) (*http.Response, error) {
				refusedAt <- time.Now()
				return answer(http.StatusTooManyRequests, http.Header{"Retry-After": {"1"}})(r, next)
			})
			s.proxy.on(isWrite, 1, first(func() { assert.GreaterOrEqual(s, time.Since(<-refusedAt), time.Second) }))
			s.must("submit", appendLine())
		}},
		{"a Retry-After beyond the patience ends the call", func(s *scene) {
			s.proxy.on(isWrite, 1, answer(http.StatusTooManyRequests, http.Header{"Retry-After": {"3600"}}))
			s.refused(http.StatusTooManyRequests, "overloaded", "submit", appendLine())
			assert.Zero(s, s.head())
		}},
		{"a proxy's 413 is too large, and is not retried", func(s *scene) {
			s.proxy.on(isWrite, 1, answer(http.StatusRequestEntityTooLarge, nil))
			s.refused(http.StatusRequestEntityTooLarge, "too_large", "submit", appendLine())
			assert.Zero(s, s.head())
		}},
		{"a read is retried, unless the patience is 0", func(s *scene) {
			s.put("plan.md", plan)
			s.proxy.on(route(http.MethodGet, "file"), 1, loseReply)
			s.proxy.on(route(http.MethodGet, "file"), 1, answer(http.StatusBadGateway, nil))
			assert.Equal(s, plan, s.must("read_text", args{"path": "plan.md"}).Text)
			s.patienceMS = 0
			s.proxy.on(route(http.MethodGet, "file"), 1, answer(http.StatusBadGateway, nil))
			s.fails("unreachable", "read_text", args{"path": "plan.md"})
		}},
		{"a file that is cut short is never returned", func(s *scene) {
			s.put("plan.md", plan)
			s.patienceMS = briefPatienceMS
			s.proxy.on(route(http.MethodGet, "file"), always, cutAfter(10))
			s.fails("unreachable", "read_text", args{"path": "plan.md"})
		}},
		{"another program's page is not a success", func(s *scene) {
			s.proxy.on(func(*http.Request) bool { return true }, always, answer(http.StatusOK, nil))
			s.fails("unreachable", "read_text", args{"path": "plan.md"})
			s.fails("unreachable", "submit", appendLine())
			s.fails("unreachable", "list", args{"page_size": 10})
		}},
		{"a refused connection has changed nothing", func(s *scene) {
			s.patienceMS = briefPatienceMS
			s.proxy.Close()
			s.fails("unreachable", "submit", appendLine())
			require.Zero(s, s.head())
		}},
	}
}
