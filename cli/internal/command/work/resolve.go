package work

import (
	"slices"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

func resolveCommand(sh *shell.Shell) *cobra.Command {
	var mine, theirs, whole, force bool
	var places []string
	command := &cobra.Command{
		Use:   "resolve PATH... [--mine|--theirs [--at PLACE]... [--whole]]",
		Short: "End a conflict",
		Long: `End the conflicts at or below each path, with the file as you have edited it, or
with one side of each place that is in conflict. Everything else in the file stays
merged, unless you add --whole. What you wrote is kept as a backup if it loses.

In a workbook or a Word file, --at settles one place at a time. The file is merged
once no place is left.

Any other binary cannot be merged, so keeping yours drops their change, and needs --force.
It is usually better to take theirs and redo your edit.`,
		Example: "  bothy resolve plan.md\n  bothy resolve --theirs --at 'Plan!B4' budget.xlsx",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			choice := checkout.AsEdited
			switch {
			case mine && theirs:
				return shell.Usagef("--mine and --theirs exclude each other")
			case len(places) > 0 && (whole || !mine && !theirs):
				return shell.Usagef("--at needs --mine or --theirs, and does not go with --whole")
			case whole && mine:
				choice = checkout.WholeMine
			case whole && theirs:
				choice = checkout.WholeTheirs
			case whole:
				return shell.Usagef("--whole needs --mine or --theirs")
			case mine:
				choice = checkout.Mine
			case theirs:
				choice = checkout.Theirs
			}
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			report, err := p.run(command.Context(), func(c *checkout.Checkout) error {
				return c.Resolve(command.Context(), p.paths, choice, force, places...)
			})
			// A newer change may have been waiting for the resolution, and be in conflict with it.
			again := slices.DeleteFunc(slices.Clone(report.Conflicts), func(conflict checkout.Conflict) bool {
				_, resolved := slices.BinarySearch(report.Affected, conflict.Path)
				return !resolved
			})
			return p.finish(report, err, again, facts{"resolved": orEmpty(report.Affected), "backups": orEmpty(report.Backups)}, func() {
				format := "Resolved %s. Next: bothy submit -m \"MESSAGE\"\n"
				if len(report.Conflicts) > 0 {
					format = "Resolved %s. " + phrase.Count(len(report.Conflicts), "conflict") + " to go: bothy status\n"
				}
				p.printAffected(report.Affected, format, "Nothing to resolve: no conflict is there.\n")
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&mine, "mine", false, "keep your side of each place that is in conflict")
	flags.BoolVar(&theirs, "theirs", false, "take the repository's side of each")
	flags.StringArrayVar(&places, "at", nil, "choose only at `PLACE`, a cell such as Plan!B4 or a place's id")
	flags.BoolVar(&whole, "whole", false, "take that side's whole file, and drop all of the other's changes to it")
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
