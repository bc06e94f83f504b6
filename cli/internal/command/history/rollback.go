package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const aboutConflicts = `Where a later edit cannot be kept apart, it lists the conflicts, changes nothing and exits
with 3, unless --skip-conflicts leaves those files as they are.`

const aboutBase = "exit with 3 and a new preview, unless the outcome is still that of the dry run at version `N`"

// withAllDiffs repeats a dry run until it has the diffs of all its changes. The base keeps them from being those of another outcome.
func withAllDiffs(dryRun func(base *int64, after string) (models.WriteResult, error), base *int64) (models.WriteResult, error) {
	result, err := dryRun(base, "")
	for page := result; err == nil && len(page.Diffs) > 0 && len(result.Diffs) < len(result.Changes); {
		page, err = dryRun(&result.Version, page.Diffs[len(page.Diffs)-1].Path)
		result.Diffs = append(result.Diffs, page.Diffs...)
	}
	return result, err
}

func rollbackFlags(command *cobra.Command, message *string, dryRun, diffs, skipConflicts *bool) {
	command.Flags().StringVarP(message, "message", "m", "", "the new version's `MESSAGE`")
	command.Flags().BoolVar(dryRun, "dry-run", false, "say what would change, and change nothing")
	command.Flags().BoolVar(diffs, "diff", false, "a dry run that also shows what would change in each file")
	command.PreRun = func(*cobra.Command, []string) { *dryRun = *dryRun || *diffs }
	if skipConflicts != nil {
		command.Flags().BoolVar(skipConflicts, "skip-conflicts", false, "take back what can be, and list the rest")
	}
}

func restore(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "restore VERSION PATH…|--all",
		Short: "Make files what they were, as a new version",
		Long: `Make files or folders what they were at VERSION, as a new version on the server. Later edits to
them are replaced, and stay in history. To keep later edits, use revert or undo.`,
		Example: `  bothy restore 37 notes/plan.md
  bothy restore 37 --all --dry-run`,
		Args: cobra.MinimumNArgs(1),
	}
	var request models.RestoreRequest
	rollbackFlags(command, &request.Message, &request.DryRun, &request.Diffs, nil)
	all := command.Flags().Bool("all", false, "restore the whole repository")
	command.Flags().BoolVar(&request.FollowMoves, "follow", false, "give a file that has been moved since its old content where it is now")
	command.Flags().BoolVar(&request.AllowMassDelete, "allow-mass-delete", false, "allow more deletions than the contract's max_deletes")
	shell.VersionFlag(command, &request.Base, "base", "exit with 3 if a restored file changed after version `N`")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		if *all == (len(args) > 1) {
			return shell.Usagef("name the paths to restore, or pass --all, but not both")
		}
		request.Version, err = target.Version(ctx, args[0])
		if err != nil {
			return err
		}
		request.Paths, err = target.Paths(args[1:])
		if err != nil {
			return err
		}
		if slices.Contains(request.Paths, "") {
			request.Paths = nil
		}
		result, err := withAllDiffs(func(base *int64, after string) (models.WriteResult, error) {
			request.Base, request.DiffsAfter = base, after
			return target.Repo.Restore(ctx, request)
		}, request.Base)
		if err != nil {
			return err
		}
		return action{restoreVerb, "Restored", fmt.Sprintf("from version %d", request.Version)}.print(sh, target, rollback{WriteResult: result})
	})
}

func revert(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "revert VERSION",
		Short: "Take back one version, and keep later edits",
		Long:  "Take back one version, as a new version, and keep later edits, even in the same file.\n" + aboutConflicts,
		Example: `  bothy revert 42 --dry-run
  bothy revert 42 --base 57`,
		Args: cobra.ExactArgs(1),
	}
	var request models.RevertRequest
	rollbackFlags(command, &request.Message, &request.DryRun, &request.Diffs, &request.SkipConflicts)
	shell.VersionFlag(command, &request.Base, "base", aboutBase)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		request.Version, err = target.Version(ctx, args[0])
		if err != nil {
			return err
		}
		words := action{"revert", "Reverted", fmt.Sprintf("version %d", request.Version)}
		result, err := withAllDiffs(func(base *int64, after string) (models.WriteResult, error) {
			request.Base, request.DiffsAfter = base, after
			return target.Repo.Revert(ctx, request)
		}, request.Base)
		if err != nil {
			return words.refusal(err)
		}
		return words.print(sh, target, rollback{WriteResult: result})
	})
}

func undo(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "undo --run ID",
		Short: "Take back one agent run, and keep everyone's later edits",
		Long: "Take back all that one agent run did here, as a new version, and keep everyone's later edits,\n" +
			"even in the same file. It names the project's other repositories that the run touched.\n" + aboutConflicts,
		Example: `  bothy token revoke --run night-7
  bothy undo --run night-7 --dry-run
  bothy undo --run night-7 --base 57`,
		Args: cobra.NoArgs,
	}
	var request models.UndoRequest
	command.Flags().StringVar(&request.Run, "run", "", "the run's `ID`, as bothy log shows it")
	_ = command.MarkFlagRequired("run") // This fails only for an unknown flag.
	command.Flags().StringVar(&request.User, "user", "", "whose run it is, by `NAME`, if several users have one with that id")
	command.Flags().StringVar(&request.Agent, "agent", "", "which agent's run it is, by `NAME`, if several agents have one with that id")
	rollbackFlags(command, &request.Message, &request.DryRun, &request.Diffs, &request.SkipConflicts)
	shell.VersionFlag(command, &request.Base, "base", aboutBase)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, _ []string) error {
		words := action{"undo", "Undid", "run " + request.Run}
		if request.Agent != "" {
			words.what += " of " + request.Agent
		}
		result, err := withAllDiffs(func(base *int64, after string) (models.WriteResult, error) {
			request.Base, request.DiffsAfter = base, after
			return target.Repo.Undo(ctx, request)
		}, request.Base)
		if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) && !bothy.HasCode(err, bothy.CodeConflict) {
			return words.refusal(err)
		}
		rest := findRestOfRun(ctx, sh, target, request)
		if err != nil {
			failure := words.refusal(err)
			failure.Facts["other_repos"], failure.Facts["other_agents"] = rest.OtherRepos, rest.OtherAgents
			failure.Hint = strings.TrimSpace(failure.Hint + " " + strings.Join(rest.advice, "\n"))
			return failure
		}
		return words.print(sh, target, rollback{result, rest})
	})
}
