package work

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

func statusCommand(sh *shell.Shell) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "status [PATH...]",
		Short: "List the changes that you have not submitted",
		Long: `List the changes that you have not submitted. It needs no server.

A is added, M modified, D deleted, R moved, and C in conflict.`,
		RunE: func(command *cobra.Command, args []string) error {
			p, err := locate(sh, args)
			if err != nil {
				return err
			}
			var status checkout.Status
			report, err := p.run(command.Context(), func(c *checkout.Checkout) (err error) {
				status, err = c.Status(p.paths)
				return err
			})
			if err != nil {
				return explain(err)
			}
			return sh.Result(facts{
				"root": p.Root, "project": p.Project, "repo": p.Repo, "version": report.Version,
				"changes": status.Changes, "conflicts": orEmpty(report.Conflicts), "held": orEmpty(report.Held), "left_out": orEmpty(report.LeftOut),
				"files": report.Files, "pointers": report.Pointers, "unconfirmed": status.Unconfirmed, "unfinished": status.Unfinished,
			}, func() { p.printStatus(status, report, all) })
		},
	}
	command.Flags().BoolVar(&all, "all", false, "show every change")
	return command
}

func (p *place) printStatus(status checkout.Status, report checkout.Report, all bool) {
	var counts, lines []string
	if len(report.Conflicts) > 0 {
		counts = append(counts, phrase.Count(len(report.Conflicts), "conflict"))
	}
	if len(status.Changes) > 0 {
		counts = append(counts, phrase.Count(len(status.Changes), "change"))
	}
	if n := len(unexpected(report.LeftOut)); n > 0 {
		counts = append(counts, fmt.Sprintf("%d left out", n))
	}
	if len(counts) == 0 {
		counts = append(counts, "clean, nothing to submit")
	}
	p.sh.Printf("%s/%s at version %d: %s\n", p.Project, p.Repo, report.Version, strings.Join(counts, ", "))
	for _, conflict := range report.Conflicts {
		lines = append(lines, "C "+p.conflictLine(conflict))
	}
	for _, change := range status.Changes {
		lines = append(lines, p.changeLine(change))
	}
	shell.List(p.sh, lines, all, func(line string) string { return line })
	for _, line := range p.leftOutLines(report.LeftOut) {
		p.sh.Printf("%s\n", line)
	}
	if hint := p.statusHint(status, report); hint != "" {
		p.sh.Printf("hint: %s\n", hint)
	}
}

func (p *place) statusHint(status checkout.Status, report checkout.Report) string {
	switch {
	case status.Unconfirmed:
		return "A submit was cut short, and may have landed. To finish it, run: bothy sync"
	case status.Unfinished:
		return "A command was cut short. To finish it, run: bothy sync"
	case len(report.Conflicts) > 0:
		return p.conflictHint(report.Conflicts)
	case len(report.Held) > 0:
		return fmt.Sprintf("The repository's change to %s has yet to be merged in. Run: bothy sync", phrase.Count(len(report.Held), "file"))
	case len(status.Changes) > 0:
		return `bothy submit -m "MESSAGE"`
	}
	return ""
}
