package command

import (
	_ "embed"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
)

//go:embed guide.txt
var guideText string

func guide(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "guide",
		Short: "Teach the workflow to an agent that has only a shell",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return sh.Result(map[string]string{"text": guideText}, func() { sh.Printf("%s", guideText) })
		},
	}
}
