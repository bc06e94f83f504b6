// Package merge is the one three-way merge, shared by the server and the CLI.
// It works on lines as bytes, and alters none that it keeps.
package merge

import (
	"bytes"
	"encoding/json"
	"slices"

	"bothy.example/bothy/internal/lfs"
)

// The reasons for a conflict, as the API names them.
const (
	BothEdited  = "both_edited"
	InvalidJSON = "invalid_json"
	Binary      = "binary"
)

const byteOrderMark = "\ufeff"

// Options widen what merges cleanly. With none, the rules are those of git merge-file,
// though among repeated lines the two may pick different diffs of the same size.
type Options struct {
	// KeepBoth names the files in which two insertions at one place both stay, theirs first.
	KeepBoth []string
	// Adjacent is for undo: changes that touch without overlapping both apply, and
	// lines that theirs inserted in a region that mine deletes or replaces stay.
	Adjacent bool
	// The labels name the sides in conflict markers.
	MineLabel, TheirsLabel string
}

// Result is a merged file.
type Result struct {
	// Content holds both sides between markers if there is a conflict, and is nil for a
	// Binary one. It may share memory with an input.
	Content []byte
	// Conflict is empty if the merge is clean.
	Conflict string
}

// Text merges the changes from base to theirs, the head's side, with those from base to mine.
// If only one side changed, or both alike, the merge is clean whatever the content.
func Text(path string, base, theirs, mine []byte, opts Options) Result {
	switch {
	case bytes.Equal(base, mine), bytes.Equal(theirs, mine):
		return Result{Content: theirs}
	case bytes.Equal(base, theirs):
		return Result{Content: mine}
	case opaque(base) || opaque(theirs) || opaque(mine):
		return Result{Conflict: Binary}
	}
	rules := rules{keepBoth: KeepsBoth(opts.KeepBoth, path), adjacent: opts.Adjacent}
	all := sides{base, theirs, mine}
	head, window, tail := all.trim()
	marks := newMarkers(opts, all.lineEnd())

	// A missing final newline would make every append an edit of the last line.
	lines, unterminated := window, false
	if rules.keepBoth || rules.adjacent {
		lines, unterminated = window.terminated(marks.lineEnd)
	}
	merged, clean := mergeLines(lines, rules, marks)
	if !clean {
		return Result{slices.Concat(head, merged, tail), BothEdited}
	}
	content := bytes.Join([][]byte{head, merged, tail}, nil)
	if unterminated {
		content = trimLineEnd(content)
	}
	if validJSON(base) && !validJSON(content) && validJSON(theirs) && validJSON(mine) {
		return Result{slices.Concat(head, marks.everyDifference(window.theirs, window.mine), tail), InvalidJSON}
	}
	return Result{Content: content}
}

func opaque(content []byte) bool { return lfs.IsBinary(content) || lfs.Resembles(content) }

func validJSON(content []byte) bool {
	return json.Valid(bytes.TrimPrefix(content, []byte(byteOrderMark)))
}
