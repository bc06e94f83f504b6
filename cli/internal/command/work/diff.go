package work

import (
	"fmt"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/diffview"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/textdiff"
)

func diffCommand(sh *shell.Shell) *cobra.Command {
	var options diffview.Options
	var from, to *int64
	command := &cobra.Command{
		Use:   "diff [PATH...]",
		Short: "Show your unsent changes, or those between two versions",
		Long: `Show your unsent changes. That needs the server only for Office files, which are
compared by cell, paragraph and slide.

With --from or --to, ask the server for the changes between two versions.
Other documents are then compared by their text.`,
		Example: "  bothy diff --stat\n  bothy diff --from 37 reports",
	}
	repo := shell.RepoFlag(command)
	flags := command.Flags()
	flags.BoolVar(&options.Stat, "stat", false, "show a line for each file")
	flags.BoolVar(&options.Words, "words", false, diffview.WordsUsage)
	flags.BoolVar(&options.All, "all", false, "show everything, however long")
	shell.VersionFlag(command, &from, "from", "compare with `VERSION` (default: the one before --to)")
	shell.VersionFlag(command, &to, "to", "compare up to `VERSION` (default: the latest)")
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case flags.Changed("from") || flags.Changed("to"):
			return diffVersions(command, sh, *repo, &from, &to, args, options)
		case *repo != "":
			return shell.Usagef("--repo is for comparing versions").WithHint("Add --from VERSION.")
		}
		return diffLocal(command, sh, args, options)
	}
	return command
}

func diffVersions(command *cobra.Command, sh *shell.Shell, repo string, from, to **int64, args []string, options diffview.Options) error {
	target, err := sh.Target(repo)
	if err == nil {
		err = target.ResolveVersions(command)
	}
	if err != nil {
		return explain(err)
	}
	paths, err := target.Paths(args)
	if err != nil {
		return err
	}
	return diffview.Versions(command.Context(), sh, target.Repo, *from, *to, paths, options)
}

func diffLocal(command *cobra.Command, sh *shell.Shell, args []string, options diffview.Options) error {
	p, err := locate(sh, args)
	if err != nil {
		return err
	}
	// Printing waits until the checkout is free again, since a pager may take its time.
	files := []models.FileDiff{}
	report, err := p.run(command.Context(), func(c *checkout.Checkout) error {
		return c.Diff(p.paths, func(diff checkout.FileDiff) {
			files = append(files, diffview.ForJSON([]models.FileDiff{fileDiff(diff)}, options)...)
		})
	})
	switch {
	case err != nil:
		return explain(err)
	case sh.JSON:
		return sh.Result(facts{"from": report.Version, "items": files}, nil)
	}
	return diffview.Print(sh, files, options)
}

func fileDiff(diff checkout.FileDiff) models.FileDiff {
	file := models.FileDiff{
		Op: string(diff.Op), Path: diff.Path, From: diff.From, Kind: "text",
		Added: diff.Text.Added, Removed: diff.Text.Removed, Patch: diff.Text.Patch, Words: diff.Text.Words,
	}
	switch {
	case diff.Office != nil && diff.Office.Kind != "binary":
		file = *diff.Office
		file.Op, file.Path, file.From = string(diff.Op), diff.Path, diff.From
		return file
	case diff.Binary && diff.Op == checkout.Modify:
		file.Kind = "binary"
		file.Note = fmt.Sprintf("binary or large, %s to %s", phrase.Size(diff.OldSize), phrase.Size(diff.NewSize))
	case diff.Binary:
		file.Kind = "binary"
		file.Note = "binary or large, " + phrase.Size(max(diff.OldSize, diff.NewSize))
	case diff.NewMode != "":
		file.Note = fmt.Sprintf("mode changed from %s to %s", diff.OldMode, diff.NewMode)
	}
	if diff.Office != nil {
		file.Note = textdiff.Note(file.Note, diff.Office.Note)
	}
	file.Note = textdiff.Note(file.Note, textdiff.Note(diff.Text.Notes...))
	return file
}
