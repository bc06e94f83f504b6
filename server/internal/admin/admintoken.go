package admin

import (
	"context"
	"fmt"
	"log/slog"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/storage"
)

// NewAdminToken makes a new token for the user admin, beside a running server too. A single machine saves it as
// admin.token. A cell does not, since its data folder may be copied to a bucket.
func NewAdminToken(ctx context.Context, config storage.Config, logger *slog.Logger) (token string, err error) {
	err = withUsedStores(ctx, config, logger, func(s *storage.Stores) error {
		recorded, err := s.Data.Compare(s.CatalogPlacement())
		if err != nil {
			return err
		} else if recorded["catalog"] == "" {
			return fmt.Errorf("%w: give the control plane's --data and --redis", control.ErrNotStarted)
		}
		records, err := s.OpenCatalog(ctx)
		if err == nil {
			err = s.CheckCatalogUsed(ctx, records)
		}
		if err == nil {
			token, err = control.New(control.Config{Catalog: records}).RecoverAdmin(ctx)
		}
		if err != nil || s.Redis != nil {
			return s.ExplainCatalog(err)
		}
		return s.Data.Write(storage.AdminTokenFile, []byte(token+"\n"))
	})
	return token, err
}
