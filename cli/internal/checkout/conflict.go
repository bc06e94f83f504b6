package checkout

import (
	"fmt"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

// The reasons for a conflict. All but the last two are named as in the API.
const (
	BothEdited  = merge.BothEdited
	InvalidJSON = merge.InvalidJSON
	Binary      = merge.Binary
	BothAdded   = "both_added"
	EditDelete  = "edit_delete"
	FileFolder  = "file_folder"
	// Exists is a file that was here before the checkout knew the repository's.
	Exists = "exists"
	// Unfetched is a pointer that was overwritten though its content had never been fetched.
	Unfetched = "unfetched"
	// EditedMeanwhile is a file that was written to at the instant it was replaced.
	EditedMeanwhile = "edited_meanwhile"
)

const (
	conflictsDir = pathrule.StateDir + "/conflicts"

	mineSide   = "mine"
	theirsSide = "theirs"
	editedSide = "edited"

	// maxUnaskedBytes is the largest file that is fetched only because it is one side of a conflict.
	maxUnaskedBytes = 64 << 20
	maxExtension    = 16
)

// Conflict is a path that cannot be submitted until it is resolved.
type Conflict struct {
	Path   string           `json:"path"`
	Reason string           `json:"reason"`
	By     *snapshot.Author `json:"changed_by,omitempty"`
	// Markers means that the working file was given both sides, between conflict markers.
	Markers bool `json:"markers"`
	Mine    Side `json:"mine"`
	Theirs  Side `json:"theirs"`
}

// Side is one side of a conflict.
type Side struct {
	Exists bool `json:"exists"`
	// File is where it can be read, from the checkout's top. Theirs has none until a large file is fetched.
	File string `json:"file,omitempty"`
}

// Credit names the author of a change in a few words.
func Credit(by *snapshot.Author) string {
	switch {
	case by == nil:
		return "theirs"
	case by.Agent == "":
		return fmt.Sprintf("%s, version %d", by.User, by.Version)
	}
	return fmt.Sprintf("%s for %s, version %d", by.Agent, by.User, by.Version)
}

func (c *Checkout) conflicted(chosen selection) []*state.Entry {
	return c.state.Select(func(e *state.Entry) bool { return e.Conflict != nil && chosen.contains(e.Path) })
}

func (c *Checkout) conflicts(chosen selection) []Conflict {
	var conflicts []Conflict
	for _, entry := range c.conflicted(chosen) {
		clash := entry.Conflict
		conflicts = append(conflicts, Conflict{
			Path: entry.Path, Reason: clash.Reason, By: clash.By, Markers: clash.Marked.Exists(),
			Mine:   Side{Exists: clash.Mine != "", File: clash.Mine},
			Theirs: Side{Exists: entry.Base.Exists() || clash.Theirs != "", File: clash.Theirs},
		})
	}
	return conflicts
}

func sidesDir(file string) string { return conflictsDir + "/" + keyOf(file) }

// sidePath keeps the extension, by which programs know how to open a file.
func sidePath(file, side string) string {
	if _, extension := splitExtension(file); len(extension) <= maxExtension {
		side += extension
	}
	return sidesDir(file) + "/" + side
}

// saveSide writes a link as a plain file, since its target would mean something else here.
func (c *Checkout) saveSide(file, side string, mode worktree.Mode, data []byte) (string, error) {
	saved := sidePath(file, side)
	if mode == worktree.Symlink {
		mode = worktree.Regular
	}
	if err := c.tree.Remove(saved); err != nil {
		return "", err
	}
	if err := c.tree.Create(saved, mode, data); err != nil || side != mineSide {
		return saved, err
	}
	return saved, c.tree.Flush(saved)
}

// inConflict makes their side readable, and returns the standing of an entry that has met its head.
func (c *Checkout) inConflict(e *state.Entry, clash state.Conflict) (state.Standing, error) {
	clash.By = e.By
	if e.Head.Exists() && !e.Head.Pointer {
		theirs, err := c.state.Bytes(e.Head)
		if err == nil {
			clash.Theirs, err = c.saveSide(e.Path, theirsSide, e.Head.Mode, theirs)
		}
		if err != nil {
			return state.Standing{}, err
		}
	}
	return state.Standing{Base: e.Head, Conflict: &clash, Wanted: e.Head.Pointer && e.Head.Size <= maxUnaskedBytes}, nil
}

// markConflict records a conflict that leaves the working file as it is.
func (c *Checkout) markConflict(e *state.Entry, clash state.Conflict) error {
	after, err := c.inConflict(e, clash)
	if err == nil {
		c.state.Edit(e.Path).Standing, e.By = after, nil
	}
	return err
}
