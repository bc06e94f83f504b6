package command

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/shell"
)

// run runs a command line with a cancelled context, so that nothing can be sent to a server.
func run(t *testing.T, line string) (status int, out, errs string) {
	var stdout, stderr strings.Builder
	env := map[string]string{"BOTHY_URL": "http://127.0.0.1:7420", "BOTHY_TOKEN": "bothy_secret", "BOTHY_REPO": "acme"}
	sh := &shell.Shell{In: strings.NewReader(""), Out: &stdout, Err: &stderr, Dir: t.TempDir(), Version: "1.2.3", Getenv: func(name string) string { return env[name] }}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return Run(ctx, sh, strings.Fields(line)), stdout.String(), stderr.String()
}

func TestWrongUsageNamesItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		"proect":                                "Did you mean: bothy project",
		"project lst":                           "Did you mean: bothy project list",
		"submti -m x":                           "Did you mean: bothy submit",
		"commit -am x":                          "bothy submit -m",
		"push origin main":                      "bothy submit -m",
		"pull --rebase":                         "bothy sync",
		"grep -rn revenue":                      "bothy search",
		"clone acme":                            "bothy checkout",
		"append log.md text":                    "standard input",
		"put a --reads b":                       "--reads needs --base",
		"submit -m x --read-at 3":               "--read-at needs --reads",
		"log --nope":                            "unknown flag: --nope",
		"log -n 0":                              "from 1 up",
		"log --since 01/02/2026":                "2026-12-01",
		"show HEAD":                             "is not a version",
		"cat":                                   "Usage: bothy cat PATH",
		"cat ../up":                             "outside the repository",
		"cat a --repo a/b/c":                    "does not name a repository",
		"restore 3 plan.md --all":               "not both",
		"undo":                                  `"run" not set`,
		"token create acme":                     `"agent" not set`,
		"token create acme/brain --agent a":     "--write-path brain",
		"token create acme --agent a --ttl 8":   "such as 90m",
		"token revoke":                          "name one token",
		"member add acme mira --role boss":      "owner, writer or reader",
		"repo create brain":                     "acme/brain",
		"project delete acme/brain":             "names a repository",
		"contract set acme max_file_bytes=1,5G": "takes a size",
		"contract set acme max_delete=1":        "no field",
		"login bothy_secret":                    "server's address",
	} {
		status, out, errs := run(t, line+" --json")
		assert.Equal(t, shell.StatusUsage, status, line)
		assert.Contains(t, errs, cause, line)
		assert.NotContains(t, errs, "bothy_secret")
		var failure struct{ Code, Hint string }
		require.NoError(t, json.Unmarshal([]byte(out), &failure), line)
		assert.Equal(t, "usage", failure.Code)
		assert.NotEmpty(t, failure.Hint)
	}
}

func TestVersionHelpAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"--version": "1.2.3", "": "Exit status", "help undo": "--skip-conflicts", "completion bash": "__bothy_", "__complete token re": "revoke",
	} {
		status, out, _ := run(t, line)
		assert.Zero(t, status, line)
		assert.Contains(t, out, want)
	}
}

func TestTheGuideIsShortAndItsCommandsExist(t *testing.T) {
	_, guide, _ := run(t, "guide")
	assert.LessOrEqual(t, strings.Count(guide, "\n"), 32)
	mentions := regexp.MustCompile(`bothy (\w+)(?:[ A-Z]* (--[\w-]+))?`).FindAllStringSubmatch(guide, -1)
	require.NotEmpty(t, mentions)
	flags := 0
	for _, mention := range mentions {
		_, help, _ := run(t, mention[1]+" --help")
		assert.Contains(t, help, "Usage:\n  bothy "+mention[1])
		if flag := mention[2]; flag != "" {
			assert.Regexp(t, flag+`[ \[]`, help)
			flags++
		}
	}
	assert.Positive(t, flags)
}

func TestHabitsNameCommandsThatExist(t *testing.T) {
	for _, habit := range strings.Fields("commit add fetch clone init grep find mv rm mkdir cp download head sed tree reset history annotate branch remote") {
		status, _, errs := run(t, habit)
		assert.Equal(t, shell.StatusUsage, status, habit)
		mentions := regexp.MustCompile(`bothy (\w+)`).FindAllStringSubmatch(errs, -1)
		assert.NotEmpty(t, mentions, habit)
		for _, mention := range mentions {
			_, help, _ := run(t, mention[1]+" --help")
			assert.Contains(t, help, "Usage:\n  bothy "+mention[1], habit)
		}
	}
}
