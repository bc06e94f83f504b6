// Package state is what a checkout remembers: for each path, what the repository
// has and what the working file was made from, with the content of both.
//
// It is stored in two files, which are only appended to between rewrites. The pack holds content.
// The log holds frames, each a Header and the entries that changed with it. A frame takes effect
// completely or not at all, and refers only to content that is already durable.
package state

import (
	"reflect"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

// Origin is the repository that a checkout was made from. Only Rename changes it.
type Origin struct {
	URL     string `json:"url"`
	Project string `json:"project"`
	Repo    string `json:"repo"`
}

// Header is the state of the checkout as a whole.
type Header struct {
	Origin
	RepoID string `json:"repo_id"`
	// Version is the repository version that every entry's Head belongs to.
	Version int64 `json:"version"`
	// Tree is that version's tree id. It is empty until the first snapshot has arrived completely.
	Tree string `json:"tree"`

	// Epoch counts the repository's purges, as of the last snapshot.
	Epoch   int64   `json:"epoch,omitempty"`
	Vacated Vacated `json:"vacated,omitzero"`
	// Only lists the paths of a partial checkout.
	Only []string `json:"only,omitempty"`
	// FetchAll says to download every large file.
	FetchAll bool `json:"all,omitempty"`

	// These come from the server with each snapshot.
	MaxInlineBytes int64    `json:"max_inline_bytes"`
	KeepBoth       []string `json:"keep_both"`
	Extractor      int      `json:"extractor"`
	// ReadPaths is empty if the token may read the whole repository.
	ReadPaths []string `json:"read_paths,omitempty"`

	// Pack is the number in the pack file's name.
	Pack int `json:"pack"`

	// The remaining fields describe unfinished work, which the next command completes.

	// Creating means that a new file may be half written.
	Creating bool `json:"creating,omitempty"`
	// Plan lists changes to working files, some of which may have been made.
	Plan []Step `json:"plan,omitempty"`
	// PlanTime tells the files that the plan keeps from those of earlier plans.
	PlanTime int64 `json:"plan_time,omitempty"`
	// Respelling lists the files and folders whose names on disk may still be in another letter case.
	Respelling []string `json:"respelling,omitempty"`
	// Pending is a saved submit request that may have been sent, and whose outcome is not known.
	Pending Blob `json:"pending,omitzero"`
	// Landed is the version that the last submit made, and LandedTree its tree id.
	// Until Version reaches it, the heads are older than the bases.
	Landed     int64  `json:"landed,omitempty"`
	LandedTree string `json:"landed_tree,omitempty"`
	// LandedReads is a digest of the paths that the last submit relied on. It is kept until a command has reported that submit to its author.
	LandedReads string `json:"landed_reads,omitempty"`
	// Purged means that a purge has been fetched, and that the checkout has yet to drop its copies of earlier content.
	// Unpurged lists the paths whose copies had to stay. MustRepack means that the pack still holds dropped ones.
	Purged     bool     `json:"purged,omitempty"`
	Unpurged   []string `json:"unpurged,omitempty"`
	MustRepack bool     `json:"must_repack,omitempty"`
	// CopiesUnchecked means that the unsent work has yet to be searched for purged content. Suspects had some when that search began.
	CopiesUnchecked bool     `json:"copies_unchecked,omitempty"`
	Suspects        []string `json:"suspects,omitempty"`
	// DocumentsChanged means that the manifest on disk is out of date.
	DocumentsChanged bool `json:"documents_changed,omitempty"`
}

// Scope is the part of the repository that the checkout follows.
func (h *Header) Scope() pathset.Set { return pathset.Of(h.Only) }

// Readable is the part of the repository that the last snapshot was allowed to have.
func (h *Header) Readable() *pathrule.Scope { return pathrule.NewScope(h.ReadPaths) }

// HeadsCurrent reports whether the heads are known to include the checkout's own submits. Only then may they be merged into the files.
func (h *Header) HeadsCurrent() bool { return !h.Pending.Exists() && h.Version >= h.Landed }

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
	// By is the author of Head. It is kept only until Head has been merged into the working file.
	By *snapshot.Author
	SyncState
	// Disk is what was last found at the path, cached so that an unchanged file is not read again.
	Disk worktree.File
	// Refreshes are the changes that bothy has lately made to the working file, oldest first.
	Refreshes []Refresh
	// Replaced are the former working files that are kept, oldest first.
	Replaced []Replaced
	// Withheld means that the user's file or folder at this path was ignored, and that something other than
	// the user's own edit of a .gitignore ended that. It is not sent until a submit names it.
	Withheld bool
	// ChangedDuringWork is set if someone's change to this path arrived while the checkout had unsent work,
	// which may rest on the earlier content. It is their name, or the zero Author if that is not known.
	ChangedDuringWork *snapshot.Author

	// index numbers the entries of a Store from 0.
	index int
	// edited means that the entry goes into the next frame.
	edited bool
}

// SyncState is how a working file relates to the repository.
type SyncState struct {
	// Base is what the working file was made from. It differs from Head until the two are merged.
	Base Blob `json:"base,omitzero"`
	// HadContent means that Base is a pointer whose real content has been in the working file.
	HadContent bool `json:"seen,omitempty"`
	// WantsContent means that the real content of a pointer is still to be downloaded.
	WantsContent bool      `json:"wanted,omitempty"`
	Conflict     *Conflict `json:"conflict,omitempty"`
	// MayOverlap means that the working file may already hold lines that Head adds, which must not be kept twice.
	MayOverlap bool `json:"may_overlap,omitempty"`
	// IsCopy marks the user's side of a conflict, moved to this path for a submit that has not landed yet.
	IsCopy bool `json:"copy,omitempty"`
	// DisplacedTo is where one side has moved the file, before it put another at this path. The two sides must not be merged.
	DisplacedTo string `json:"displaced_to,omitempty"`
	// Permissions are those of a file that was set aside, for the one that is written in its place.
	Permissions worktree.Permissions `json:"permissions,omitempty"`
}

