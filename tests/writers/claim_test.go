package writers_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// claimant follows the guide, in a checkout or without one.
type claimant struct {
	*harness.Sandbox
	claim, cleanUp string
}

func (c claimant) try(task int) (status int, output string) {
	command := c.Command("sh", "-c", strings.ReplaceAll(c.claim, "7", fmt.Sprint(task)))
	said, _ := command.CombinedOutput()
	return command.ProcessState.ExitCode(), string(said)
}

func TestTheGuidesClaimHasExactlyOneWinner(t *testing.T) {
	t.Parallel()
	const agents = 8
	admin := harness.Start(t, harness.Options{}).Admin()
	guide := harness.NewSandbox(t, admin).Run("bothy", "guide")
	lines := regexp.MustCompile(`(?m)^Claim a task.*\n  (.*)\n  (.*?)  .*\n  (.*?)  .*`).FindStringSubmatch(guide)
	require.NotNil(t, lines, "the guide teaches claiming")

	for project, checkouts := range map[string]int{"checkouts": agents, "direct": 0, "mixed": agents / 2} {
		t.Run(project, func(t *testing.T) {
			admin.CreateProject(project)
			for task := range 3 {
				admin.Do("PUT", fmt.Sprintf("/repos/%s/files/file?path=todo/%d.md", project, task), fmt.Sprintf("Task %d\n", task)).Want(200)
			}
			var claimants []claimant
			for i := range agents {
				token := admin.CreateAgentToken(project, models.CreateAgentTokenRequest{Agent: fmt.Sprint("agent", i)}).Token
				c := claimant{Sandbox: harness.NewSandbox(t, harness.NewClient(t, admin.URL, token)), claim: strings.ReplaceAll(lines[3], "PROJECT", project)}
				c.Env = append(c.Env, "PATH="+harness.Bin(t)+":"+os.Getenv("PATH"))
				if i < checkouts {
					c.claim, c.cleanUp = lines[1], lines[2]
					c.Run("bothy", "checkout", project, ".")
				}
				claimants = append(claimants, c)
			}
			// The losers of one task go on to race for the next.
			for task := range 3 {
				claimants = race(t, claimants, task)
				require.Len(t, claimants, agents-1-task)
			}
			listed := claimants[0].Run("bothy", "ls", "-r", "-R", project)
			assert.Equal(t, 3, strings.Count(listed, "doing/"), listed)
			assert.NotContains(t, listed, "todo/")
			for i, c := range claimants {
				status, output := c.try(0)
				assert.NotZero(t, status, "a late claim loses too: %s", output)
				if c.cleanUp != "" {
					c.Write(fmt.Sprint("note", i), "Still working\n")
					assert.Regexp(t, `^Submitted version \d+:\n  \S+ +note\d\n($|Received)`, c.Run("bothy", "submit", "-m", "Add a note"))
				}
			}
		})
	}
}

// race has all claim one task at once, and returns the losers.
func race(t *testing.T, claimants []claimant, task int) (losers []claimant) {
	var mu sync.Mutex
	var all sync.WaitGroup
	for _, c := range claimants {
		all.Go(func() {
			status, output := c.try(task)
			if status == 0 {
				return
			}
			assert.Equal(t, 3, status, output)
			if c.cleanUp != "" {
				c.Run("sh", "-c", c.cleanUp)
			}
			mu.Lock()
			defer mu.Unlock()
			losers = append(losers, c)
		})
	}
	all.Wait()
	return losers
}
