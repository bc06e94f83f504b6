package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"bothy.example/bothy/server/internal/control"
	controlapi "bothy.example/bothy/server/internal/control/api"
	"bothy.example/bothy/server/internal/control/catalog"
	controlclient "bothy.example/bothy/server/internal/control/client"
	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const defaultMaintenanceInterval = time.Minute

func (p *process) maintenanceInterval() time.Duration {
	return cmp.Or(p.MaintenanceInterval, defaultMaintenanceInterval)
}

// addControlPlane runs the control plane, or connects to the one at --control-url.
func (p *process) addControlPlane(ctx context.Context) (err error) {
	switch {
	case p.plays(roleControl):
		return p.addControl(ctx)
	case p.servedCell() != "":
		p.mountControl(proxy.ToControl(p.network.outside, p.ControlURL))
		p.plane, err = controlclient.NewRemote(p.ControlURL, p.network.outside, p.cellToken)
	}
	return err
}

func (p *process) mountControl(handler http.Handler) {
	p.routes.Handle(rest.Prefix+"/", handler)
	p.routes.Handle(rest.Prefix+"/repos/{project}/{repo}/locate", handler)
}

func (p *process) addControl(ctx context.Context) error {
	records, err := p.stores.openOwnCatalog(ctx)
	if err != nil {
		return err
	}
	p.control = control.New(control.Config{
		Catalog: records, OwnCell: p.servedCell(), CredentialLifetime: p.CredentialLifetime, UndeleteWindow: p.UndeleteWindow,
	})
	p.plane = p.control
	p.mountControl(controlapi.New(controlapi.Config{Control: p.control, Spec: p.spec, Rate: p.rate, OwnCell: p.servedCell(), PublicURL: p.PublicURL}))
	p.checks = append(p.checks, check{"catalog", func(ctx context.Context) error {
		_, err := records.Revision(ctx)
		return err
	}})
	p.every(p.maintenanceInterval(), "sweep the catalog", p.control.Sweep)
	return nil
}

// openOwnCatalog refuses to take a catalog that was lost, or a wrong address, for a first start.
func (s *stores) openOwnCatalog(ctx context.Context) (*catalog.Catalog, error) {
	recorded, err := s.data.Compare(s.catalogPlacement())
	if err != nil {
		return nil, err
	}
	records, err := s.openCatalog(ctx)
	if err == nil && recorded["catalog"] != "" {
		err = s.checkUsed(ctx, records)
	}
	return records, err
}

func (s *stores) checkUsed(ctx context.Context, records *catalog.Catalog) error {
	revision, err := records.Revision(ctx)
	if err == nil && revision == 0 {
		err = fmt.Errorf("the data folder %s has been in use, but its catalog in %s is empty: check the address, restore the catalog, or give another --data",
			s.data.Path(""), s.database())
	}
	return err
}

// bootstrap returns nil on every start but the first.
func (p *process) bootstrap(ctx context.Context) (welcome *control.Welcome, err error) {
	if p.control == nil {
		return nil, nil
	}
	// Under the lock, a replica that starts beside the first finds admin.token written.
	err = p.stores.data.Locked(func() error {
		if welcome, err = p.control.Bootstrap(ctx); err != nil || welcome == nil {
			return err
		}
		return p.stores.data.Write(adminTokenFile, []byte(welcome.Token+"\n"))
	})
	if err != nil {
		return nil, err
	}
	return welcome, p.stores.data.Record(p.stores.catalogPlacement())
}

// cellToken reads the file each time, so that it can be supplied or replaced without a restart.
func (p *process) cellToken(ctx context.Context) (string, error) {
	if p.CellToken != "" {
		return strings.TrimSpace(p.CellToken), nil
	}
	token, err := p.stores.data.ReadOrCreate(cellTokenFile, func() ([]byte, error) {
		records, err := p.stores.openSharedCatalog(ctx)
		if err != nil {
			return nil, err
		}
		token, err := control.New(control.Config{Catalog: records}).EnrolCell(ctx, p.Cell)
		return []byte(token + "\n"), err
	})
	if errors.Is(err, control.ErrNotStarted) {
		err = fmt.Errorf("this cell has no token: an administrator makes one with `bothy cell token create %s`, for BOTHYD_CELL_TOKEN or %s",
			p.Cell, p.stores.data.Path(cellTokenFile))
	}
	return strings.TrimSpace(string(token)), err
}

// openSharedCatalog opens a catalog that a control plane made, and makes none itself.
func (s *stores) openSharedCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if _, err := os.Stat(s.data.Path(catalogFile)); s.redis == nil && err != nil {
		return nil, control.ErrNotStarted
	}
	return s.openCatalog(ctx)
}
