package command

import (
	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/command/account"
	"bothy.example/bothy/cli/internal/command/admin"
	"bothy.example/bothy/cli/internal/command/browse"
	"bothy.example/bothy/cli/internal/command/history"
	"bothy.example/bothy/cli/internal/command/work"
	"bothy.example/bothy/cli/internal/shell"
)

type group struct {
	title    string
	commands []*cobra.Command
}

func groups(sh *shell.Shell) []group {
	return []group{
		{"Work in a checkout", work.Commands(sh)},
		{"Read and search", browse.Commands(sh)},
		{"History", history.Commands(sh)},
		{"Agents", []*cobra.Command{guide(sh), mcpCommand(sh)}},
		{"Log in", account.Commands(sh)},
		{"Manage", append(admin.Commands(sh), importCommand(sh))},
	}
}
