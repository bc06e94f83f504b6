package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"bothy.example/bothy/server/internal/control"
)

// AdminToken makes a new token for the user admin, beside a running server too, and saves it as admin.token.
func AdminToken(ctx context.Context, config Storage, logger *slog.Logger) (token string, err error) {
	err = withUsedStores(ctx, config, logger, func(s *stores) error {
		if _, err := s.data.Compare(s.catalogPlacement()); err != nil {
			return err
		}
		records, err := s.openSharedCatalog(ctx)
		if err == nil {
			token, err = control.New(control.Config{Catalog: records}).RecoverAdmin(ctx)
		}
		if errors.Is(err, control.ErrNotStarted) {
			return fmt.Errorf("%w: give the control plane's --data and --redis", err)
		} else if err != nil {
			return err
		}
		return s.data.Write(adminTokenFile, []byte(token+"\n"))
	})
	return token, err
}
