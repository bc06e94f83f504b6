package client

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"bothy.example/bothy/gen/models"
)

// revocationsFile keeps a process that starts while the control plane is down from accepting what was revoked before.
const revocationsFile = "revocations.json"

// storedRevocation is a stored format, and so is apart from the API's type.
type storedRevocation struct {
	Serial  int64  `json:"serial"`
	Subject string `json:"subject"`
}

func (r *Registration) loadRevocations() {
	var saved []storedRevocation
	if content, err := r.data.Read(revocationsFile); err != nil || json.Unmarshal(content, &saved) != nil {
		return
	}
	for _, revocation := range saved {
		r.saved = append(r.saved, models.Revocation{Serial: revocation.Serial, Subject: revocation.Subject})
	}
	r.Revocations.Preload(r.saved)
}

// RefreshRevocations fetches the new revocations, and saves them for later processes. Calls must not overlap.
func (r *Registration) RefreshRevocations(ctx context.Context) error {
	err := r.Revocations.Refresh(ctx)
	if _, remote := r.control.(*Remote); !remote {
		return err // A process that is its own control plane does not start without it.
	}
	return cmp.Or(err, r.saveRevocations())
}

func (r *Registration) saveRevocations() error {
	known := r.Revocations.Known()
	if slices.Equal(known, r.saved) {
		return nil
	}
	stored := make([]storedRevocation, len(known))
	for i, revocation := range known {
		stored[i] = storedRevocation{revocation.Serial, revocation.Subject}
	}
	content, err := json.Marshal(stored)
	if err == nil {
		err = r.data.Write(revocationsFile, content)
	}
	if err == nil {
		r.saved = known
	}
	return err
}
