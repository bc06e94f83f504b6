package command

import (
	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/command/account"
	"bothy.example/bothy/cli/internal/command/admin"
	"bothy.example/bothy/cli/internal/command/browse"
	"bothy.example/bothy/cli/internal/command/direct"
	"bothy.example/bothy/cli/internal/command/history"
	"bothy.example/bothy/cli/internal/command/hook"
	"bothy.example/bothy/cli/internal/command/work"
	"bothy.example/bothy/cli/internal/shell"
)

type group struct {
	title    string
	commands func(*shell.Shell) []*cobra.Command
}

// groups returns the commands in the order that help lists them, which is also the order in which people need them.
func groups() []group {
	return []group{
		{"Work in a checkout", work.Commands},
		{"Read and search", browse.Commands},
		{"Change without a checkout", direct.Commands},
		{"History", history.Commands},
		{"Agents", func(sh *shell.Shell) []*cobra.Command {
			return []*cobra.Command{guide(sh), mcpCommand(sh), hook.Command(sh)}
		}},
		{"Log in", account.Commands},
		{"Manage", func(sh *shell.Shell) []*cobra.Command { return append(admin.Commands(sh), importCommand(sh)) }},
	}
}
