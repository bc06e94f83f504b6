package checkout

import (
	"crypto/rand"
	"encoding/json"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/gen/models"
)

// save keeps the request and its key, so that whoever comes next can learn its outcome by sending it again.
func (c *Checkout) save(r *request) error {
	r.Key = rand.Text()
	bare := *r
	bare.Submission.Changes = slices.Clone(r.Submission.Changes)
	for _, i := range r.Packed {
		setContent(&bare.Submission.Changes[i], []byte{})
	}
	encoded, err := json.Marshal(bare)
	if err != nil {
		return err
	}
	if c.state.Pending, err = c.state.Add(worktree.Describe(encoded, worktree.Regular), encoded); err != nil {
		return err
	}
	return c.state.CommitDurably()
}

// load returns the request that was saved.
func (c *Checkout) load() (*request, error) {
	encoded, err := c.state.Bytes(c.state.Pending)
	if err != nil {
		return nil, err
	}
	r := &request{}
	if json.Unmarshal(encoded, r) != nil {
		return nil, state.ErrDamaged
	}
	for _, i := range r.Packed {
		change := &r.Submission.Changes[i]
		content, err := c.state.Bytes(r.Sent[change.Path].Base)
		if err != nil {
			return nil, err
		}
		setContent(change, content)
	}
	return r, nil
}

// setContent keeps the form that a put has, since a resend must be the same request.
func setContent(put *models.Change, content []byte) {
	if put.Text != nil {
		put.Text = new(string(content))
	} else {
		put.Base64 = &content
	}
}

// abandon forgets the saved request, and returns the refusal of it.
func (c *Checkout) abandon(refusal error) error {
	c.state.Pending = state.Blob{}
	if err := c.state.Commit(); err != nil {
		return err
	}
	return c.explainHistory(refusal)
}
