package storage

import (
	"context"
	"fmt"
	"os"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
)

// OpenCatalog opens the catalog, and creates an empty one if there is none.
func (s *Stores) OpenCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if s.Redis != nil {
		store, err := catalog.OpenRedis(ctx, s.Redis)
		return catalog.New(store), err
	}
	store, err := catalog.OpenSQLite(s.Data.Path(catalogFile))
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, store)
	return catalog.New(store), nil
}

// OpenOwnCatalog opens the catalog for a control plane. It refuses an empty one if the data
// folder has had a catalog before, since that means a lost catalog or a wrong address.
func (s *Stores) OpenOwnCatalog(ctx context.Context) (*catalog.Catalog, error) {
	recorded, err := s.Data.Compare(s.CatalogPlacement())
	if err != nil {
		return nil, err
	}
	records, err := s.OpenCatalog(ctx)
	if err == nil && recorded["catalog"] != "" {
		err = s.CheckCatalogUsed(ctx, records)
	}
	return records, err
}

// CheckCatalogUsed fails if the catalog is empty.
func (s *Stores) CheckCatalogUsed(ctx context.Context, records *catalog.Catalog) error {
	revision, err := records.Revision(ctx)
	if err == nil && revision == 0 {
		err = fmt.Errorf("the data folder %s has been in use, but its catalog in %s is empty: check the address, restore the catalog, or give another --data",
			s.Data.Path(""), s.Database())
	}
	return err
}

// OpenSharedCatalog opens a catalog that a control plane made, and makes none itself.
func (s *Stores) OpenSharedCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if _, err := os.Stat(s.Data.Path(catalogFile)); s.Redis == nil && err != nil {
		return nil, control.ErrNotStarted
	}
	return s.OpenCatalog(ctx)
}
