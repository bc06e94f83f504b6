package command

import (
	"context"
	"path"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/gitimport"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func importCommand(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "import GIT_DIR [PROJECT[/REPO]]",
		Short: "Bring in a Git repository's history",
		Long: `Bring in the first-parent history of a Git repository on this machine: a version for each commit
that changes something, with its message and author date, made by you. Binary and large files go
to LFS, and a commit with over 16 MiB of text lands in parts. The top .gitignore and .gitattributes
are added to the repository's own. This is the only command that needs Git to be installed.

What the contract would refuse (exit 4), and files that hold other people's work (exit 3), are
listed before anything lands. Run it again after an interruption, or to bring in new commits.`,
		Example: `  bothy import ~/notes acme --dry-run
  bothy import ~/notes acme --ref main --exclude vendor`,
		Args: cobra.RangeArgs(1, 2),
	}
	var options gitimport.Options
	flags := command.Flags()
	flags.StringVar(&options.Ref, "ref", "HEAD", "import the history of this `BRANCH`, tag or full commit id")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "leave the file or folder `PATH` out of every commit; repeatable")
	flags.BoolVar(&options.SkipRefused, "skip-refused", false, "leave out every file that the contract refuses")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check everything, and change nothing")
	name := shell.RepoFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 2 {
			*name = args[1]
		}
		options.Dir = sh.Abs(args[0])
		for i, excluded := range options.Exclude {
			options.Exclude[i] = path.Clean("/" + excluded)[1:]
			if options.Exclude[i] == "" {
				return shell.Usagef("--exclude %q leaves out everything", excluded)
			}
		}
		return runImport(command.Context(), sh, *name, options)
	}
	return command
}

func runImport(ctx context.Context, sh *shell.Shell, name string, options gitimport.Options) error {
	target, err := sh.Target(name)
	if err != nil {
		return err
	}
	result, err := gitimport.Run(ctx, sh, target.Repo, options)
	if err != nil {
		return err
	}
	return sh.Result(result, func() {
		what := phrase.Count(result.Imported, "version") + " from " + phrase.Count(result.Commits, "commit")
		if result.LargeFiles > 0 {
			what += ", with " + phrase.Count(result.LargeFiles, "large file") + " (" + phrase.Size(result.LargeBytes) + ")"
		}
		switch {
		case result.Imported == 0:
			sh.Printf("Nothing new to import: %s stays at version %d\n", target.Repo, result.Version)
		case result.DryRun:
			sh.Printf("Would import %s\n", what)
		default:
			sh.Printf("Imported %s. %s is at version %d\n", what, target.Repo, result.Version)
		}
		if result.Imported > 0 && result.Already > 0 {
			sh.Printf("An earlier import made %s\n", phrase.Count(result.Already, "version"))
		}
		if result.Shallow {
			sh.Printf("Older commits are left out, because the source's history is cut short.\n" +
				"To have all of a shallow clone, run git fetch --unshallow in it, and import into a new repository.\n")
		}
		shell.Sample(sh, result.Skipped, func(skipped models.Violation) string { return "left out: " + skipped.Message })
	})
}
