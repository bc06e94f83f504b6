package client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control"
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
		transport = inProcess{r.Local}
	}
	return &client.Client{Server: repo.URL + rest.Prefix + "/", Client: &http.Client{Transport: transport, Timeout: reportTimeout}}
}

// inProcess answers requests that have no body by calling a handler.
type inProcess struct{ handler http.Handler }

func (t inProcess) RoundTrip(request *http.Request) (_ *http.Response, err error) {
	// A handler aborts a reply by panicking, and here no HTTP server is above it to recover.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the reply was aborted: %v", cause)
		}
	}()
	// Without the caller's values, the handler adds nothing to the log line of the caller's own request.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(request.Context(), cancel)()
	request = request.Clone(ctx)
	request.Body = http.NoBody
	reply := &bufferedReply{header: http.Header{}}
	t.handler.ServeHTTP(reply, request)
	status := cmp.Or(reply.status, http.StatusOK)
	return &http.Response{StatusCode: status, Status: http.StatusText(status), Header: reply.header, Body: io.NopCloser(&reply.body)}, nil
}

type bufferedReply struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (b *bufferedReply) Header() http.Header         { return b.header }
func (b *bufferedReply) WriteHeader(status int)      { b.status = status }
func (b *bufferedReply) Write(p []byte) (int, error) { return b.body.Write(p) }
func (b *bufferedReply) Flush()                      {}
