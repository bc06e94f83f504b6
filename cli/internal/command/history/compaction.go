package history

import (
	"context"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

func compaction(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "compaction",
		Short: "See how far back content reaches, or fold old versions now",
		Long: `Compaction folds old versions into one, as the contract's compact_after, keep_commits and
keep_hours allow. It happens by itself. Folded versions stay in the log, but their content is gone
unless they have a tag.`,
	}
	command.AddCommand(sh.OnRepo(&cobra.Command{
		Use:   "status",
		Short: "Say how far back content reaches",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, target shell.Target, _ []string) error {
		state, err := target.Repo.Compaction(ctx)
		if err != nil {
			return err
		}
		need := "not needed"
		if state.Needed {
			need = "needed"
		}
		return sh.Result(state, func() {
			sh.Printf("%s retained, back to version %d of %s. Compaction is %s.\n",
				phrase.Count(state.Retained, "version"), state.OldestVersion, phrase.Time(state.OldestTime), need)
		})
	}), sh.OnRepo(&cobra.Command{
		Use:   "start",
		Short: "Fold what the contract lets go, in the background",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, target shell.Target, _ []string) error {
		state, err := target.Repo.StartCompaction(ctx)
		if err != nil {
			return err
		}
		return sh.Result(state, func() { sh.Printf("Started. bothy compaction status shows the result.\n") })
	}))
	return command
}
