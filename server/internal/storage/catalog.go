package storage

import (
	"context"
	"errors"
	"fmt"
	"os"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
)

// OpenCatalog opens the catalog with its journal, and creates an empty one if there is none.
func (s *Stores) OpenCatalog(ctx context.Context) (*catalog.Catalog, error) {
	store, err := s.openCatalogStore(ctx)
	return catalog.New(store, s.Data.Path(catalogJournalFile)), err
}

func (s *Stores) openCatalogStore(ctx context.Context) (catalog.Store, error) {
	if s.Redis != nil {
		return catalog.OpenRedis(ctx, s.Redis)
	}
	store, err := catalog.OpenSQLite(s.Data.Path(catalogFile))
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, store)
	return store, nil
}

// OpenSharedCatalog opens, for a cell, a catalog that a control plane made. It makes none itself.
func (s *Stores) OpenSharedCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if _, err := os.Stat(s.Data.Path(catalogFile)); s.Redis == nil && err != nil {
		return nil, control.ErrNotStarted
	}
	store, err := s.openCatalogStore(ctx)
	return catalog.WithoutJournal(store), err
}

// BeginCatalog readies the catalog for a control plane. It refuses one that has lost writes, and an
// empty one unless the data folder is new too.
func (s *Stores) BeginCatalog(ctx context.Context, records *catalog.Catalog) error {
	recorded, err := s.Data.Compare(s.CatalogPlacement())
	if err != nil {
		return err
	}
	if _, err := os.Stat(s.Data.Path(AdminTokenFile)); err == nil || recorded["catalog"] != "" {
		if err := s.CheckCatalogUsed(ctx, records); err != nil {
			return err
		}
	}
	err = records.Begin(ctx)
	if errors.Is(err, catalog.ErrJournalBehind) {
		// If this folder replaces a lost one, a repair must know it for a control plane's.
		return errors.Join(s.ExplainCatalog(err), s.Data.Record(s.CatalogPlacement()))
	}
	return s.ExplainCatalog(err)
}

// CheckCatalogUsed fails if the catalog is empty.
func (s *Stores) CheckCatalogUsed(ctx context.Context, records *catalog.Catalog) error {
	empty, err := records.IsEmpty(ctx)
	if err != nil || !empty {
		return err
	}
	fix := "restore a backup, or give another --data"
	if _, err := records.Revision(ctx); errors.Is(err, catalog.ErrLostWrites) {
		fix = "or bring it back from its journal with `bothyd check --repair`"
	}
	return fmt.Errorf("the data folder %s has been in use, but its catalog in %s is empty: check the address, %s", s.Data.Path(""), s.Database(), fix)
}

// ExplainCatalog words for an operator the error of a catalog that disagrees with its journal. It
// returns any other error as it is.
func (s *Stores) ExplainCatalog(err error) error {
	switch {
	case errors.Is(err, catalog.ErrLostWrites):
		return fmt.Errorf("%w: check that %s is this server's own, and then run `bothyd check --repair`", catalog.ErrLostWrites, s.Database())
	case errors.Is(err, catalog.ErrJournalBehind):
		return fmt.Errorf("%w, in %s: give every replica of the control plane the same --data or, if that folder was lost or rolled back, run `bothyd check --repair`",
			catalog.ErrJournalBehind, s.Data.Path(""))
	}
	return err
}
