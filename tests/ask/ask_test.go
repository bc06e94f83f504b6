package ask_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	api      = "/repos/acme/files"
	question = "When does the Rotterdam lease end?"
	foundIt  = `{"places": [{"path": "contracts/lease.md"}]}`
)

func start(t *testing.T, options harness.Options) (*harness.Server, *harness.Client) {
	server := harness.Start(t, options)
	admin := server.Admin()
	admin.CreateProject("acme")
	for path, text := range map[string]string{
		"contracts/lease.md": "# Lease\n\nThe Rotterdam lease ends on\n31 March 2027. The deposit is -250 euros.\n",
		"payroll.md":         "The director earns 90,000.\n",
	} {
		admin.Do("PUT", api+"/file?path="+url.QueryEscape(path), text)
	}
	return server, server.As(admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "reader", ReadOnly: true}).Token)
}

func newSandbox(t *testing.T, client *harness.Client) *harness.Sandbox {
	sandbox := harness.NewSandbox(t, client)
	sandbox.Env = append(sandbox.Env, "BOTHY_REPO=acme")
	return sandbox
}

func answers(text string, quotes ...string) http.HandlerFunc {
	for i, quote := range quotes {
		quotes[i] = fmt.Sprintf(`{"path": "contracts/lease.md", "quote": %q}`, quote)
	}
	return harness.Says(fmt.Sprintf("```json\n{\"answer\": %q, \"citations\": [%s]}\n```", text, strings.Join(quotes, ",")))
}

func fails(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error": {"message": "no luck with sesame"}}`, status)
	}
}

func TestAsk(t *testing.T) {
	t.Parallel()
	model := harness.NewModel(t)
	server, reader := start(t, harness.Options{Flags: model.Flags, Env: []string{"BOTHYD_MODEL_KEY=sesame"}})
	ask := func(request models.AskRequest) harness.Reply { return reader.Do("POST", api+"/ask", request) }
	answer := func(script ...http.HandlerFunc) models.Answer {
		model.Will(script...)
		return harness.Decode[models.Answer](ask(models.AskRequest{Question: question, Path: "contracts"}).Want(http.StatusOK))
	}
	done := harness.Calls("done", foundIt)

	t.Run("a true quote is kept and an invented one dropped", func(t *testing.T) {
		got := answer(done, answers("In March 2027.", "lease ends on 31 March 2027", "The lease ends in 2030.", "250 euros"))
		assert.Equal(t, "In March 2027.", got.Answer)
		assert.Equal(t, []models.Citation{{Path: "contracts/lease.md", Line: 3, Quote: "lease ends on\n31 March 2027"}}, got.Citations)
		assert.Equal(t, []int{2, 2, 200, 20}, []int{got.DroppedCitations, got.Usage.ModelCalls, got.Usage.InputTokens, got.Usage.OutputTokens})
		assert.True(t, strings.HasPrefix(model.Received()[0], "Bearer sesame "))
	})
	t.Run("no answer without a citation", func(t *testing.T) {
		for _, script := range [][]http.HandlerFunc{
			{done, answers("In 2030.", "The lease ends in 2030.")}, {done, answers("In 2030.")}, {done, answers("In 2030.", "on")},
			{harness.Calls("done", `{"places": []}`)},
		} {
			got := answer(script...)
			assert.False(t, got.Answered)
			assert.Equal(t, "The files do not answer the question.", got.Answer)
			assert.Empty(t, got.Citations)
		}
	})
	t.Run("bad calls are explained, and reach nothing outside the path", func(t *testing.T) {
		got := answer(
			harness.Calls("write", `{"path": "contracts/lease.md"}`), harness.Calls("read", `{"path": `), harness.Calls("read", `{"path": "payroll.md"}`),
			harness.Calls("search", `{"query": "director"}`), harness.Calls("list", `{}`), harness.Calls("done", `{"places": [{"path": "payroll.md"}]}`),
			done, harness.Says("March."), answers("In March.", "31 March 2027"))
		assert.True(t, got.Answered)
		told := model.Received()[6]
		for _, reply := range []string{"no such tool", "do not fit", "only about", "Nothing found", "contracts/lease.md (file)", "none of those"} {
			assert.Contains(t, told, reply)
		}
		assert.NotContains(t, strings.Join(model.Received(), ""), "90,000")
	})
	t.Run("an explorer that never ends is cut off", func(t *testing.T) {
		endless := slices.Repeat([]http.HandlerFunc{harness.Calls("list", "{}")}, 13)
		got := answer(append(endless, answers("In March.", "31 March 2027"))...)
		assert.True(t, got.Answered)
		assert.Equal(t, 12, got.Usage.ToolCalls)
	})
	t.Run("one version is read", func(t *testing.T) {
		edits := func(w http.ResponseWriter, r *http.Request) {
			server.Admin().Do("POST", api+"/submit", `{"message": "Extend", "changes": [{"op": "append", "path": "contracts/lease.md", "text": "It was extended."}]}`)
			done(w, r)
		}
		got := answer(edits, answers("It was extended.", "It was extended."))
		assert.False(t, got.Answered)
		assert.True(t, answer(done, answers("It was extended.", "It was extended.")).Answered)
	})
	t.Run("a busy endpoint is tried again, and a refusing one is named", func(t *testing.T) {
		assert.True(t, answer(fails(http.StatusTooManyRequests), done, answers("In March.", "31 March 2027")).Answered)
		model.Will(fails(http.StatusUnauthorized))
		reply := string(ask(models.AskRequest{Question: question}).Want(http.StatusBadGateway).Body)
		assert.Contains(t, reply, "refused the server's key")
		assert.NotContains(t, reply+server.Log(), "sesame")
	})
	t.Run("the CLI answers and scores", func(t *testing.T) {
		sandbox := newSandbox(t, reader)
		model.Will(done, answers("In March 2027.", "31 March 2027"), done, answers("In March 2027.", "31 March 2027"), done, answers("In May.", "31 March 2027"),
			fails(http.StatusBadRequest), fails(http.StatusNotFound))
		assert.Regexp(t, `^In March 2027.\n\ncontracts/lease.md:4: "31 March 2027"\n2 model calls, 200 tokens in`, sandbox.Run("bothy", "ask", question))
		known := fmt.Sprintf(`{"question": %q, "answer": "march 2027", "path": "contracts/lease.md"}`, question)
		sandbox.Write("q.json", `{"questions": [`+known+","+known+","+known+`]}`)
		assert.Contains(t, sandbox.Run("bothy", "ask", "--score", "q.json"), "3 questions: 1 right, 1 different, 0 unanswered, 1 failed; 2 cite the known file")
		_, err := sandbox.Try("bothy", "ask", question)
		assert.ErrorContains(t, err, "does not know the address or the model")
	})
}

