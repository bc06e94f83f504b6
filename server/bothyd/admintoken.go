package main

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"bothy.example/bothy/server/internal/admin"
	"bothy.example/bothy/server/internal/storage"
)

func newAdminToken() *cobra.Command {
	var stores storage.Config
	command := &cobra.Command{
		Use:   "admin-token",
		Short: "Print a new token for the user admin",
		Long: `Print a new token for the user "admin". Without --redis, it is also saved as admin.token
in the data folder.

It works beside a running server. Earlier tokens stay valid until they are revoked.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			token, err := admin.NewAdminToken(command.Context(), stores, newLogger(slog.LevelError))
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), token)
			}
			if err == nil && stores.Redis != "" {
				fmt.Fprintln(command.ErrOrStderr(), "Keep this token. It never expires, so a cell does not save it in the data folder.")
			}
			return asRunError(err)
		},
	}
	addStorageFlags(command.Flags(), &stores)
	return command
}
