// Command bothy works on a Bothy server's shared workspaces.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"bothy.example/bothy/cli/internal/command"
	"bothy.example/bothy/cli/internal/shell"
)

var version = "dev" //nolint:gochecknoglobals // The linker sets it.

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	sh := &shell.Shell{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Getenv: os.Getenv, Dir: ".", Version: version}
	if dir, err := os.Getwd(); err == nil {
		sh.Dir = dir
	}
	os.Exit(command.Run(ctx, sh, os.Args[1:]))
}
