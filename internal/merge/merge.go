// Package merge is the one three-way merge, shared by the server and the CLI. Prose, tables and
// data merge by their units, in package tree, and other text merges by lines. No byte that stays is altered.
package merge

import (
	"bytes"
	"strings"

	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/textcode"
)

// The reasons for a conflict, as the API names them.
const (
	BothEdited    = "both_edited"
	BothAdded     = "both_added"
	InvalidJSON   = "invalid_json"
	InvalidResult = "invalid_result"
	Ambiguous     = "ambiguous"
	Encoding      = "encoding"
	Binary        = "binary"
)

// Options say what is known beyond the three texts.
type Options struct {
	// KeepBoth names the files in which two insertions at one place both stay, theirs first.
	// Tables and data files need no pattern, because their rows and elements are whole.
	KeepBoth []string
	// Added means that both sides created the file, so the base is empty.
	Added bool
	// MayOverlap means that theirs may already hold the very records that mine adds to a log.
	MayOverlap bool
	// TheirsLabel names their side in conflict markers.
	TheirsLabel string
	// Choices settle the conflicts, once every place has one.
	Choices Choices
}

// keepsBoth lets a pattern for .jsonl cover .ndjson, which is another name for that format.
func (o Options) keepsBoth(path string) bool {
	name, isNDJSON := strings.CutSuffix(path, ".ndjson")
	return pathrule.MatchesAny(o.KeepBoth, path) || isNDJSON && pathrule.MatchesAny(o.KeepBoth, name+".jsonl")
}

// Result is a merged file. Its texts may share memory with the inputs.
type Result struct {
	// Content holds both sides between markers if there is a conflict, and is nil for a Binary one.
	Content []byte
	// Conflict is empty if the merge is clean.
	Conflict string
	// Mine and Theirs are set for a conflict. Each is the merged file with one side taken at every place.
	Mine, Theirs []byte
	Places       []Place
	// KeptBoth means that both sides inserted at one place, and that both insertions stay.
	KeptBoth bool
	// separate means that either side can be taken at each of the Places, and that this changes nothing else.
	separate bool
	// spans says where each of the Places is, if they are runs of lines.
	spans []span
}

// KeepsRepeats reports whether a file is a log, in which two writers who add the same line add two records.
func KeepsRepeats(path string) bool { return format.Of(path) == format.Records }

// Text merges the changes from base to theirs, the head's side, with those from base to mine.
// If only one side changed, the merge is clean whatever the content.
func Text(path string, base, theirs, mine []byte, opts Options) Result {
	all := sides{base, theirs, mine}
	switch {
	case bytes.Equal(base, mine):
		return Result{Content: theirs}
	case bytes.Equal(base, theirs):
		return Result{Content: mine}
	case bytes.Equal(theirs, mine) && (!KeepsRepeats(path) || opts.MayOverlap || opaque(mine)):
		return Result{Content: theirs}
	case textcode.IsUTF16(theirs):
		return mergeUTF16(path, all, opts)
	case opaque(base) || opaque(theirs) || opaque(mine), all.spanTooManyLines():
		return Result{Conflict: Binary}
	}
	marks := newMarkers(opts, all.lineEnd())
	result, parsed := mergeUnits(path, all, opts, marks)
	if !parsed {
		result = mergeByLines(path, all, opts, marks)
	}
	if result.Conflict == "" && mixesEncodings(all, result.Content) {
		result = marks.wholeFiles(all, Encoding)
	}
	if settled, ok := opts.Choices.settleLines(result); ok && !isBroken(path, all, settled) {
		return Result{Content: settled, KeptBoth: result.KeptBoth}
	}
	if result.Conflict != "" && opts.Added {
		result.Conflict = BothAdded
	}
	return result
}

func opaque(content []byte) bool { return lfs.IsBinary(content) || lfs.Resembles(content) }
