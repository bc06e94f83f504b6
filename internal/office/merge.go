package office

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// The reasons for a conflict, as the API names them.
const (
	BothEdited = "both_edited"
	Ambiguous  = "ambiguous"
	// Binary is a change that cannot be carried from one file into the other. No choice settles it.
	Binary = "binary"
)

// MaxPlaces is how many of a file's conflicts are described.
const MaxPlaces = 200

// Side is one of the two files of a merge. Theirs is the head's.
type Side string

// The sides.
const (
	Mine   Side = "mine"
	Theirs Side = "theirs"
)

// Place is a cell, a sentence or some other part that is in conflict.
type Place struct {
	// Line is the number of its row or paragraph in theirs, or 0.
	Line int
	// Within says where it is, such as "Model!B4". No other place of the merge has the same Within and texts.
	Within             string
	Base, Mine, Theirs string
	// Unshown is a hash of what is in conflict beyond those texts.
	Unshown uint64
}

// ID names a place. It depends on the texts, so that a choice never applies to a value which the chooser has not seen.
func (p Place) ID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%d", p.Within, p.Base, p.Mine, p.Theirs, p.Unshown))
	return hex.EncodeToString(sum[:6])
}

// Explain says why there is no merge, as the end of a sentence that starts with the file's name.
func (r Result) Explain() string {
	if len(r.Places) == 0 {
		return "was changed on both sides, and cannot be merged: " + r.Why
	}
	text := fmt.Sprintf("was changed on both sides, at %.200q", r.Places[0].Within)
	if count := len(r.Places) + r.MorePlaces; count > 1 {
		text += fmt.Sprintf(", the first of %d places", count)
	}
	return text
}

// Choices settle the conflicts of a merge.
type Choices struct {
	ByID map[string]Side
	// Others is the side to take at every place that ByID lacks. If it is empty, those places stay in conflict.
	Others Side
	// IsUndo means that mine is the file before the base, so that what mine lacks was never meant to leave a gap.
	IsUndo bool
}

// For returns the side to take at a place, or "".
func (c Choices) For(place Place) Side {
	if side := c.ByID[place.ID()]; side != "" {
		return side
	}
	return c.Others
}

// Result is a merged or edited file, or the reason that there is none.
type Result struct {
	Content []byte `json:"-"`
	// Conflict is empty if there is Content.
	Conflict string
	// Why explains a conflict that has no Places, as a clause that names the part, such as "both sides changed the macros".
	Why string
	// Places are the conflicts that no choice has settled.
	Places []Place
	// MorePlaces counts those past MaxPlaces, which the child process leaves out.
	MorePlaces int
	// KeptBoth means that both sides added rows or paragraphs at one place, and that all of them stay, theirs first.
	KeptBoth bool
	// Carried names each of mine's changes that theirs lacked and the result has. A name depends only on the base and on mine.
	// An undo compares these lists for several versions, to notice that someone has written the same thing again.
	Carried []string
	// Idle lists the edits of cells that had that content already.
	Idle []CellEdit
}
