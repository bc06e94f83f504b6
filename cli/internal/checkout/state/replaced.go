package state

import (
	"slices"

	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// Replaced is a former working file, which is kept because a program may have had it open, and may still write to it.
type Replaced struct {
	File string `json:"file"`
	// Seen is the content that is accounted for, and Stamp the file's stamp with that content. Seen is a pointer if the pack lacks its text.
	Seen  Blob           `json:"seen"`
	Stamp worktree.Stamp `json:"stamp,omitzero"`
	// Base is what the file was made from.
	Base Blob `json:"base,omitzero"`
	// Time is when it was replaced or last found changed, in Unix seconds.
	Time int64 `json:"time"`
}

// UpdateReplaced stores a newer record of one of the entry's kept files.
func (e *Entry) UpdateReplaced(kept Replaced) {
	for i := range e.Replaced {
		if e.Replaced[i].File == kept.File {
			e.Replaced[i] = kept
		}
	}
}

// ForgetReplaced drops the record of a kept file.
func (e *Entry) ForgetReplaced(file string) {
	e.Replaced = slices.DeleteFunc(e.Replaced, func(kept Replaced) bool { return kept.File == file })
}
