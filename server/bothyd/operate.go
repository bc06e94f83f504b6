package main

import (
	"context"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"bothy.example/bothy/server/internal/admin"
	"bothy.example/bothy/server/internal/storage"
)

// withStorageFlags gives a command the storage flags of "serve", and makes it call run with the stores that they name.
func withStorageFlags(command *cobra.Command, run func(ctx context.Context, stores storage.Config, args []string, logger *slog.Logger, out io.Writer) error) *cobra.Command {
	var stores storage.Config
	addStorageFlags(command.Flags(), &stores)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, stop := cancelOnSignal(command.Context())
		defer stop()
		return asRunError(run(ctx, stores, args, newLogger(slog.LevelError), command.OutOrStdout()))
	}
	return command
}

func newCheck() *cobra.Command {
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify the catalog, ledger, journals, Git objects and large files",
		Long: `Verify the catalog, ledger, journals, Git objects and large files. It reads every stored byte,
works beside running servers, and ends with status 1 if it finds a fault.`,
		Args: cobra.NoArgs,
	}
	repair := command.Flags().Bool("repair", false, "bring a catalog or ledger that has lost writes up to the journals")
	return withStorageFlags(command, func(ctx context.Context, stores storage.Config, _ []string, logger *slog.Logger, out io.Writer) error {
		return admin.Check(ctx, stores, *repair, logger, out)
	})
}

func newBackup() *cobra.Command {
	return withStorageFlags(&cobra.Command{
		Use:   "backup DEST",
		Short: "Copy everything to a new folder, while writes go on",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, stores storage.Config, args []string, logger *slog.Logger, out io.Writer) error {
		return admin.Backup(ctx, stores, args[0], logger, out)
	})
}

func newRestore() *cobra.Command {
	return withStorageFlags(&cobra.Command{
		Use:   "restore SOURCE",
		Short: "Fill a new data folder, or a cell's empty stores, from a backup",
		Long: `Fill a new data folder, or a cell's empty stores, from a backup. The backup may come
from either kind, so this is also how one machine becomes a cell.`,
		Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, stores storage.Config, args []string, logger *slog.Logger, out io.Writer) error {
		return admin.Restore(ctx, stores, args[0], logger, out)
	})
}
