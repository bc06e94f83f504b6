package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/diffview"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/shellword"
)

const aboutConflicts = `Where a later edit cannot be kept apart, it lists the conflicts, changes nothing and exits
with 3, unless --skip-conflicts leaves those files as they are.`

func rollbackFlags(command *cobra.Command, message *string, dryRun, skipConflicts *bool) {
	command.Flags().StringVarP(message, "message", "m", "", "the new version's `MESSAGE`")
	command.Flags().BoolVar(dryRun, "dry-run", false, "say what would change, and change nothing")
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
	rollbackFlags(command, &request.Message, &request.DryRun, nil)
	all := command.Flags().Bool("all", false, "restore the whole repository")
	command.Flags().BoolVar(&request.AllowMassDelete, "allow-mass-delete", false, "allow more deletions than the contract's max_deletes")
	shell.VersionFlag(command, &request.Base, "base", "exit with 3 if a restored file changed after version `N`")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		if *all == (len(args) > 1) {
			return shell.Usagef("name the paths to restore, or pass --all, but not both")
		}
		request.Version, err = shell.ParseVersion(args[0])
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
		result, err := target.Repo.Restore(ctx, request)
		if err != nil {
			return err
		}
		return printRollback(sh, target, rollback{WriteResult: result}, "Restored", "restore", fmt.Sprintf("from version %d", request.Version))
	})
}

func revert(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "revert VERSION",
		Short:   "Take back one version, and keep later edits",
		Long:    "Take back one version, as a new version, and keep later edits, even in the same file.\n" + aboutConflicts,
		Example: "  bothy revert 42 --dry-run",
		Args:    cobra.ExactArgs(1),
	}
	var request models.RevertRequest
	rollbackFlags(command, &request.Message, &request.DryRun, &request.SkipConflicts)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) (err error) {
		request.Version, err = shell.ParseVersion(args[0])
		if err != nil {
			return err
		}
		result, err := target.Repo.Revert(ctx, request)
		if err != nil {
			return suggestSkipping(err)
		}
		return printRollback(sh, target, rollback{WriteResult: result}, "Reverted", "revert", fmt.Sprintf("version %d", request.Version))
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
  bothy undo --run night-7`,
		Args: cobra.NoArgs,
	}
	var request models.UndoRequest
	command.Flags().StringVar(&request.Run, "run", "", "the run's `ID`, as bothy log shows it")
	_ = command.MarkFlagRequired("run") // This fails only for an unknown flag.
	command.Flags().StringVar(&request.User, "user", "", "whose run it is, by `NAME`, if several users have one with that id")
	rollbackFlags(command, &request.Message, &request.DryRun, &request.SkipConflicts)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, _ []string) error {
		result, err := target.Repo.Undo(ctx, request)
		if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) && !bothy.HasCode(err, bothy.CodeConflict) {
			return err
		}
		others := otherRepos(ctx, sh, target, request.Run)
		var advice string
		if len(others) > 0 {
			advice = fmt.Sprintf("The run also touched %s. For each: bothy undo --run %s --repo %s", strings.Join(others, ", "), shellword.Quote(request.Run), others[0])
		}
		if err != nil {
			failure := suggestSkipping(err)
			failure.Facts["other_repos"] = others
			failure.Hint = strings.TrimSpace(failure.Hint + " " + advice)
			return failure
		}
		return printRollback(sh, target, rollback{result, others, advice}, "Undid", "undo", "run "+request.Run)
	})
}

func otherRepos(ctx context.Context, sh *shell.Shell, target shell.Target, run string) []string {
	touched, err := target.Client.ReposTouchedBy(ctx, target.Repo.Project(), run)
	if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) {
		sh.Notef("Could not check the project's other repositories: %v\n", err)
		return nil
	}
	others := []string{}
	for _, name := range touched {
		if name != target.Repo.Name() {
			others = append(others, target.Repo.Project()+"/"+name)
		}
	}
	return others
}

func suggestSkipping(err error) *shell.Failure {
	failure := shell.Explain(err)
	if failure.Code == bothy.CodeConflict {
		failure.Hint = "Nothing was changed. Add --skip-conflicts to take back the rest, and edit these files by hand."
	}
	return failure
}

type rollback struct {
	models.WriteResult
	OtherRepos []string `json:"other_repos,omitzero"`
	advice     string
}

func printRollback(sh *shell.Shell, target shell.Target, result rollback, did, do, what string) error {
	return sh.Result(result, func() {
		files := shell.Count(len(result.Changes), "file")
		switch {
		case !result.Changed:
			sh.Printf("Nothing to %s: the head stays at version %d\n", do, result.Version)
		case result.DryRun:
			sh.Printf("Would %s %s, changing %s\n", do, what, files)
		default:
			sh.Printf("%s %s as version %d, changing %s\n", did, what, result.Version, files)
		}
		shell.Sample(sh, result.Changes, diffview.Change)
		if len(result.Skipped) > 0 {
			sh.Printf("Skipped %s:\n", shell.Count(len(result.Skipped), "conflict"))
			shell.Sample(sh, result.Skipped, shell.ConflictLine)
		}
		if result.advice != "" {
			sh.Printf("%s\n", result.advice)
		}
		if result.Changed && !result.DryRun && target.Checkout != nil {
			sh.Printf("To bring it into this checkout: bothy sync\n")
		}
	})
}
