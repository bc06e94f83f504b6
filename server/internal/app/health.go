package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"bothy.example/bothy/server/internal/httpx/requestlog"
)

const checkTimeout = 2 * time.Second

var errDraining = errors.New("draining")

// check is something that the process cannot serve without.
type check struct {
	name string
	run  func(context.Context) error
}

// ready names the first check that fails. Anyone may ask, so the cause goes only to the log.
func (p *process) ready(ctx context.Context) error {
	if p.serving.Err() != nil {
		return errDraining
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	for _, c := range p.checks {
		if err := c.run(ctx); err != nil {
			requestlog.Note(ctx, slog.String("error", err.Error()))
			return errors.New(c.name)
		}
	}
	return nil
}

// serveReadiness also fails on a full disk, unless the caller asks only about reads. The replica's lease does not depend on the disk.
func (p *process) serveReadiness(w http.ResponseWriter, r *http.Request) {
	err := p.ready(r.Context())
	if err == nil && !r.URL.Query().Has("reads") && p.writesData() && p.stores.Disk.IsFull() {
		err = errors.New("disk space")
	}
	if err != nil {
		http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}
