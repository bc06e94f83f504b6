package app

import (
	"context"
	"net/http"
	"time"
)

const diskInterval = time.Second

// writesData reports whether the process stores anything that users send in its data folder.
func (p *process) writesData() bool { return p.plays(roleControl, roleGit, roleWorker) }

func (p *process) tendDisk() {
	if p.writesData() {
		_ = p.stores.Disk.Tend() // The job reports a failure that lasts.
		p.every(diskInterval, "keep disk space free", func(context.Context) error { return p.stores.Disk.Tend() })
	}
}

// withRoom lets the catalog change on a full disk. The last of the space is for deletions, which are how access is revoked.
func (p *process) withRoom(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			p.stores.Disk.MakeRoom()
		} else if r.Method != http.MethodGet {
			_ = p.stores.Disk.AdmitCleanup(0) // The change may fit even so.
		}
		next.ServeHTTP(w, r)
	})
}
