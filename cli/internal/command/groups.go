package command

import (
	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
)

type group struct {
	title    string
	commands []*cobra.Command
}

func groups(_ *shell.Shell) []group {
	return []group{}
}
