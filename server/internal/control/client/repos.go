package client

import (
	"context"
	"net/http"
	"time"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/httpx/inprocess"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const (
	// reportTimeout allows for a repository whose journal must first be read.
	reportTimeout  = 20 * time.Second
	maxReportBytes = 64 << 20
)

// Repos is a control.Repos that uses the cells' public API.
type Repos struct {
	// OwnCell is the cell that Local serves, if any. A process may be unable to reach its own public address.
	OwnCell string
	Local   http.Handler
	// Cells reaches the other cells.
	Cells http.RoundTripper
}

// Audit implements control.Repos.
func (r Repos) Audit(ctx context.Context, repo control.PlacedRepo, query audit.Query) (models.AuditPage, error) {
	params := models.ListRepoAuditParams{Limit: &query.Limit, Action: nonEmpty(query.Action), User: nonEmpty(query.User), Cursor: nonEmpty(query.Cursor)}
	return callOn[models.AuditPage]("the cell", maxReportBytes, func() (*http.Response, error) {
		return r.clientOf(repo).ListRepoAudit(ctx, repo.Project, repo.Name, &params, bearer(repo.Credential))
	})
}

// Usage implements control.Repos.
func (r Repos) Usage(ctx context.Context, repo control.PlacedRepo) (models.Usage, error) {
	contract, err := callOn[models.Contract]("the cell", maxReportBytes, func() (*http.Response, error) {
		return r.clientOf(repo).GetContract(ctx, repo.Project, repo.Name, bearer(repo.Credential))
	})
	return contract.Usage, err
}

func nonEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (r Repos) clientOf(repo control.PlacedRepo) *client.Client {
	transport := r.Cells
	if repo.Cell == r.OwnCell {
		transport = inprocess.Transport{Handler: r.Local}
	}
	return &client.Client{Server: repo.URL + rest.Prefix + "/", Client: &http.Client{Transport: transport, Timeout: reportTimeout}}
}
