// Package command puts the commands together, and runs one.
package command

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
)

const about = `Shared workspaces for people and AI agents. "bothy guide" teaches the workflow.

bothy reads BOTHY_URL and BOTHY_TOKEN, else what "bothy login" saved.

Exit status:
  0  done
  1  failed
  2  wrong usage
  3  conflict
  4  refused by the contract
  5  not allowed
  6  server unreachable or too busy
  7  outcome unknown: running the command again is safe`

// Run runs a command line, and returns its exit status.
func Run(ctx context.Context, sh *shell.Shell, args []string) int {
	root := tree(sh, strings.Join(args[:min(len(args), 1)], ""))
	started := false
	prepare(root, &started)
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return shell.StatusDone
	}
	if !started {
		// Parsing may have failed before it reached --json.
		sh.JSON = sh.JSON || slices.Contains(args, "--json")
		err = shell.Usagef("%v", err)
		if words := command.Flags().Args(); command.HasSubCommands() && len(words) > 0 {
			// The flag is unknown only because its command is.
			err = chooseSubcommand(command, words)
		}
	}
	failure := shell.Explain(err)
	if (failure.Status == shell.StatusUsage || failure.Code == bothy.CodeInvalidRequest) && failure.Hint == "" {
		failure.Hint = "Usage: " + strings.TrimSuffix(command.UseLine(), " [flags]") + " (--help says more)"
	}
	return sh.Report(failure)
}

// tree returns the root command. To start quickly, it stops building commands once it has the wanted one.
func tree(sh *shell.Shell, wanted string) *cobra.Command {
	root := &cobra.Command{
		Use:           "bothy",
		Short:         "Shared workspaces for people and AI agents",
		Long:          about,
		Version:       sh.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(sh.In)
	root.SetOut(sh.Out)
	root.SetErr(sh.Err)
	root.PersistentFlags().BoolVar(&sh.JSON, "json", false, "print the result, or the failure, as JSON")
	for _, group := range groups() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		commands := group.commands(sh)
		for _, command := range commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
		if slices.ContainsFunc(commands, func(command *cobra.Command) bool { return command.Name() == wanted }) {
			return root
		}
	}
	root.InitDefaultCompletionCmd()
	return root
}

// prepare sets *started when a command begins to run, so that its own failures can be told
// from usage errors. It also makes a mistyped subcommand a usage error.
func prepare(command *cobra.Command, started *bool) {
	for _, child := range command.Commands() {
		prepare(child, started)
	}
	run := command.RunE
	if run == nil {
		command.Args = cobra.ArbitraryArgs
		run = chooseSubcommand
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		*started = true
		return run(command, args)
	}
}

func chooseSubcommand(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return command.Help()
	}
	failure := shell.Usagef("unknown command %q", args[0])
	if instead := insteadOf(args[0]); instead != "" && !command.HasParent() {
		return failure.WithHint("%s", instead)
	}
	command.SuggestionsMinimumDistance = 2
	if near := command.SuggestionsFor(args[0]); len(near) > 0 {
		return failure.WithHint("Did you mean: %s %s", command.CommandPath(), near[0])
	}
	return failure.WithHint("See: %s --help", command.CommandPath())
}
