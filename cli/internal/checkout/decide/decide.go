// Package decide says what should happen to a path, given its base, its head and what is on disk.
//
// Every function is pure: it takes values, does no I/O, and changes nothing.
// Package apply gathers the inputs and carries out the decisions.
package decide

import (
	"bytes"
	"fmt"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/snapshot"
)

// Action is what to do with a working file so that the head can become its base.
type Action int

const (
	// Keep leaves the path as it is.
	Keep Action = iota + 1
	// KeepBytes leaves the file's bytes as they are, and gives it Decision.Mode.
	KeepBytes
	// Delete removes a file that has no local edit.
	Delete
	// WriteHead writes the head at a path that has no local edit.
	WriteHead
	// CompareTexts means that identities are not enough: read the texts, and call Merge.
	CompareTexts
	// WriteMerged writes Decision.Content, which holds the changes of both sides.
	WriteMerged
	// WriteMarkers writes Decision.Content, which has conflict markers, and records a conflict.
	WriteMarkers
	// Conflict records a conflict and leaves the path as it is.
	Conflict
)

// The reasons for a conflict. Those without a comment have the same names in the API.
const (
	BothEdited    = merge.BothEdited
	InvalidJSON   = merge.InvalidJSON
	InvalidResult = merge.InvalidResult
	Ambiguous     = merge.Ambiguous
	Encoding      = merge.Encoding
	Binary        = merge.Binary
	BothAdded     = merge.BothAdded
	EditDelete    = "edit_delete"
	FileFolder    = "file_folder"
	// Exists is a local file that was there before the checkout knew of the repository's file.
	Exists = "exists"
	// Unfetched is a pointer that was overwritten although its content had never been downloaded.
	Unfetched = "unfetched"
	// EditedMeanwhile is a file that was written to as it was replaced, or afterwards by a program that still had it open.
	EditedMeanwhile = "edited_meanwhile"
	// StaleSave is a file that was saved from an older text, without a change that had been brought to it since.
	StaleSave = "stale_save"
	// Purged is an unsent file that seems to have content which an owner has purged.
	Purged = "purged"
	// Displaced is a file that one side edited, while the other moved it and put another file at its path.
	Displaced = "displaced"
)

// Decision is an Action and its arguments.
type Decision struct {
	Action Action
	// Mode is the mode that the file should have, for KeepBytes and the actions that write.
	Mode worktree.Mode
	// Content is the merged text. Only Merge sets it.
	Content []byte
	// KeptBoth means that both sides inserted at one place, and that Content has both insertions.
	KeptBoth bool
	// Reason is set if the decision is a conflict.
	Reason string
	// Mine is the path that holds the user's side of a Conflict, or empty if the user deleted the file.
	Mine string
}

// IsConflict reports whether the user will have to resolve the outcome.
func (d Decision) IsConflict() bool { return d.Reason != "" }

// Update decides from the identities of an entry's Base, Head and Disk. blocker is the folder
// that is at the entry's path, or the file that is where one of its folders should be, or empty.
func Update(e state.Entry, blocker string) Decision {
	base, head, disk := e.Base.Content, e.Head.Content, e.Disk.Content
	switch {
	case !head.Exists() && !disk.Exists(), head.Same(base) && !disk.Same(base):
		return Decision{Action: Keep}
	case !head.Exists() && disk.Same(base):
		return Decision{Action: Delete}
	case head.Exists() && blocker != "":
		return Decision{Action: Conflict, Reason: FileFolder, Mine: blocker}
	case !disk.Exists() && !base.Exists():
		return Decision{Action: WriteHead, Mode: head.Mode}
	case !disk.Exists():
		return Decision{Action: Conflict, Reason: EditDelete}
	case !head.Exists():
		return Decision{Action: Conflict, Reason: EditDelete, Mine: e.Path}
	}
	// Both sides have a file.
	switch {
	case disk.SameBytes(head) && disk.Pointer && !head.Pointer:
		return Decision{Action: WriteHead, Mode: MergedMode(e)}
	case disk.SameBytes(head) && !AddsEqualRecords(e), head.SameBytes(base):
		return Decision{Action: KeepBytes, Mode: MergedMode(e)}
	case disk.SameBytes(base):
		return Decision{Action: WriteHead, Mode: MergedMode(e)}
	case !Mergeable(e):
		return Decision{Action: Conflict, Reason: Binary, Mine: e.Path}
	}
	return Decision{Action: CompareTexts}
}

