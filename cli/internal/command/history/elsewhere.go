package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/shellword"
)

// restOfRun is the work under a run's id that one undo does not reach.
type restOfRun struct {
	// OtherRepos are those that the same agent wrote to.
	OtherRepos  []string          `json:"other_repos,omitzero"`
	OtherAgents []bothy.RunWriter `json:"other_agents,omitzero"`
	advice      []string
}

func findRestOfRun(ctx context.Context, sh *shell.Shell, target shell.Target, request models.UndoRequest) (rest restOfRun) {
	writers, err := target.Client.RunWriters(ctx, target.Repo.Project(), request.Run)
	if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) {
		sh.Notef("Could not check the project's other repositories: %v\n", err)
		return rest
	}
	chosen := chooseWriter(writers, target.Repo.Name(), request)
	rest.OtherRepos, rest.OtherAgents = []string{}, []bothy.RunWriter{}
	for _, writer := range writers {
		here := writer.Repo == target.Repo.Name()
		writer.Repo = target.Repo.Project() + "/" + writer.Repo
		if writer.User != chosen.User || writer.Agent != chosen.Agent {
			rest.OtherAgents = append(rest.OtherAgents, writer)
		} else if !here {
			rest.OtherRepos = append(rest.OtherRepos, writer.Repo)
		}
	}
	command := func(writer bothy.RunWriter, repo string) string {
		text := "bothy undo --run " + shellword.Quote(request.Run)
		if len(rest.OtherAgents) > 0 {
			text += " --user " + shellword.Quote(writer.User) + " --agent " + shellword.Quote(writer.Agent)
		}
		return text + " --repo " + repo
	}
	if len(rest.OtherRepos) > 0 {
		rest.advice = []string{fmt.Sprintf("The run also touched %s. For each: %s", strings.Join(rest.OtherRepos, ", "), command(chosen, rest.OtherRepos[0]))}
	}
	for _, writer := range rest.OtherAgents[:min(len(rest.OtherAgents), shell.ListLimit)] {
		rest.advice = append(rest.advice, fmt.Sprintf("%s used the same run id in %s. To undo that: %s", phrase.Who(writer.User, writer.Agent, ""), writer.Repo, command(writer, writer.Repo)))
	}
	if more := len(rest.OtherAgents) - shell.ListLimit; more > 0 {
		rest.advice = append(rest.advice, fmt.Sprintf("%d more (--json lists them)", more))
	}
	return rest
}

// chooseWriter returns the writer that a request means: the one in its repository or, if there is none, one in another.
func chooseWriter(writers []bothy.RunWriter, repo string, request models.UndoRequest) (chosen bothy.RunWriter) {
	for _, writer := range slices.Backward(writers) {
		named := cmp.Or(request.User, writer.User) == writer.User && cmp.Or(request.Agent, writer.Agent) == writer.Agent
		if named && chosen.Repo != repo {
			chosen = writer
		}
	}
	return chosen
}
