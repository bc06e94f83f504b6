// Command bothyd is the Bothy server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"bothy.example/bothy/worker"
)

// version is set by the linker.
var version = "dev"

const (
	exitFailed = 1
	exitUsage  = 2

	parserCommand = "parse-documents"
)

// runError is an error that arose after the command line was understood. It gets exit status 1, and any other
// error is wrong usage.
type runError struct{ error }

func main() {
	command, err := newRoot().ExecuteContextC(context.Background())
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "bothyd:", err)
	if _, ok := errors.AsType[runError](err); ok {
		os.Exit(exitFailed)
	}
	fmt.Fprintf(os.Stderr, "See %q.\n", command.CommandPath()+" --help")
	os.Exit(exitUsage)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "bothyd",
		Short: "The Bothy server: shared workspaces for people and AI agents",
		Long: `The Bothy server: shared workspaces for people and AI agents.

Start with "bothyd serve". Each flag has a variable: --public-url is BOTHYD_PUBLIC_URL.`,
		Version:           version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return applyEnvironment(command.Flags()) },
	}
	root.SetVersionTemplate("bothyd {{.Version}}\n")
	root.AddCommand(newServe(), newCheck(), newBackup(), newRestore(), newAdminToken(), newReady(), &cobra.Command{
		Use: parserCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return asRunError(worker.RunChild()) },
	})
	return root
}

func asRunError(err error) error {
	if err == nil {
		return nil
	}
	return runError{err}
}

// cancelOnSignal returns a context that is cancelled by the first SIGINT or SIGTERM. A second signal then kills
// the process.
func cancelOnSignal(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
