// Package feedback holds the types with which the parts of a checkout tell their caller what happened.
package feedback

import (
	"errors"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/snapshot"
)

// Op is what happened to a file.
type Op string

// The first four have the same names as in history. Merge is a change from the
// repository that was merged with a local edit.
const (
	Add    Op = "add"
	Modify Op = "modify"
	Delete Op = "delete"
	Move   Op = "move"
	Merge  Op = "merge"
)

// Change is one file's change, made locally or received.
type Change struct {
	Op   Op     `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// By is the author of a received change, if known.
	By *snapshot.Author `json:"changed_by,omitempty"`
	// KeptBoth means that a Merge kept two insertions at one place.
	KeptBoth bool `json:"kept_both,omitempty"`
}

// LeftOut is a file or folder that differs from the repository and is not sent.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Detail says what is wrong with a BadLink, or why a path was Refused.
	Detail string `json:"detail,omitempty"`
}

// The values of LeftOut.Reason.
const (
	Ignored    = "ignored"     // A .gitignore matches it.
	WasIgnored = "was_ignored" // One did, until someone else's change.
	BadLink    = "link"        // No repository can hold the link.
	Generated  = "generated"   // It is under _parsed/.
	Unreadable = "unreadable"  // It is outside the token's read paths.
	Refused    = "refused"     // The server refuses it.
	Open       = "open"        // A program has it open for writing.
	Empty      = "empty"       // It is empty, and a program may have it open.
	Database   = "database"    // It is part of a SQLite database that is in use.
)

// Error is a failure that the user can act on.
type Error struct {
	Cause string
	// Hint is the next step, as a sentence.
	Hint string
	// Code is the API's error code for the same problem, if there is one.
	Code string
}

func (e *Error) Error() string { return e.Cause }

// InUse is the error for a file that another program keeps writing to. name is as Hooks.Show gives it.
func InUse(name string) error {
	return &Error{Cause: name + " is being written by another program", Hint: "Run the command again once that has finished."}
}

// HistoryChanged is the error for a repository whose history no longer includes the checkout's version.
func HistoryChanged(cause string) error {
	return &Error{Cause: cause, Code: bothy.CodeHistoryChanged, Hint: "It was restored or made anew, and your files are untouched. To keep them all and carry on with it, run: bothy sync --reattach"}
}

// ExplainHistory turns the server's history_changed error into HistoryChanged, and returns any other as it is.
func ExplainHistory(err error) error {
	if bothy.HasCode(err, bothy.CodeHistoryChanged) {
		return HistoryChanged(err.Error())
	}
	return err
}

// IsHistoryChanged reports whether err came from HistoryChanged.
func IsHistoryChanged(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == bothy.CodeHistoryChanged
}

// Hooks are the caller's callbacks, as checkout.Config describes them. None is nil.
type Hooks struct {
	Progress func(label string) (bothy.Progress, func())
	Show     func(path string) string
	Token    func() string
	AtStage  func(Stage)
}

// Stage names a point between two changes to the disk or the server. Tests stop a command at each.
type Stage string

// The stages of a submit, in order. A sync starts at StageFetched.
const (
	StageUploaded   Stage = "uploaded"   // Large files are on the server.
	StageSaved      Stage = "saved"      // The request is in the state.
	StageSent       Stage = "sent"       // The server has accepted the request.
	StageLanded     Stage = "landed"     // The state records that.
	StageFetched    Stage = "fetched"    // New heads are in the state.
	StageArrived    Stage = "arrived"    // The folders of a new checkout are in the staging folder.
	StageRespelling Stage = "respelling" // The state has new spellings, which the files do not have yet.
	StageStaged     Stage = "staged"     // New content is in the staging folder.
	StagePlanned    Stage = "planned"    // The plan is in the state.
	StageChecked    Stage = "checked"    // One working file was found to be as the plan expects.
	StageSwapped    Stage = "swapped"    // That file has been replaced.
	StageRecorded   Stage = "recorded"   // The state records the plan's outcome.
	StageCreated    Stage = "created"    // New files are written, but not yet recorded.
)

// Taking their side of a conflict, or discarding an edit, has two more stages.
const (
	StageBaseCleared Stage = "base-cleared" // The files no longer have a base.
	StageSetAside    Stage = "set-aside"    // The files have been moved away.
)
