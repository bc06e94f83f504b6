package shell

import (
	"context"

	"github.com/spf13/cobra"

	"bothy.example/bothy/clients/bothy"
)

// OnServer makes a command run with a client of the server.
func (s *Shell) OnServer(command *cobra.Command, run func(ctx context.Context, client *bothy.Client, args []string) error) *cobra.Command {
	command.RunE = func(command *cobra.Command, args []string) error {
		client, err := s.Client()
		if err != nil {
			return err
		}
		return run(command.Context(), client, args)
	}
	return command
}

// OnRepo gives a command --repo, and makes it run on its Target.
func (s *Shell) OnRepo(command *cobra.Command, run func(ctx context.Context, target Target, args []string) error) *cobra.Command {
	name := RepoFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		target, err := s.Target(*name)
		if err == nil {
			err = target.ResolveVersions(command)
		}
		if err != nil {
			return err
		}
		return run(command.Context(), target, args)
	}
	return command
}
