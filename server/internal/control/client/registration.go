// Package client has the calls between a cell and the control plane. A cell registers, keeps the keys that
// verify credentials, and removes deleted repositories. The control plane asks repositories for reports.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// keysFile caches the public keys, so that a process can start and accept existing credentials
// while the control plane is down.
const keysFile = "keys.json"

// authorsBatch keeps a heartbeat within the control plane's limit on a body.
const authorsBatch = 500

// ControlPlane is everything that a cell asks of the control plane, which may run in this process
// or in another.
type ControlPlane interface {
	Trade(ctx context.Context, token, project, repo string) (models.Location, error)
	Keys(ctx context.Context) (models.KeySet, error)
	Heartbeat(ctx context.Context, cell string, request models.HeartbeatRequest) (models.HeartbeatReply, error)
	Revocations(ctx context.Context, cell string, after int64) (models.Revocations, error)
}

// Registration keeps one process of a cell registered with the control plane.
type Registration struct {
	// Keys verifies this cell's credentials.
	Keys *credential.Keyring
	// Revocations says which of them no longer hold.
	Revocations *credential.Revocations

	name    string
	control ControlPlane
	data    *datadir.Dir
	// hadSavedKeys is true if keysFile existed at start, which shows that the cell has registered
	// before.
	hadSavedKeys bool
	announced    atomic.Bool
	// saved is what this process last read from revocationsFile, or wrote there.
	saved []models.Revocation
}

// NewRegistration starts with the keys and revocations saved in the data folder, if there are any.
func NewRegistration(name string, control ControlPlane, data *datadir.Dir) (*Registration, error) {
	r := &Registration{name: name, control: control, data: data}
	r.Keys = credential.NewKeyring(r.fetchKeys)
	r.Revocations = credential.NewRevocations(func(ctx context.Context, after int64) (models.Revocations, error) {
		return control.Revocations(ctx, name, after)
	}, time.Now)
	var saved storedKeySet
	if content, err := data.Read(keysFile); err == nil && json.Unmarshal(content, &saved) == nil {
		r.Keys.Replace(saved.keySet())
		r.hadSavedKeys = true
	}
	return r, r.loadRevocations()
}

// CheckRegistered returns an error until the cell has registered, in this process or an earlier
// one.
func (r *Registration) CheckRegistered(context.Context) error {
	if !r.hadSavedKeys && !r.Announced() {
		return errors.New("the cell has not registered with the control plane")
	}
	return nil
}

// Announced reports whether the control plane has heard from this process.
func (r *Registration) Announced() bool { return r.announced.Load() }

// Announce sends a heartbeat and refreshes the keys. A process that accepts requests from clients
// passes the cell's URL, and any other passes "".
func (r *Registration) Announce(ctx context.Context, url string) error {
	_, heartbeatErr := r.control.Heartbeat(ctx, r.name, models.HeartbeatRequest{URL: url})
	// Refresh the keys even if the heartbeat was refused: a cell whose token was revoked still
	// serves requests, and must still drop retired keys.
	set, err := r.fetchKeys(ctx)
	if err == nil {
		r.Keys.Replace(set)
	}
	if err := cmp.Or(heartbeatErr, err); err != nil {
		return err
	}
	r.announced.Store(true)
	return r.save(set)
}

func (r *Registration) fetchKeys(ctx context.Context) (models.KeySet, error) {
	set, err := r.control.Keys(ctx)
	if err == nil && r.CheckRegistered(ctx) == nil {
		_ = r.save(set) // The next Announce saves again, and reports any error.
	}
	return set, err
}

func (r *Registration) save(set models.KeySet) error {
	content, err := json.Marshal(toStored(set))
	if saved, _ := r.data.Read(keysFile); err != nil || bytes.Equal(saved, content) {
		return err
	}
	return r.data.Write(keysFile, content)
}

// SendAuthors tells the control plane the user names in the cell's history, if it asks for them.
func (r *Registration) SendAuthors(ctx context.Context, authors func(context.Context) ([]string, error)) error {
	reply, err := r.control.Heartbeat(ctx, r.name, models.HeartbeatRequest{})
	if err != nil || !reply.SendAuthors {
		return err
	}
	names, err := authors(ctx)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(names, authorsBatch) {
		if _, err := r.control.Heartbeat(ctx, r.name, models.HeartbeatRequest{Authors: batch}); err != nil {
			return err
		}
	}
	_, err = r.control.Heartbeat(ctx, r.name, models.HeartbeatRequest{AuthorsDone: true})
	return err
}

// RemoveDeleted removes the repositories that can no longer be undeleted. A repository that cannot
// be removed stays on the control plane's list, and is tried again.
func (r *Registration) RemoveDeleted(ctx context.Context, remove func(ctx context.Context, repoID string) error) error {
	var removed []string
	for {
		reply, err := r.control.Heartbeat(ctx, r.name, models.HeartbeatRequest{Removed: removed})
		if err != nil {
			return err
		}
		removed = nil
		for _, id := range reply.Remove {
			if failure := remove(ctx, id); failure != nil {
				err = fmt.Errorf("remove the repository %s: %w", id, failure)
			} else {
				removed = append(removed, id)
			}
		}
		if len(removed) == 0 {
			return err
		}
	}
}
