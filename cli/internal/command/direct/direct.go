// Package direct has the commands that make one change on the server, with no checkout.
package direct

import (
	"context"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/typed"
)

// Commands returns the commands.
func Commands(sh *shell.Shell) []*cobra.Command {
	return []*cobra.Command{put(sh), appendCommand(sh), edit(sh), set(sh), move(sh)}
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
	o := addFlags(command).withChoices(command)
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
	o := addFlags(command).withChoices(command)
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

func move(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "move PATH NEW_PATH",
		Short: "Move or rename a file or a folder",
		Long: `Move a file or a folder on the server, as one version. It never replaces a file.

If several writers move the same file, one succeeds and the others get status 3,
so this also claims a task.`,
		Example: "  bothy move -R acme todo/7.md doing/7.md",
		Args:    cobra.ExactArgs(2),
	}
	o := addFlags(command)
	return sh.OnRepo(command, func(ctx context.Context, target shell.Target, args []string) error {
		destination := args[1]
		if strings.HasSuffix(destination, "/") {
			destination += path.Base(args[0])
		}
		to, err := target.File(destination)
		if err != nil {
			return err
		}
		if o.base != nil {
			// Otherwise the server would merge two equal moves, and both writers would succeed.
			o.reads = append(o.reads, args[0])
		}
		return o.submit(ctx, sh, target, args[0], "Move", models.Change{Op: models.ChangeOpMove, To: to})
	})
}
