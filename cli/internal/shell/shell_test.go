package shell_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func newShell(env map[string]string) (sh *shell.Shell, out, errs *strings.Builder) {
	out = &strings.Builder{}
	errs = &strings.Builder{}
	return &shell.Shell{Out: out, Err: errs, Getenv: func(name string) string { return env[name] }}, out, errs
}

func TestTextStaysText(t *testing.T) {
	for given, want := range map[string]string{
		"계획/résumé 👩‍🔬\tשלום\n":    "계획/résumé 👩‍🔬\tשלום\n",
		"\x1b]0;title\x07\u009b2J": `\u001b]0;title\u0007\u009b2J`,
		"fake\rreal\r\n":           `fake\u000dreal` + "\n",
		"txt.\u202eexe":            `txt.\u202eexe`,
		"caf\xe9":                  "caf\ufffd",
	} {
		assert.Equal(t, want, phrase.Safe(given))
	}
	assert.Equal(t, `one\ntwo`, phrase.Line("one\ntwo"))
}

func TestJSONIsExactAndSafeForATerminal(t *testing.T) {
	sh, out, _ := newShell(nil)
	sh.JSON = true
	given := "<계획>\x1b\u009b\x7f\u202e\r\n"
	require.NoError(t, sh.Result(given, nil))
	assert.Equal(t, `"<계획>\u001b\u009b\u007f\u202e\r\n"`+"\n", out.String())
	var back string
	require.NoError(t, json.Unmarshal([]byte(out.String()), &back))
	assert.Equal(t, given, back)
}

func problem(status int, code string) *bothy.Problem {
	return &bothy.Problem{Problem: models.Problem{Status: status, Code: code, Detail: "the cause", Hint: "The next step."}}
}

func TestEachFailureHasItsExitStatus(t *testing.T) {
	for status, failures := range [][]error{
		0: {nil},
		1: {errors.New("disk full"), problem(404, "not_found"), problem(410, "version_compacted"), problem(409, "already_exists")},
		2: {shell.Usagef("no")},
		3: {problem(409, "conflict"), problem(409, "stale_base")},
		4: {problem(422, "contract_violation"), problem(413, "too_large")},
		5: {problem(401, "unauthorized"), fmt.Errorf("upload: %w", problem(403, "forbidden"))},
		6: {&bothy.UnreachableError{Host: "bothy.example"}, problem(503, "unavailable"), problem(429, "overloaded")},
		7: {&bothy.OutcomeUnknownError{Err: problem(401, "unauthorized")}, &bothy.OutcomeUnknownError{Err: &bothy.UnreachableError{}}},
	} {
		for _, err := range failures {
			sh, out, _ := newShell(nil)
			assert.Equal(t, status, sh.Report(err), "%v", err)
			assert.Empty(t, out.String())
		}
	}
}

func TestALongRefusalIsCutInTextAndWholeInJSON(t *testing.T) {
	refusal := problem(422, "contract_violation")
	for i := range 25 {
		refusal.Violations = append(refusal.Violations, models.Violation{Path: fmt.Sprint(i, ".bin"), Message: fmt.Sprint(i, ".bin is binary"), Fix: "Move it."})
	}
	sh, out, errs := newShell(nil)
	sh.JSON = true
	sh.Report(refusal)
	assert.Regexp(t, `^bothy: the cause\n  0.bin is binary. Move it.\n(.*\n){19}  5 more \(--json shows them\)\nhint: The next step.\n$`, errs.String())
	var printed models.Problem
	require.NoError(t, json.Unmarshal([]byte(out.String()), &printed))
	assert.Equal(t, refusal.Violations, printed.Violations)
}

func TestATokenGoesOnlyToItsOwnServer(t *testing.T) {
	const last, earlier, stranger = "https://last.example", "https://earlier.example", "https://stranger.example"
	home := t.TempDir()
	saver, _, _ := newShell(map[string]string{"HOME": home})
	require.NoError(t, saver.SaveLogins(shell.Logins{Format: 1, Current: last, Tokens: map[string]string{last: "last", earlier: "earlier"}}))

	for _, c := range []struct {
		url, token, checkout string
		want                 shell.Login
	}{
		{want: shell.Login{URL: last, Token: "last"}},
		{checkout: earlier, want: shell.Login{URL: earlier, Token: "earlier"}},
		{url: earlier + "/", checkout: last, want: shell.Login{URL: earlier, Token: "earlier"}},
		{url: earlier, token: "given\n", checkout: stranger, want: shell.Login{URL: earlier, Token: "given"}},
		{token: "given", want: shell.Login{URL: last, Token: "given"}},
		{checkout: stranger},
		{url: stranger},
		{token: "given", checkout: stranger},
		{token: "given", checkout: earlier},
	} {
		sh, _, _ := newShell(map[string]string{"HOME": home, "BOTHY_URL": c.url, "BOTHY_TOKEN": c.token})
		login, err := sh.Login(c.checkout)
		assert.Equal(t, c.want, login, "%+v", c)
		assert.Equal(t, c.want.URL == "", sh.Report(err) == shell.StatusNotAllowed, "%+v", c)
	}

	require.NoError(t, os.WriteFile(saver.LoginsPath(), []byte(`{"format": 2, "tokens": []}`), 0o600))
	_, err := saver.Login("")
	assert.ErrorContains(t, err, "newer bothy")
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{"acme": "acme/files", "acme/": "acme/files", "acme/brain": "acme/brain", "": "/", "/brain": "/", "a/b/c": "/", "../x": "/"} {
		project, repo, err := shell.ParseRepo(typed)
		assert.Equal(t, want, project+"/"+repo)
		assert.Equal(t, want == "/", err != nil)
	}
	for typed, want := range map[string]time.Duration{"90m": 90 * time.Minute, "1.5d": 36 * time.Hour, "8": 0, "-1h": 0, "10ms": 0, "999999d": 0} {
		duration, err := shell.ParseDuration(typed)
		assert.Equal(t, want, duration)
		assert.Equal(t, want == 0, err != nil)
	}
	for bytes, want := range map[int64]string{0: "0 B", 999: "999 B", 1000: "1 kB", 999_999: "1 MB", 4_194_304: "4.2 MB"} {
		assert.Equal(t, want, phrase.Size(bytes))
	}
}
