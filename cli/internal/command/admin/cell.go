package admin

import (
	"context"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func listCells(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List cells, and whether each is alive", Args: cobra.NoArgs}
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, _ []string) error {
		return shell.Table(sh, client.Cells(ctx), limit, "No cells", func(cell models.Cell) []string {
			life := "live"
			if !cell.Live {
				life = "last seen " + phrase.Time(cell.SeenAt)
			}
			return []string{cell.Name, cell.URL, openness(cell), life, phrase.Count(cell.Repositories, "repository")}
		})
	})
}

func openness(cell models.Cell) string {
	if cell.Open {
		return "open"
	}
	return "closed"
}

func openCell(sh *shell.Shell) *cobra.Command {
	return updateCell(sh, true, "open CELL", "Let new repositories be placed in a cell")
}

func closeCell(sh *shell.Shell) *cobra.Command {
	return updateCell(sh, false, "close CELL", "Place no new repositories in a cell, which still serves its own")
}

func updateCell(sh *shell.Shell, open bool, use, short string) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		cell, err := client.UpdateCell(ctx, args[0], models.UpdateCellRequest{Open: open})
		return done(sh, err, cell, "%s is %s to new repositories", cell.Name, openness(cell))
	})
}

func createCellToken(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "create CELL",
		Short: "Print a token that lets a cell register",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		token, err := client.CreateCellToken(ctx, args[0])
		return secret(sh, err, token, token.Token, "Token "+token.ID+" of the cell "+args[0]+".")
	})
}

func listCellTokens(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list CELL", Short: "List a cell's tokens", Args: cobra.ExactArgs(1)}
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		return shell.Table(sh, client.CellTokens(ctx, args[0]), limit, "No tokens", func(token models.Token) []string {
			return []string{token.ID, "made by " + token.User, phrase.Time(token.CreatedAt), lastUsed(token)}
		})
	})
}

func revokeCellToken(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "revoke CELL ID",
		Short: "Revoke a cell's token",
		Args:  cobra.ExactArgs(2),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		return revoked(sh, client.RevokeCellToken(ctx, args[0], args[1]), args[1])
	})
}

func rotateKeys(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "rotate",
		Short: "Sign credentials with a new key",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, client *bothy.Client, _ []string) error {
		return done(sh, client.RotateKeys(ctx), map[string]bool{"rotated": true}, "Rotated. Credentials already issued stay good until they expire.")
	})
}
