package app

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"bothy.example/bothy/server/internal/control"
	controlapi "bothy.example/bothy/server/internal/control/api"
	controlclient "bothy.example/bothy/server/internal/control/client"
	"bothy.example/bothy/server/internal/control/oauth"
	"bothy.example/bothy/server/internal/control/oidc"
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
		toControl := proxy.ToControl(p.network.outside, p.ControlURL)
		p.mountControl(toControl)
		p.mountOAuth(toControl)
		p.plane, err = controlclient.NewRemote(p.ControlURL, p.network.outside, p.cellToken)
	}
	return err
}

func (p *process) mountControl(handler http.Handler) {
	p.routes.Handle(rest.Prefix+"/", handler)
	p.routes.Handle(rest.Prefix+"/repos/{project}/{repo}/locate", handler)
}

func (p *process) mountOAuth(handler http.Handler) {
	p.routes.Handle("/oauth/", handler)
	p.routes.Handle("/.well-known/", handler)
}

func (p *process) addControl(ctx context.Context) error {
	if _, err := p.stores.Data.Compare(p.stores.CatalogPlacement()); err != nil {
		return err
	}
	records, err := p.stores.OpenCatalog(ctx)
	if err != nil {
		return err
	}
	p.catalog = records
	p.control = control.New(control.Config{
		Catalog: records, OwnCell: p.servedCell(), CredentialLifetime: p.CredentialLifetime, UndeleteWindow: p.UndeleteWindow,
		OIDCIssuer: p.OIDC.Issuer, OIDCSignUp: p.OIDCSignUp, SetUpToken: p.stores.Redis != nil,
		Repos: controlclient.Repos{OwnCell: p.servedCell(), Local: p.routes, Cells: p.network.outside},
	})
	p.plane = p.control
	routes := controlapi.Config{Control: p.control, Spec: p.spec, Rate: p.rate, OwnCell: p.servedCell(), PublicURL: p.PublicURL}
	routes.OAuth = oauth.New(p.control, p.PublicURL)
	p.mountOAuth(p.withRoom(routes.OAuth.Handler()))
	if p.OIDC.Issuer != "" {
		routes.OIDC = oidc.New(p.OIDC, p.network.outside)
	}
	p.mountControl(p.withRoom(controlapi.New(routes)))
	p.checks = append(p.checks, check{"catalog", func(ctx context.Context) error {
		_, err := records.Revision(ctx)
		return err
	}})
	p.every(p.maintenanceInterval(), "sweep the catalog", p.control.Sweep)
	p.every(p.maintenanceInterval(), "record when tokens were used", p.control.SaveUses)
	p.jobs = append(p.jobs, p.saveUsesAtEnd)
	return nil
}

func (p *process) saveUsesAtEnd(ctx context.Context) error {
	<-ctx.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := p.control.SaveUses(ctx); err != nil {
		p.logger.Warn("cannot record when tokens were used", "error", err)
	}
	return nil
}