// AddsEqualRecords reports whether a working file that equals its head may still hold unsent work:
// two writers who add the same line to a log add two records.
func AddsEqualRecords(e state.Entry) bool {
	predatesCheckout := !e.Base.Exists() && e.By == nil
	return merge.KeepsRepeats(e.Path) && e.Disk.Size > e.Base.Size && !e.MayOverlap && !predatesCheckout && Mergeable(e)
}

// Mergeable reports whether an entry's three versions are worth reading: none is a pointer, a link or too large.
func Mergeable(e state.Entry) bool {
	for _, side := range [...]worktree.Content{e.Base.Content, e.Head.Content, e.Disk.Content} {
		if side.Pointer || side.Mode == worktree.Symlink || side.Size > snapshot.MaxFileSize {
			return false
		}
	}
	return true
}

// Texts are the bytes of an entry's three versions.
type Texts struct{ Base, Head, Disk []byte }

// Merge decides for a file that both sides changed. texts is nil if they could not be read as
// text, which is a conflict. keepBoth is the repository contract's list of that name.
func Merge(e state.Entry, texts *Texts, keepBoth []string) Decision {
	added := !e.Base.Exists()
	switch {
	case e.DisplacedTo != "":
		return Decision{Action: Conflict, Reason: Displaced, Mine: e.Path}
	case texts == nil, added && !bytes.Equal(texts.Disk, texts.Head) && (lfs.IsBinary(texts.Disk) || lfs.IsBinary(texts.Head)):
		return Decision{Action: Conflict, Reason: Binary, Mine: e.Path}
	case added && e.By == nil:
		// The file was here before the checkout was, so the user would not expect markers in it.
		return Decision{Action: Conflict, Reason: Exists, Mine: e.Path}
	}
	result := merge.Text(e.Path, texts.Base, texts.Head, texts.Disk, Options(Inputs(e), keepBoth))
	switch {
	case result.Conflict == "" && bytes.Equal(result.Content, texts.Disk):
		return Decision{Action: KeepBytes, Mode: MergedMode(e), Content: result.Content}
	case result.Conflict == "":
		return Decision{Action: WriteMerged, Mode: MergedMode(e), Content: result.Content, KeptBoth: result.KeptBoth}
	case result.Content == nil:
		return Decision{Action: Conflict, Reason: result.Conflict, Mine: e.Path}
	}
	return Decision{Action: WriteMarkers, Mode: MergedMode(e), Content: result.Content, Reason: result.Conflict}
}

// Inputs returns what an entry's working file is merged with.
func Inputs(e state.Entry) state.MergeInputs {
	return state.MergeInputs{Base: e.Base, Theirs: e.Head, MayOverlap: e.MayOverlap}
}

// Options returns the options of a merge with inputs.
func Options(inputs state.MergeInputs, keepBoth []string) merge.Options {
	if inputs.MayOverlap {
		keepBoth = nil
	}
	return merge.Options{KeepBoth: keepBoth, Added: !inputs.Base.Exists(), MayOverlap: inputs.MayOverlap}
}

// MergedMode takes the executable bit from whichever side changed it.
func MergedMode(e state.Entry) worktree.Mode {
	if e.Base.Exists() && e.Disk.Mode != e.Base.Mode && e.Head.Mode != worktree.Symlink {
		return e.Disk.Mode
	}
	return e.Head.Mode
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
