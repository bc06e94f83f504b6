package checkout

import (
	"fmt"

	"bothy.example/bothy/cli/internal/checkout/apply"
	"bothy.example/bothy/cli/internal/checkout/parsed"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/internal/snapshot"
)

// Report says what a command did, and what it leaves for the user to do.
type Report struct {
	// Version is the checkout's version now, and Previous its version before the command.
	Version, Previous int64
	// Created means that the folder was not a checkout before.
	Created  bool
	Landings []Landing
	apply.Effects
	// Affected lists the paths that get, drop, resolve or discard acted on.
	Affected []string
	// Conflicts lists the unresolved conflicts that concern the command.
	Conflicts []Conflict
	// Held lists the files to which the repository's change could not be applied yet.
	Held []string
	// LeftOut lists what a status or submit found and would not send.
	LeftOut []LeftOut
	// Files and Pointers count what the checkout holds, and Documents counts documents by the state of their text.
	Files, Pointers int
	Documents       parsed.Summary
	// Warnings are failures that lost nothing and that a later sync repairs.
	Warnings []string
}

func (r *Report) warn(what string, err error) {
	r.Warnings = append(r.Warnings, fmt.Sprintf("%s: %v", what, err))
}

// Conflict is a path that cannot be submitted until it is resolved.
type Conflict struct {
	Path   string           `json:"path"`
	Reason string           `json:"reason"`
	By     *snapshot.Author `json:"changed_by,omitempty"`
	// Markers means that the working file was given both sides, between conflict markers.
	Markers bool `json:"markers"`
	Mine    Side `json:"mine"`
	Theirs  Side `json:"theirs"`
	// Base is what both sides started from, if they changed one text file.
	Base Side `json:"base,omitzero"`
	// Places are the first of the places that could not be merged, and MorePlaces counts the rest.
	Places     []Place `json:"places,omitempty"`
	MorePlaces int     `json:"more_places,omitempty"`
	// Why says what keeps an Office file from being merged.
	Why string `json:"why,omitempty"`
	// MovedTo is the path to which one side has moved the file, if that is part of the conflict.
	MovedTo string `json:"moved_to,omitempty"`
}

// Side is one side of a conflict.
type Side struct {
	Exists bool `json:"exists"`
	// File is where the side can be read, relative to the checkout's top. It is empty for a large file that has not been downloaded.
	File string `json:"file,omitempty"`
}

// summarize fills in the report's counts, its held files, and its conflicts among the selected paths.
func (c *Checkout) summarize(selected pathset.Set) {
	c.report.Files, c.report.Pointers = c.store.Count()
	c.report.Held = nil
	for _, entry := range c.store.NeedingUpdate() {
		if c.store.HeadsCurrent() && !c.tree.IsNested(entry.Path) {
			c.report.Held = append(c.report.Held, entry.Path)
			if lock := c.scanner.LockFile(entry.Path); lock != "" {
				c.report.Warnings = append(c.report.Warnings, fmt.Sprintf(
					"%s is open in an office program: close it to get the repository's change, or delete %s if it is closed", c.hooks.Show(entry.Path), c.hooks.Show(lock)))
			}
		}
	}
	c.report.Conflicts = c.conflicts(selected)
}

func (c *Checkout) conflicts(selected pathset.Set) (conflicts []Conflict) {
	for _, entry := range c.store.Conflicted(selected) {
		conflicts = append(conflicts, conflictOf(entry))
	}
	return conflicts
}

func conflictOf(e *state.Entry) Conflict {
	saved := e.Conflict
	return Conflict{
		Path: e.Path, Reason: saved.Reason, By: saved.By, Markers: saved.Marked.Exists(), MovedTo: saved.MovedTo,
		Mine:   Side{Exists: saved.Mine != "", File: saved.Mine},
		Theirs: Side{Exists: e.Base.Exists() || saved.Theirs != "", File: saved.Theirs},
		Base:   Side{Exists: saved.Base != "", File: saved.Base},
		Places: saved.Places, MorePlaces: saved.MorePlaces, Why: saved.Why,
	}
}
