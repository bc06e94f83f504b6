package checkout

import (
	"bytes"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// recover takes up what a command left when it died. It needs no server.
func (c *Checkout) recover() error {
	if c.state.Creating {
		if err := c.recoverCreated(); err != nil {
			return err
		}
	}
	if len(c.state.Plan) > 0 {
		return c.concludePlan(nil)
	}
	return c.clearStaging()
}

// clearStaging does nothing while a plan stands, since the folder may then hold the only copy of a file.
func (c *Checkout) clearStaging() error {
	if len(c.state.Plan) > 0 {
		return nil
	}
	return c.tree.Remove(stagingDir)
}

// recoverCreated adopts the new files that were written whole, and clears away those that were not.
// One that holds a start of its content is backed up, since it may as well be the user's.
func (c *Checkout) recoverCreated() error {
	backup := c.newBackup()
	for _, entry := range c.state.Select(func(e *state.Entry) bool { return isDue(e) && !e.Base.Exists() }) {
		whole, err := c.state.Bytes(entry.Head)
		if err != nil {
			return err
		}
		disk, data, err := c.tree.Read(entry.Path, int64(len(whole)))
		switch {
		case err != nil: // The next update meets the same error, and reports it.
		case disk.Content == entry.Head.Content:
			c.state.Edit(entry.Path).Standing, entry.Disk, entry.By = c.arrived(entry, worktree.Content{}), disk, nil
		case data != nil && len(data) < len(whole) && bytes.HasPrefix(whole, data):
			if len(data) > 0 {
				err = backup(entry.Path, entry.Path)
			} else {
				err = c.tree.Remove(entry.Path)
			}
			if err != nil {
				return err
			}
		}
	}
	c.state.Creating = false
	return c.state.Commit()
}
