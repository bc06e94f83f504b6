// Package state is what a checkout remembers: for each path, what the
// repository has and what the working file was made from, with that content.
//
// It lives in two files that only grow between rewrites. The pack holds content.
// The log holds frames, each a Header and the entries that changed with it. A
// frame counts whole or not at all, and names only content that is already durable.
package state

import (
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

// Origin is what a checkout was made from. It never changes.
type Origin struct {
	URL     string `json:"url"`
	Project string `json:"project"`
	Repo    string `json:"repo"`
}

// Header is the state of the checkout as a whole.
type Header struct {
	Origin
	RepoID string `json:"repo_id"`
	// Version is the one that every entry's Head belongs to.
	Version int64 `json:"version"`
	// Tree is that version's id, and empty until the first snapshot has arrived whole.
	Tree string `json:"tree"`

	// Only lists the paths of a partial checkout.
	Only []string `json:"only,omitempty"`
	// All says to fetch every large file.
	All bool `json:"all,omitempty"`

	MaxInlineBytes int64    `json:"max_inline_bytes"`
	KeepBoth       []string `json:"keep_both"`
	Extractor      int      `json:"extractor"`

	// Pack numbers the pack file.
	Pack int `json:"pack"`

	// The rest is unfinished business, which the next command takes up.

	// Creating means that a new file may be half written.
	Creating bool `json:"creating,omitempty"`
	// Plan lists changes to working files, some of which may have been made.
	Plan []Step `json:"plan,omitempty"`
	// Pending is a submit that may have been sent, and whose outcome is not known.
	Pending Blob `json:"pending,omitzero"`
	// Landed is the version that the last submit made, and LandedTree its id. Until Version reaches it, Heads are older than Bases.
	Landed     int64  `json:"landed,omitempty"`
	LandedTree string `json:"landed_tree,omitempty"`
	// DocumentsChanged means that the manifest on disk is out of date.
	DocumentsChanged bool `json:"documents_changed,omitempty"`
}

// Blob is content as a repository holds it. Unless it is a pointer, its bytes are in the pack.
type Blob struct {
	worktree.Content
	Offset int64 `json:"offset,omitempty"`
}

// Entry is the state of one path.
type Entry struct {
	Path string
	// Head is what the repository has at the Header's version.
	Head Blob
	// By is who made Head, while that is news.
	By *snapshot.Author
	Standing
	// Disk is what was last seen at the path, kept so as not to read it again.
	Disk worktree.File

	index  int
	edited bool
}

// Index numbers the entries of a Store from 0, for a caller that keeps a slice beside them.
func (e *Entry) Index() int { return e.index }

// Standing is how a working file relates to the repository.
type Standing struct {
	// Base is what the working file was made from. It differs from Head until the two are merged.
	Base Blob `json:"base,omitzero"`
	// Seen means that Base is a pointer whose real bytes have been here.
	Seen bool `json:"seen,omitempty"`
	// Wanted means that they are still to be fetched.
	Wanted   bool      `json:"wanted,omitempty"`
	Conflict *Conflict `json:"conflict,omitempty"`
	// MayOverlap means that the working file may already hold lines that Head adds, which must not be kept twice.
	MayOverlap bool `json:"may_overlap,omitempty"`
	// Copy marks the user's side of a conflict, set aside for a submit that has yet to land.
	Copy bool `json:"copy,omitempty"`
}

// Behind reports whether the working file has yet to take in Head.
func (e *Entry) Behind() bool { return e.Base.Content != e.Head.Content }

// Conflict stands until it is resolved. The entry's Base is then their side.
type Conflict struct {
	Reason string           `json:"reason"`
	By     *snapshot.Author `json:"by,omitempty"`
	// Mine and Theirs are where each side can be read, or empty if it is not on disk.
	Mine   string `json:"mine,omitempty"`
	Theirs string `json:"theirs,omitempty"`
	// Marked is the working file as it was written with markers, if it was.
	Marked worktree.Content `json:"marked,omitzero"`
}

// Step is one change to a working file.
type Step struct {
	Path string `json:"path"`
	// From, if set, is the file to move to Path. Otherwise Path goes from Expect to Result, which differ.
	From   string           `json:"from,omitempty"`
	Expect worktree.Content `json:"expect,omitzero"`
	Result worktree.Content `json:"result,omitzero"`
	// After is the path's standing once the step is made.
	After Standing `json:"after"`
}
