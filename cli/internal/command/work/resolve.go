package work

import (
	"slices"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
)

func resolveCommand(sh *shell.Shell) *cobra.Command {
	var mine, theirs, force bool
	command := &cobra.Command{
		Use:   "resolve PATH... [--mine|--theirs]",
		Short: "End a conflict",
		Long: `End the conflicts at or below each path, with the file as you have edited it, or
with the whole of one side. What you wrote is kept as a backup if it loses.

A binary cannot be merged, so keeping yours drops their change, and needs --force.
It is usually better to take theirs and redo your edit.`,
		Example: "  bothy resolve plan.md\n  bothy resolve --theirs budget.xlsx",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			choice := checkout.AsEdited
			switch {
			case mine && theirs:
				return shell.Usagef("--mine and --theirs exclude each other")
			case mine:
				choice = checkout.Mine
			case theirs:
				choice = checkout.Theirs
			}
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			report, err := p.run(command.Context(), func(c *checkout.Checkout) error { return c.Resolve(command.Context(), p.paths, choice, force) })
			// A newer change may have been waiting for the resolution, and be in conflict with it.
			again := slices.DeleteFunc(slices.Clone(report.Conflicts), func(conflict checkout.Conflict) bool {
				_, resolved := slices.BinarySearch(report.Affected, conflict.Path)
				return !resolved
			})
			return p.finish(report, err, again, facts{"resolved": orEmpty(report.Affected), "backups": orEmpty(report.Backups)}, func() {
				format := "Resolved %s. Next: bothy submit -m \"MESSAGE\"\n"
				if len(report.Conflicts) > 0 {
					format = "Resolved %s. " + shell.Count(len(report.Conflicts), "conflict") + " to go: bothy status\n"
				}
				p.printAffected(report.Affected, format, "Nothing to resolve: no conflict is there.\n")
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&mine, "mine", false, "keep your side, as it was before the conflict")
	flags.BoolVar(&theirs, "theirs", false, "take the repository's side")
	flags.BoolVar(&force, "force", false, "keep yours even if that drops their binary, file or folder, or has conflict markers")
	return command
}

func discardCommand(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "discard PATH...",
		Short: "Give up unsent changes, keeping a backup",
		Long: `Give up the unsent changes at or below each path: edited and deleted files come
back, and new ones go. What you wrote is moved to .bothy/backups/.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			report, err := p.run(command.Context(), func(c *checkout.Checkout) error { return c.Discard(command.Context(), p.paths) })
			return p.finish(report, err, nil, facts{"discarded": orEmpty(report.Affected), "backups": orEmpty(report.Backups)}, func() {
				p.printAffected(report.Affected, "Discarded the changes to %s.\n", "Nothing to discard: no change is there.\n")
			})
		},
	}
}