func TestASilentModelEndsAtTheTimeLimit(t *testing.T) {
	t.Parallel()
	model := harness.NewModel(t)
	_, reader := start(t, harness.Options{Flags: append(model.Flags, "--model-time", "1s")})
	silent := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	model.Will(silent, silent)
	assert.Contains(t, string(reader.Do("POST", api+"/ask", models.AskRequest{Question: question}).Want(http.StatusBadGateway).Body), "did not answer within 1s")
}

func TestWithoutAModelSearchStillWorks(t *testing.T) {
	t.Parallel()
	server, reader := start(t, harness.Options{})
	sandbox := newSandbox(t, reader)
	_, err := sandbox.Try("bothy", "ask", question)
	require.ErrorContains(t, err, "--model-url")

	const shot, typed = "Caf\u0065\u0301 at 9\u202fAM.rtf", "Caf\u00e9 at 9 AM.rtf"
	server.Admin().Do("PUT", api+"/file?path="+url.QueryEscape(shot), `{\rtf1 The lease was signed.\par}`)
	sandbox.Run("bothy", "manifest", "--wait", "5m")
	for command, want := range map[string]string{
		"search|ends on 31 March|-C|1":                "contracts/lease.md-2- \ncontracts/lease.md:3: The Rotterdam lease ends on 31 March 2027. The deposit is -250 euros.\ncontracts/lease.md-4- 31 March 2027. The deposit is -250 euros.\n",
		"search|lease|-ic":                            shot + ":1\ncontracts/lease.md:2\n",
		"search|The|-l|--glob|*.MD|--glob|!contracts": "payroll.md\n",
		"search|The|-l|payroll.md|contracts":          "contracts/lease.md\npayroll.md\n",
		"search|--names|pay":                          "payroll.md\n",
		"search|--words|deposit rotterdam|-l":         "contracts/lease.md\n",
		"search|deposit rotterdam":                    "No matches\nTry --words for these words in any order, or -i for any letter case, or bothy explore for related passages\n",
		"search|signed|-l|_parsed/" + typed + ".txt":  shot + "\n",
		"cat|_parsed/" + typed + ".txt":               "The lease was signed.\n",
		"cat|--text|" + typed:                         "The lease was signed.\n",
	} {
		assert.Equal(t, want, sandbox.Run("bothy", strings.Split(command, "|")...), command)
	}
	assert.Contains(t, string(reader.Do("GET", api+"/file?path=Payroll.md", nil).Want(http.StatusNotFound).Body), `There is \"payroll.md\"`)
	twin := server.Admin().Do("PUT", api+"/file?path="+url.QueryEscape(typed), "twin").Want(http.StatusUnprocessableEntity)
	assert.Contains(t, string(twin.Body), "the kind of a space")
}
