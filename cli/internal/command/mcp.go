package command

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/mcp"
)

func mcpCommand(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp [PROJECT[/REPO]]",
		Short: "Serve the Model Context Protocol on standard input and output",
		Long: `Serve the Model Context Protocol on standard input and output. It needs no checkout.
The repository is the one named, else this checkout's, else BOTHY_REPO, else the files of an agent
token's project. Each tool can name another that the token reaches.`,
		Example: "  BOTHY_TOKEN=$(bothy token create acme --agent helper) bothy mcp",
		Args:    cobra.MaximumNArgs(1),
	}
	name := shell.RepoFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		// Standard output belongs to the protocol.
		sh.JSON = false
		client, err := sh.Client()
		if err != nil {
			return err
		}
		var usual *bothy.Repo
		*name = cmp.Or(strings.Join(args, ""), *name)
		if target, err := sh.Target(*name); err == nil {
			usual = client.Repo(target.Repo.Project(), target.Repo.Name())
		} else if *name != "" || sh.Getenv("BOTHY_REPO") != "" {
			return err
		}
		return mcp.New(sh.Version).Serve(command.Context(), client, usual, sh.In, sh.Out)
	}
	return command
}