// TakeOver makes what is known of another path's working file this entry's, once the file is at this path.
func (e *Entry) TakeOver(source *Entry) {
	e.SyncState, source.SyncState = source.SyncState, SyncState{}
	e.Refreshes, source.Refreshes = source.Refreshes, nil
	e.Replaced, source.Replaced = append(e.Replaced, source.Replaced...), nil
	e.Withheld = e.Withheld || source.Withheld
	source.By, source.Disk = nil, worktree.File{}
}

// Behind reports whether Head has yet to be merged into the working file.
func (e *Entry) Behind() bool { return e.Base.Content != e.Head.Content }

// HasNewContent reports whether someone has written, added or removed the file since Base. A path that is only new to the checkout has no author.
func (e *Entry) HasNewContent() bool {
	return e.Behind() && !e.Head.SameBytes(e.Base.Content) && (e.Base.Exists() || e.By != nil)
}

// NeedsUpdate reports whether the entry is behind, with no conflict that must be resolved first.
func (e *Entry) NeedsUpdate() bool { return e.Behind() && e.Conflict == nil }

// Tracked reports whether the path has a base, a head or a conflict, or is a conflict copy. Ignore rules do not apply to such a path.
func (e *Entry) Tracked() bool {
	return e.Base.Exists() || e.Head.Exists() || e.Conflict != nil || e.IsCopy
}

// ByPath orders entries by path, for slices.SortFunc.
func ByPath(a, b *Entry) int { return strings.Compare(a.Path, b.Path) }

// Conflict is an unresolved conflict. While it lasts, the entry's Base is their side.
type Conflict struct {
	Reason string           `json:"reason"`
	By     *snapshot.Author `json:"by,omitempty"`
	// Mine and Theirs are the paths where each side can be read, or empty if that side is not on disk.
	Mine   string `json:"mine,omitempty"`
	Theirs string `json:"theirs,omitempty"`
	// Base is the path where the text that both sides started from can be read, if there is one.
	Base string `json:"base,omitempty"`
	// Places are the first of the places that could not be merged, and MorePlaces counts the rest.
	Places     []Place `json:"places,omitempty"`
	MorePlaces int     `json:"more_places,omitempty"`
	// Marked identifies the working file as it was written with conflict markers, if it was.
	Marked worktree.Content `json:"marked,omitzero"`
	// MovedTo is the path to which one side has moved the file, if that is part of the conflict.
	MovedTo string `json:"moved_to,omitempty"`
	// Inputs is set if the sides are texts that can be merged, apart from some places.
	Inputs *MergeInputs `json:"inputs,omitempty"`
	// Why is the server's reason that an Office file cannot be merged.
	Why string `json:"why,omitempty"`
	// Save is the Office file that the server's comparison showed to be a stale save.
	Save worktree.Sum `json:"save,omitzero"`
	// HasPurged means that the user's side seems to have purged content, so no copy of it is sent.
	HasPurged bool `json:"has_purged,omitempty"`
}

// Equal compares two conflicts by value. Either may be nil.
func (c *Conflict) Equal(other *Conflict) bool { return reflect.DeepEqual(c, other) }

// MergeInputs are what the user's side of a conflict is merged with.
type MergeInputs struct {
	Base   Blob `json:"base,omitzero"`
	Theirs Blob `json:"theirs"`
	// MayOverlap is the entry's flag of that name, as it was for the merge.
	MayOverlap bool `json:"may_overlap,omitempty"`
	// Choices has the side that was taken at each settled place of an Office file, by the place's ID.
	Choices map[string]string `json:"choices,omitempty"`
}

// Place is a sentence, cell, value or run of lines that is in conflict.
type Place struct {
	// ID is set in an Office file.
	ID string `json:"id,omitempty"`
	// Line is the place's line in their side, and Within names the headings, keys, row and column that lead to it.
	Line   int    `json:"line"`
	Within string `json:"within,omitempty"`
	Base   string `json:"base"`
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
	// By wrote Theirs. It is nil if history could not tell.
	By *snapshot.Author `json:"changed_by,omitempty"`
}

// Step is one change to a working file.
type Step struct {
	Path string `json:"path"`
	// From, if set, is the file to move to Path. Otherwise Path changes from Expect to Result, which differ.
	From   string           `json:"from,omitempty"`
	Expect worktree.Content `json:"expect,omitzero"`
	Result worktree.Content `json:"result,omitzero"`
	// After is the path's sync state once the step is made.
	After SyncState `json:"after"`
	// Absorbs, if set, is the path from which the user has moved the file. Result has the change of that path's head.
	Absorbs string `json:"absorbs,omitempty"`
	// Resolves, if set, is the path whose conflict ends with this step.
	Resolves string `json:"resolves,omitempty"`
	// Rescues, if set, is the new record of a kept file, whose latest change Result has.
	Rescues *Replaced `json:"rescues,omitempty"`
	// KeptBoth means that Result has two insertions at one place.
	KeptBoth bool `json:"kept_both,omitempty"`
	// Refresh is set if the step brings someone else's change to a file that may have been read.
	Refresh *Refresh `json:"refresh,omitempty"`
}
