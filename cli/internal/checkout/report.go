package checkout

import (
	"bothy.example/bothy/cli/internal/checkout/parsed"
	"bothy.example/bothy/internal/snapshot"
)

// Op is what happened to a file. The first four are named as in history.
type Op string

// Merge is a change from the repository that joined one of the user's.
const (
	Add    Op = "add"
	Modify Op = "modify"
	Delete Op = "delete"
	Move   Op = "move"
	Merge  Op = "merge"
)

// Change is one file's change, made here or received.
type Change struct {
	Op   Op     `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// By is who made a change that was received, if that is known.
	By *snapshot.Author `json:"changed_by,omitempty"`
}

// Landing is a submit that the server accepted.
type Landing struct {
	Version int64  `json:"version"`
	Commit  string `json:"commit"`
	// Changed is false if the repository already had all of it.
	Changed bool     `json:"changed"`
	Changes []Change `json:"changes"`
	// Merged lists the paths whose result also holds someone else's change.
	Merged []string `json:"merged"`
	// Resent means that an earlier command began it.
	Resent bool `json:"resent,omitempty"`
}

// Saved says where a file was put to make room for another. A deletion that gave way has no As.
type Saved struct {
	Path string `json:"path"`
	As   string `json:"as,omitempty"`
}

// Report says what a command did, and what it leaves for the user.
type Report struct {
	// Version is the one that the checkout is at now, and Previous the one that it was at.
	Version, Previous int64
	// Created means that the folder was not a checkout before.
	Created  bool
	Landings []Landing
	// Received lists what was done to working files on the repository's behalf.
	Received []Change
	// Affected lists the paths that get, drop, resolve or discard acted on.
	Affected []string
	// Backups lie in BackupFolder, and Copies among the working files.
	Backups, Copies []Saved
	BackupFolder    string
	// Conflicts lists the unresolved conflicts that concern the command.
	Conflicts []Conflict
	// Held lists files that have yet to take in the repository's change.
	Held []string
	// Files and Pointers count what the checkout holds, and Documents is the state of their text.
	Files, Pointers int
	Documents       parsed.Summary
	// Warnings are failures that lost nothing and that a later sync makes good.
	Warnings []string
}
