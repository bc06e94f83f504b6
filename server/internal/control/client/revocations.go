package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"bothy.example/bothy/gen/models"
)

// revocationsFile keeps a process that starts while the control plane is down from accepting what was revoked before.
const revocationsFile = "revocations.json"

const revocationsFormat = 1

// storedRevocations is a stored format, and so is apart from the API's types.
type storedRevocations struct {
	Format int                `json:"format"`
	Items  []storedRevocation `json:"items"`
}

type storedRevocation struct {
	Serial  int64  `json:"serial"`
	Subject string `json:"subject"`
}

// loadRevocations ignores a missing or damaged file, which the first refresh replaces.
func (r *Registration) loadRevocations() error {
	var saved storedRevocations
	content, err := r.data.Read(revocationsFile)
	readable := err == nil && json.Unmarshal(content, &saved) == nil
	if saved.Format > revocationsFormat {
		return fmt.Errorf("%s is in format %d, and this bothyd reads formats up to %d: run a newer bothyd", r.data.Path(revocationsFile), saved.Format, revocationsFormat)
	}
	if !readable {
		return nil
	}
	for _, revocation := range saved.Items {
		r.saved = append(r.saved, models.Revocation{Serial: revocation.Serial, Subject: revocation.Subject})
	}
	r.Revocations.Preload(r.saved)
	return nil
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
	content, err := json.Marshal(storedRevocations{revocationsFormat, stored})
	if err == nil {
		err = r.data.Write(revocationsFile, content)
	}
	if err == nil {
		r.saved = known
	}
	return err
}
