// Package client is a cell's side of its tie to the control plane: it registers,
// keeps the keys that verify credentials, and removes deleted repositories.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/storage/datadir"
)

// keysFile lets a process start, and honour held credentials, while the control plane is down.
const keysFile = "keys.json"

// ControlPlane is all that a cell asks of it, in this process or another.
type ControlPlane interface {
	Trade(ctx context.Context, token, project, repo string) (models.Location, error)
	Keys(ctx context.Context) (models.KeySet, error)
	Heartbeat(ctx context.Context, cell string, request models.HeartbeatRequest) (models.HeartbeatReply, error)
}

// Member is one process of a cell.
type Member struct {
	// Keys verifies this cell's credentials.
	Keys *credential.Keyring

	name    string
	control ControlPlane
	data    *datadir.Dir
	// remembered says that an earlier process of this cell had registered.
	remembered bool
	announced  atomic.Bool
}

// NewMember starts from the keys that the data folder remembers.
func NewMember(name string, control ControlPlane, data *datadir.Dir) *Member {
	m := &Member{name: name, control: control, data: data}
	m.Keys = credential.NewKeyring(m.fetchKeys)
	var set models.KeySet
	if saved, err := data.Read(keysFile); err == nil && json.Unmarshal(saved, &set) == nil {
		m.Keys.Replace(set)
		m.remembered = true
	}
	return m
}

// Joined says why the cell cannot serve yet.
func (m *Member) Joined(context.Context) error {
	if !m.remembered && !m.Announced() {
		return errors.New("the cell has not registered with the control plane")
	}
	return nil
}

// Announced reports whether the control plane has heard from this process.
func (m *Member) Announced() bool { return m.announced.Load() }

// Announce sends a heartbeat, with the cell's URL if this process is a way in, and refreshes the keys.
func (m *Member) Announce(ctx context.Context, url string) error {
	_, refused := m.control.Heartbeat(ctx, m.name, models.HeartbeatRequest{URL: url})
	// A cell whose token was revoked still serves, and must still drop retired keys.
	set, err := m.fetchKeys(ctx)
	if err == nil {
		m.Keys.Replace(set)
	}
	if err := cmp.Or(refused, err); err != nil {
		return err
	}
	m.announced.Store(true)
	return m.save(set)
}

func (m *Member) fetchKeys(ctx context.Context) (models.KeySet, error) {
	set, err := m.control.Keys(ctx)
	if err == nil && m.Joined(ctx) == nil {
		_ = m.save(set) // The next Announce tries again, and reports.
	}
	return set, err
}

func (m *Member) save(set models.KeySet) error {
	content, err := json.Marshal(set)
	if saved, _ := m.data.Read(keysFile); err != nil || bytes.Equal(saved, content) {
		return err
	}
	return m.data.Write(keysFile, content)
}

// Reap removes the repositories whose projects are gone for good. One that fails
// stays on the control plane's list.
func (m *Member) Reap(ctx context.Context, remove func(ctx context.Context, repoID string) error) error {
	var removed []string
	for {
		reply, err := m.control.Heartbeat(ctx, m.name, models.HeartbeatRequest{Removed: removed})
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
