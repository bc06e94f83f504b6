package bothy

import (
	"context"
	"net/http"
	"time"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

// purgeSilence is how long the server may work on a purge before it answers.
const purgeSilence = 6 * time.Hour

// Purge removes files and texts from every version, for good. With DryRun it only says what that would do.
// Unless the result is Erased, the server's storage still has the content, and PurgeState says when it no longer does.
func (r *Repo) Purge(ctx context.Context, request models.PurgeRequest) (models.PurgeResult, error) {
	patient := r.client.With(WithStallTimeout(purgeSilence)).Repo(r.project, r.name)
	return fetch[models.PurgeResult](ctx, patient.client, call{repo: patient, write: !request.DryRun, build: func(server string) (*http.Request, error) {
		return client.NewPurgeRequest(server, r.project, r.name, request)
	}})
}

// PurgeState says whether the server is still erasing what the last purge removed.
func (r *Repo) PurgeState(ctx context.Context) (models.PurgeState, error) {
	return read[models.PurgeState](ctx, r, func(server string) (*http.Request, error) {
		return client.NewGetPurgeStateRequest(server, r.project, r.name)
	})
}
