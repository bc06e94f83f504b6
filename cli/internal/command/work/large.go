package work

import (
	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

func getCommand(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "get PATH...",
		Short: "Fetch the real bytes of large files",
		Long: `Replace pointers with the real bytes. A folder means every pointer below it.

A file that you have fetched stays fetched when someone changes it. For a file
in conflict, this fetches their side and leaves yours alone.`,
		Example: "  bothy get reports/q3.pdf\n  bothy get .",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			report, err := p.run(command.Context(), func(c *checkout.Checkout) error { return c.Get(command.Context(), p.paths) })
			return p.finish(report, err, nil, facts{"fetched": orEmpty(report.Affected)}, func() {
				p.printAffected(report.Affected, "Fetched %s.\n", "Nothing to fetch: no pointer is there.\n")
				printSome(sh, report.Conflicts, "bothy status", p.conflictLine)
			})
		},
	}
}

func dropCommand(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "drop PATH...",
		Short: "Turn large files back into pointers, to free space",
		Long:  "Turn large files back into pointers, to free space. It refuses a file with unsent changes.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			report, err := p.run(command.Context(), func(c *checkout.Checkout) error { return c.Drop(command.Context(), p.paths) })
			return p.finish(report, err, nil, facts{"dropped": orEmpty(report.Affected)}, func() {
				p.printAffected(report.Affected, "Dropped %s. To fetch again: bothy get PATH\n", "Nothing to drop: no large file is fetched there.\n")
			})
		},
	}
}

// printAffected names one file, and counts several.
func (p *place) printAffected(paths []string, format, none string) {
	switch len(paths) {
	case 0:
		p.sh.Printf("%s", none)
	case 1:
		p.sh.Printf(format, p.name(paths[0]))
	default:
		p.sh.Printf(format, phrase.Count(len(paths), "file"))
	}
}
