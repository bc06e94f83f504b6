package bothy

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

const (
	renewAhead = 30 * time.Second
	// detour is how long calls go through the server's own address after a cell did not answer.
	detour = time.Minute
)

// CredentialCache keeps the credentials of one server and token, by "project/repo", so
// that a later process goes straight to the cell, even while the control plane is down.
// Credentials are secrets. Failing to load or store one is harmless.
type CredentialCache interface {
	Load(repo string) (models.Location, bool)
	Store(repo string, location models.Location)
}

// cells remembers where repositories live.
type cells struct {
	always    bool
	cache     CredentialCache
	locations *sync.Map // "project/repo" to *repoLocation
}

// repoLocation is what the client knows about the cell where one repository lives.
type repoLocation struct {
	mu          sync.Mutex
	loaded      bool
	elsewhere   bool
	location    models.Location
	detourUntil time.Time
}

// lockLocation returns the repository's location, locked. The caller must unlock it.
func (r *Repo) lockLocation() *repoLocation {
	cells := &r.client.cells
	known, _ := cells.locations.LoadOrStore(r.String(), &repoLocation{})
	h := known.(*repoLocation)
	h.mu.Lock()
	if !h.loaded && cells.cache != nil {
		h.location, h.elsewhere = cells.cache.Load(r.String())
	}
	h.loaded = true
	return h
}

// Locate trades the token for a new credential, good for five minutes, and says where the
// repository lives. Other methods do this themselves when it helps.
func (r *Repo) Locate(ctx context.Context) (models.Location, error) { return r.locate(ctx, false) }

func (r *Repo) locate(ctx context.Context, once bool) (models.Location, error) {
	return fetch[models.Location](ctx, r.client, call{once: once, build: func(server string) (*http.Request, error) {
		return client.NewLocateRequest(server, r.project, r.name)
	}})
}

func (h *repoLocation) renew(ctx context.Context, r *Repo) error {
	location, err := r.locate(ctx, true)
	if err != nil {
		return err
	}
	h.location = location
	if cache := r.client.cells.cache; cache != nil {
		cache.Store(r.String(), location)
	}
	return nil
}

// route is the way that one call takes: through the server's own address with the token,
// or straight to a cell with a credential.
type route struct {
	credential string
	renewed    bool
	detoured   bool
}

func (w *route) choose(ctx context.Context, c *Client, r *Repo) (server, secret string, err error) {
	w.credential = ""
	if r == nil {
		return c.url, c.token, nil
	}
	h := r.lockLocation()
	defer h.mu.Unlock()
	if !c.cells.always && (!h.elsewhere || time.Now().Before(h.detourUntil)) {
		return c.url, c.token, nil
	}
	if left := time.Until(h.location.ExpiresAt); left < renewAhead {
		// A credential that is still valid keeps working while the control plane is down.
		if err := h.renew(ctx, r); err != nil && (left <= 0 || !isTransient(err)) {
			return "", "", err
		}
	}
	w.credential = h.location.Credential
	return strings.TrimRight(h.location.URL, "/"), w.credential, nil
}

// reroute reports whether a failed attempt should be repeated at once, with a
// new credential or through the server's own address.
func (w *route) reroute(r *Repo, failed attempt) bool {
	if r == nil {
		return false
	}
	_, unreachable := errors.AsType[*UnreachableError](failed.err)
	h := r.lockLocation()
	defer h.mu.Unlock()
	switch {
	case w.credential == "":
		if unreachable {
			h.detourUntil = time.Time{}
		}
	case HasCode(failed.err, CodeUnauthorized) && !w.renewed:
		if h.location.Credential == w.credential {
			h.location.ExpiresAt = time.Time{}
		}
		w.renewed = true
		return true
	case unreachable && !w.detoured && !r.client.cells.always:
		// A sandbox may be allowed to reach only the address that it was given.
		h.detourUntil = time.Now().Add(detour)
		w.detoured = true
		return true
	}
	return false
}

// forwarded notes that the repository lives in another cell.
func (w *route) forwarded(ctx context.Context, r *Repo) {
	h := r.lockLocation()
	defer h.mu.Unlock()
	if !h.elsewhere {
		// If this fails, calls go on being forwarded.
		h.elsewhere = h.renew(ctx, r) == nil
	}
}
