// Package work holds the commands that work on a checkout's files.
package work

import (
	"errors"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
)

// Commands returns them in the order that help lists them.
func Commands(sh *shell.Shell) []*cobra.Command {
	commands := []*cobra.Command{
		checkoutCommand(sh), statusCommand(sh), diffCommand(sh), syncCommand(sh), submitCommand(sh),
		getCommand(sh), dropCommand(sh), resolveCommand(sh), discardCommand(sh), watchCommand(sh),
	}
	for _, command := range commands {
		command.PreRun = func(*cobra.Command, []string) { delayFirstGC() }
	}
	return commands
}

// delayFirstGC lets the heap reach 32 MB before the garbage collector starts. Most commands end
// before that, and would otherwise waste a third of their time on collection.
func delayFirstGC() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// explain gives the checkout's own refusals their hint and exit status.
func explain(err error) error {
	refusal, ok := errors.AsType[*checkout.Error](err)
	if !ok {
		return err
	}
	failure := shell.Failf("%s", refusal.Cause).WithHint("%s", refusal.Hint)
	if refusal.Code != "" {
		failure.Status = shell.StatusConflict
		failure.Code = refusal.Code
	}
	if refusal.Code == bothy.CodeForbidden {
		failure.Status = shell.StatusNotAllowed
	}
	return failure
}

// orEmpty makes a list print as [] in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
