package admin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/storage"
)

// NewAdminToken makes a new token for the user admin, beside a running server too, and saves it as admin.token.
func NewAdminToken(ctx context.Context, config storage.Config, logger *slog.Logger) (token string, err error) {
	err = withUsedStores(ctx, config, logger, func(s *storage.Stores) error {
		if _, err := s.Data.Compare(s.CatalogPlacement()); err != nil {
			return err
		}
		records, err := s.OpenSharedCatalog(ctx)
		if err == nil {
			token, err = control.New(control.Config{Catalog: records}).RecoverAdmin(ctx)
		}
		if errors.Is(err, control.ErrNotStarted) {
			return fmt.Errorf("%w: give the control plane's --data and --redis", err)
		} else if err != nil {
			return err
		}
		return s.Data.Write(storage.AdminTokenFile, []byte(token+"\n"))
	})
	return token, err
}
