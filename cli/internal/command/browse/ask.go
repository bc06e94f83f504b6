package browse

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

func ask(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "ask QUESTION [PATH]",
		Short: "Answer a question from the files, with checked citations",
		Long: `Have the server's language model answer a question from the files. The server checks that each quote
is on the page that it names, and gives no answer without one. Having no answer is not a failure.

With --score, QUESTION is a JSON file of questions with known answers, which are all asked and scored:
{"questions": [{"question": "...", "answer": "...", "path": "..."}]}`,
		Example: `  bothy ask "When does the Rotterdam lease end?" contracts
  bothy ask --score questions.json`,
		Args: cobra.RangeArgs(1, 2),
	}
	var request models.AskRequest
	shell.VersionFlag(command, &request.Version, "version", versionUsage)
	scoring := command.Flags().Bool("score", false, "ask each question in a file, and print how many answers are right")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		if strings.TrimSpace(args[0]) == "" {
			return shell.Usagef("the question is empty")
		}
		if len(args) > 1 {
			var err error
			request.Path, err = target.Path(args[1])
			if err != nil {
				return err
			}
		}
		if *scoring {
			return score(ctx, sh, target.Repo, request, args[0])
		}
		request.Question = args[0]
		answer, err := target.Repo.Ask(ctx, request, func(step models.AskProgress) {
			if shell.IsTerminal(sh.Err) {
				sh.Notef("%s %s\n", step.Step, phrase.Line(step.Detail))
			}
		})
		if err != nil {
			return err
		}
		return sh.Result(answer, func() { sh.Printf("%s%s\n", report.Answer(answer), cost(answer.Usage)) })
	})
}

func cost(usage models.AskUsage) string {
	return fmt.Sprintf("%s, %d tokens in and %d out, %.1f s", phrase.Count(usage.ModelCalls, "model call"), usage.InputTokens, usage.OutputTokens, float64(usage.Milliseconds)/1000)
}
