package checkout

import (
	"bothy.example/bothy/cli/internal/checkout/apply"
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/send"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/internal/snapshot"
)

// The names in this file come from the checkout's parts, so that a command needs to import only this package.
type (
	// Error is a failure that the user can act on.
	Error = feedback.Error
	// Change is one file's change, made locally or received.
	Change = feedback.Change
	// LeftOut is a file or folder that is not sent.
	LeftOut = feedback.LeftOut
	// FileDiff is the difference between a working file and its base.
	FileDiff = scan.FileDiff
	// Landing is a submit that the server accepted.
	Landing = send.Landing
	// Place is a sentence, cell, value or run of lines that is in conflict.
	Place = state.Place
	// Choice is the side with which to resolve a conflict.
	Choice = apply.Choice
)

// The values of Change.Op.
const (
	Add    = feedback.Add
	Modify = feedback.Modify
	Delete = feedback.Delete
	Move   = feedback.Move
	Merge  = feedback.Merge
)

// The values of LeftOut.Reason.
const (
	Ignored    = feedback.Ignored
	WasIgnored = feedback.WasIgnored
	BadLink    = feedback.BadLink
	Generated  = feedback.Generated
	Unreadable = feedback.Unreadable
	Refused    = feedback.Refused
	Open       = feedback.Open
	Empty      = feedback.Empty
	Database   = feedback.Database
)

// The values of Choice.
const (
	AsEdited    = apply.AsEdited
	Mine        = apply.Mine
	Theirs      = apply.Theirs
	WholeMine   = apply.WholeMine
	WholeTheirs = apply.WholeTheirs
)

// The values of Conflict.Reason that commands tell apart.
const (
	BothEdited      = decide.BothEdited
	InvalidJSON     = decide.InvalidJSON
	InvalidResult   = decide.InvalidResult
	Ambiguous       = decide.Ambiguous
	Encoding        = decide.Encoding
	Binary          = decide.Binary
	BothAdded       = decide.BothAdded
	FileFolder      = decide.FileFolder
	Exists          = decide.Exists
	Unfetched       = decide.Unfetched
	EditedMeanwhile = decide.EditedMeanwhile
	StaleSave       = decide.StaleSave
	Purged          = decide.Purged
	Displaced       = decide.Displaced
)

// Credit names the author of a change in a few words.
func Credit(by *snapshot.Author) string { return decide.Credit(by) }
