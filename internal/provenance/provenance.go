// Package provenance takes versions back out of one file. It follows every unit through the file's
// history, so it removes the units that those versions wrote, and never others that look like them.
//
// An undo first works out which versions are still in effect (effect.go). It then labels the file's
// trees (trace.go) and merges each change back out (unwind.go). A long log takes a shorter way (ranges.go).
package provenance

import (
	"errors"
	"slices"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/merge"
)

// The reasons for a conflict that a merge cannot have, as the API names them.
const (
	// EditDelete means that the file would be deleted, but has been edited since.
	EditDelete = "edit_delete"
	// Exists means that the file would come back, but that someone has made it anew.
	Exists = "exists"
	// OutOfReach means that text was removed and written again, so that it is not certain whose it is.
	OutOfReach = "out_of_reach"
	// TooLarge means that the history is too long to follow.
	TooLarge = "too_large"
)

const (
	// quickBytes is how much text a trace parses before it starts to leave out versions that it does not need.
	quickBytes = 16 << 20
	// maxTracedBytes bounds the text of the versions that a trace needs.
	maxTracedBytes = 192 << 20
)

// Step is a file as one version left it.
type Step struct {
	Version int64
	// ID is equal for equal content, and is empty if there is no file.
	ID   string
	Size int64
	// Read returns the text. It is nil for a file that can only be taken whole.
	Read func() ([]byte, error)
	// Appended means that the text is known to start with that of the step before.
	Appended bool

	// Targets are the earlier steps that this one took back, by index, in order.
	Targets []int
	// Latent means that some of what it took back was hidden at the time, and may come to light.
	Latent bool
}

// File is a history. Its first step is the file before the changes that matter, and its last is the head.
type File struct {
	Path  string
	Steps []Step
	// KeepsBoth means that others' lines can stay in the file when its creation is taken back.
	KeepsBoth bool
	// TakeOut is set for a file that is not text, but from which the caller can take one change.
	TakeOut TakeOut
}

// Outcome is a file without some of its steps.
type Outcome struct {
	// Taken lists the targets that were still in effect.
	Taken []int
	// Same is a step that has the resulting file. If it is NoStep, the file is in Content.
	Same int
	// Absent means that the result is no file.
	Absent  bool
	Content []byte
	// Made is the ID of the result if TakeOut made it, and Changes names what that reversed.
	Made    string
	Changes []string

	// Why is what TakeOut said about a Conflict without Places.
	Conflict, Why string
	Places        []Place
	// LeftInPlace lists the headings, headers and keys that stay for what others have put under them.
	LeftInPlace []string
	// Lost lists what the targets wrote and others have removed. It may be in another file now.
	Lost []Lost
	// KeepsEnd means that Content ends with the head's last line, under all that this line is under.
	// Whatever others append to the head can then be appended to Content instead.
	KeepsEnd bool
	// Latent is the Latent of the step that this undo makes.
	Latent bool
}

// NoStep is the index of no step.
const NoStep = -1

// Place is a conflict, and the version that wrote the head's side of it.
type Place struct {
	merge.Place
	Version int64
}

// Lost is some text, and the versions from First to Last of which one removed it.
type Lost struct {
	Key         Key
	First, Last int64
}

// Undo takes some steps out of a file. It gives them by index, in order.
func Undo(file File, targets []int) (Outcome, error) {
	effects := effectsOf(file.Steps, targets)
	final := effects.final()
	outcome, err := undo(file, effects)
	outcome.Taken = final.taken
	outcome.Latent = outcome.Latent || len(final.taken) < len(targets)
	return outcome, err
}

func undo(file File, effects effects) (Outcome, error) {
	if same := effects.final().same; same != NoStep {
		return Outcome{Same: same}, nil
	}
	needed := effects.needed()
	whole := trace{File: file, effects: effects, needed: needed, wanted: needed, whole: true}
	var size int64
	for i, step := range file.Steps {
		if needed[i] && step.ID != "" && (step.Read == nil || file.TakeOut != nil) {
			return whole.undo()
		} else if needed[i] {
			size += step.Size
		}
	}
	if size > quickBytes {
		if outcome, done, err := undoByRanges(file, effects, needed); done || err != nil {
			return outcome, err
		}
	}
	if size > maxTracedBytes {
		return refusal(TooLarge), nil
	}
	t := trace{File: file, effects: effects, needed: needed, wanted: withAffordable(file.Steps, needed), format: format.Of(file.Path)}
	if t.format == format.Lines {
		t.format = format.Indented
	}
	outcome, err := t.undo()
	if errors.Is(err, errUnparsed) && t.format != format.Indented {
		t.format = format.Indented
		outcome, err = t.undo()
		if err == nil && outcome.Conflict == "" && outcome.Content != nil {
			outcome, err = checkByOwnFormat(file, outcome)
		}
	}
	if !errors.Is(err, errUnparsed) {
		return outcome, err
	}
	// A log of short lines can be small, and still have too many for a tree.
	if size <= quickBytes && format.Of(file.Path) == format.Records {
		if outcome, done, err := undoByRanges(file, effects, needed); done || err != nil {
			return outcome, err
		}
	}
	return whole.undo()
}

func refusal(reason string) Outcome { return Outcome{Same: NoStep, Conflict: reason} }

// withAffordable adds as many of the other steps as quickBytes allows, evenly spread. Small changes are the surest to follow.
func withAffordable(steps []Step, needed []bool) []bool {
	var size int64
	for i, step := range steps {
		if !needed[i] && step.Read != nil {
			size += step.Size
		}
	}
	wanted, stride := slices.Clone(needed), int(size/quickBytes)+1
	for i, step := range steps {
		wanted[i] = wanted[i] || i%stride == 0 && (step.Read != nil || step.ID == "")
	}
	return wanted
}

// checkByOwnFormat refuses a result by lines that would break a data file which is sound now.
func checkByOwnFormat(file File, outcome Outcome) (Outcome, error) {
	head := file.Steps[len(file.Steps)-1]
	own := format.Of(file.Path)
	if !own.IsData() || head.Read == nil {
		return outcome, nil
	}
	text, err := head.Read()
	if err != nil {
		return outcome, err
	}
	isSound := func(text []byte) bool {
		root, err := own.Parse(string(text), nil)
		return err == nil && content.RepeatedKeys(root) == 0
	}
	if isSound(text) && !isSound(outcome.Content) {
		return refusal(merge.InvalidResult), nil
	}
	return outcome, nil
}
