package history

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/diffview"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

func show(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "show VERSION [PATH…]",
		Short:   "Show who made a version, and what it changed",
		Long:    "Show who made a version, and what it changed. Office files are compared by cell, paragraph or slide,\nand other documents by their parsed text.",
		Example: "  bothy show 42 --stat",
		Args:    cobra.MinimumNArgs(1),
	}
	var options diffview.Options
	command.Flags().BoolVar(&options.Stat, "stat", false, "print a line for each file, and no patches")
	command.Flags().BoolVar(&options.Words, "words", false, diffview.WordsUsage)
	command.Flags().BoolVar(&options.All, "all", false, "show everything, however long")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		version, err := target.Version(ctx, args[0])
		if err != nil {
			return err
		}
		paths, err := target.Paths(args[1:])
		if err != nil {
			return err
		}
		item, err := versionItem(ctx, target.Repo, version)
		if err != nil {
			return err
		}
		diff, err := diffview.Fetch(ctx, target.Repo, nil, &version, paths)
		if sh.JSON && err == nil {
			return sh.Result(struct {
				models.HistoryItem
				Files []models.FileDiff `json:"files"`
			}{item, diffview.ForJSON(diff.Items, options)}, nil)
		}
		if compacted := bothy.HasCode(err, bothy.CodeVersionCompacted); compacted && len(item.Tags) > 0 {
			sh.Notef("Note: there is no patch, since the version before has been compacted.\n")
			return sh.Result(item, func() { printCompacted(sh, item, options.All) })
		} else if compacted && !sh.JSON {
			printCompacted(sh, item, options.All)
		}
		if err != nil {
			return err
		}
		printHeading(sh, item)
		if len(item.Changes) == 0 {
			sh.Printf("No file changed\n")
			return nil
		}
		return diffview.Print(sh, diff.Items, options)
	})
}

func versionItem(ctx context.Context, repo *bothy.Repo, version int64) (models.HistoryItem, error) {
	for item, err := range repo.History(ctx, models.ListHistoryParams{Version: &version, Limit: new(1)}) {
		if err != nil || item.Version == version {
			return item, err
		}
		break
	}
	return models.HistoryItem{}, shell.Failf("%s has no version %d that this token can see", repo, version).WithHint("bothy log lists its versions.")
}

func printCompacted(sh *shell.Shell, item models.HistoryItem, all bool) {
	printHeading(sh, item)
	shell.List(sh, item.Changes, all, phrase.Change)
}

func printHeading(sh *shell.Shell, item models.HistoryItem) {
	sh.Printf("Version %d by %s, %s%s\n", item.Version, phrase.Who(item.User, item.Agent, item.Run), report.When(item), report.Undone(item.UndoneIn, item.PartlyUndone)+report.Partial(item))
	if len(item.Tags) > 0 {
		sh.Printf("Tags: %s\n", strings.Join(item.Tags, ", "))
	}
	for line := range strings.Lines(strings.TrimSpace(item.Message)) {
		sh.Printf("%s\n", strings.TrimRight("    "+line, " \r\n"))
	}
}
