// Package direct has the commands that make one change on the server, with no checkout.
package direct

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/typed"
)

// Commands returns the commands.
func Commands(sh *shell.Shell) []*cobra.Command { return []*cobra.Command{edit(sh), set(sh)} }

// options are the flags that all these commands have.
type options struct {
	message      string
	base         *int64
	mine, theirs []string
}

func addFlags(command *cobra.Command) *options {
	o := &options{}
	command.Flags().StringVarP(&o.message, "message", "m", "", "say what and why, for the history")
	shell.VersionFlag(command, &o.base, "base", "the `VERSION` at which you read the file; what others changed since is merged in")
	command.Flags().StringArrayVar(&o.mine, "mine", nil, "after a conflict in an Office file, keep your side at the place with this `ID`")
	command.Flags().StringArrayVar(&o.theirs, "theirs", nil, "take their side at the place with this `ID`")
	return o
}

func edit(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "edit PATH --old TEXT --new TEXT",
		Short: "Replace some text in a text file or a Word file",
		Long: `Replace text that occurs exactly once in a file on the server, as one version.
A Word file keeps its formatting, and is not downloaded.`,
		Example: `  bothy edit offer.docx --old "30 days" --new "45 days" -m "Agree longer terms"`,
		Args:    cobra.ExactArgs(1),
	}
	o := addFlags(command)
	old := command.Flags().String("old", "", "the `TEXT` to replace")
	replacement := command.Flags().String("new", "", "the `TEXT` to put in its place")
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		if *old == "" || !command.Flags().Changed("new") {
			return shell.Usagef("edit needs --old and --new").WithHint(`To remove the text, pass --new "".`)
		}
		return o.submit(ctx, sh, target, args[0], "Edit", models.Change{Op: models.ChangeOpEdit, Old: *old, New: replacement})
	})
}

func set(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "set PATH CELL=CONTENT...",
		Short: "Set cells of a workbook",
		Long: `Set cells of an xlsx workbook on the server, as one version. They keep their formatting.

Content is read as a spreadsheet reads what you type: 12.5, 5.4%, TRUE, 2026-03-01,
=SUM(B2:B9), or else a text. Start it with ' to force a text. No content clears the cell.

To replace a value, pass the version that bothy cat --cells gave as --base.`,
		Example: `  bothy set model.xlsx --base 41 'Plan!B4=5.4%' 'Plan!B9==SUM(B2:B8)' -m "Raise growth"`,
		Args:    cobra.MinimumNArgs(2),
	}
	o := addFlags(command)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		change := models.Change{Op: models.ChangeOpSetCells}
		for _, arg := range args[1:] {
			// A quoted sheet's name may have an equals sign of its own.
			sheetEnd := 0
			if strings.HasPrefix(arg, "'") {
				sheetEnd = max(strings.Index(arg, "'!"), 0)
			}
			cell, content, found := strings.Cut(arg[sheetEnd:], "=")
			if !found {
				return shell.Usagef("%q has no equals sign", arg).WithHint("Write each cell as Sheet!B4=CONTENT.")
			}
			edit, err := typed.Cell(arg[:sheetEnd]+cell, content)
			if err != nil {
				return err
			}
			change.Cells = append(change.Cells, edit)
		}
		return o.submit(ctx, sh, target, args[0], "Set cells of", change)
	})
}

func (o *options) submit(ctx context.Context, sh *shell.Shell, target shell.Target, path, verb string, change models.Change) (err error) {
	if change.Path, err = target.File(path); err != nil {
		return err
	}
	change.Choices = models.Choices{}
	for side, ids := range map[string][]string{"mine": o.mine, "theirs": o.theirs} {
		for _, id := range ids {
			if change.Choices[id] != "" && change.Choices[id] != side {
				return shell.Usagef("the place %q is given to both --mine and --theirs", id)
			}
			change.Choices[id] = side
		}
	}
	result, err := target.Repo.Submit(ctx, models.Submission{
		Base: o.base, OnStale: models.OnStaleReplay, Message: cmp.Or(o.message, verb+" "+change.Path), Changes: []models.Change{change},
	})
	if err != nil {
		return explain(err)
	}
	return sh.Result(result, func() {
		switch {
		case !result.Changed:
			sh.Printf("Nothing changed: version %d has it already.\n", result.Version)
		case len(result.Merged) > 0:
			sh.Printf("Saved as version %d, merged with what others changed.\n", result.Version)
		default:
			sh.Printf("Saved as version %d.\n", result.Version)
		}
		if target.Checkout != nil && result.Changed {
			sh.Notef("To get it in this checkout, run: bothy sync\n")
		}
	})
}

func explain(err error) error {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok || len(problem.Conflicts) != 1 {
		return err
	}
	hint := "Read the file again, and redo your change."
	switch conflict := problem.Conflicts[0]; {
	case conflict.Reason == "no_base":
		hint = "Read the cells with bothy cat --cells, and pass their version as --base."
	case len(conflict.Places) > 0 && conflict.Places[0].ID != "":
		hint = "Run the command again, with --mine ID or --theirs ID for each place."
	}
	return shell.Explain(err).WithHint("Nothing was changed. %s", hint)
}
