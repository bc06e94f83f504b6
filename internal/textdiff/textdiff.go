// Package textdiff compares two versions of a text file for people, on the server and in the CLI.
// It gives the patch, its changed words, and notes on every change that the patch does not make visible.
package textdiff

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/internal/worddiff"
)

// Diff is the difference between two versions of a file.
type Diff struct {
	// Patch is unified hunks in UTF-8.
	Patch          string
	Added, Removed int
	Words          []models.WordRange
	// Cut says that the patch lacks its last lines.
	Cut   bool
	Notes []string
}

// Compare returns what changed between two files' bytes, with a patch of at most limit bytes.
func Compare(before, after []byte, limit int) Diff {
	var diff Diff
	var patch []byte
	from, to := textcode.Of(before), textcode.Of(after)
	if from == textcode.Unknown && to == textcode.Unknown {
		// The guess gives some different bytes the same letter, and their lines must still differ.
		patch, diff.Added, diff.Removed = linediff.Unified(before, after)
		patch = from.Decode(patch)
	} else {
		patch, diff.Added, diff.Removed = linediff.Unified(textOf(before, from, to), textOf(after, to, from))
	}
	if len(patch) > limit {
		patch, diff.Cut = patch[:bytes.LastIndexByte(patch[:limit], '\n')+1], true
	}
	diff.Patch = string(patch)

	if !from.Certain() || !to.Certain() {
		diff.Notes = append(diff.Notes, guessNote(from, to, len(after) > 0))
	}
	if len(before) > 0 && len(after) > 0 {
		diff.Notes = append(diff.Notes, encodingNotes(before, after, from, to)...)
	}
	diff.Notes = append(diff.Notes, lookalikeNotes(patch)...)
	if len(patch) == 0 && !diff.Cut && len(diff.Notes) == 0 && !bytes.Equal(before, after) {
		diff.Notes = append(diff.Notes, "the file changed, but its text did not")
	}
	words, whole := worddiff.Find(patch)
	diff.Words = words
	if !whole {
		diff.Notes = append(diff.Notes, "too much changed to mark every changed word")
	}
	return diff
}

// Note joins notes into the one that a FileDiff has. It leaves out empty ones.
func Note(notes ...string) string {
	var given []string
	for _, note := range notes {
		if note != "" {
			given = append(given, note)
		}
	}
	return strings.Join(given, "; ")
}

// textOf leaves a byte order mark in a patch between UTF-8 files, so that Git can apply the patch.
func textOf(content []byte, own, other textcode.Encoding) []byte {
	if own == textcode.UTF8 && other == textcode.UTF8 {
		return content
	}
	return own.Decode(content)
}

func guessNote(from, to textcode.Encoding, exists bool) string {
	if to.Certain() && !from.Certain() && exists {
		return "the old version's letters outside ASCII are a guess (Windows-1252)"
	}
	return textcode.Guess
}

func encodingNotes(before, after []byte, from, to textcode.Encoding) []string {
	mark := []byte(textcode.ByteOrderMark)
	had, has := bytes.HasPrefix(before, mark), bytes.HasPrefix(after, mark)
	// ASCII is as much the unknown encoding as it is UTF-8.
	compatible := !from.Certain() && textcode.IsASCII(after) || !to.Certain() && textcode.IsASCII(before)
	switch {
	case from != to && !compatible:
		return []string{fmt.Sprintf("the encoding changed from %s to %s", from, to)}
	case has && !had:
		return []string{"a byte order mark was added"}
	case had && !has:
		return []string{"the byte order mark was removed"}
	}
	return nil
}

// spelling is how a line is written.
type spelling struct{ text, end string }

// lookalikeNotes says why a patch removes and adds lines that look the same.
func lookalikeNotes(patch []byte) (notes []string) {
	removed := map[string]spelling{}
	var ends, form string
	for line := range bytes.Lines(patch) {
		if line[0] != '-' && (line[0] != '+' || len(removed) == 0) {
			continue
		}
		for _, now := range spellings(line[1:]) {
			looks := norm.NFC.String(now.text)
			if line[0] == '-' {
				removed[looks] = now
				continue
			}
			was, found := removed[looks]
			if found && was.end != now.end && ends == "" {
				ends = fmt.Sprintf("line ends changed from %s to %s", was.end, now.end)
			}
			if found && was.text != now.text {
				form = "the Unicode normal form of some letters changed"
			}
		}
	}
	if note := Note(ends, form); note != "" {
		return []string{note}
	}
	return nil
}

// spellings returns the lines within one of a patch. To a patch, all of a file with CR line ends is one line.
func spellings(line []byte) (found []spelling) {
	text := strings.TrimPrefix(strings.TrimSuffix(string(line), "\n"), textcode.ByteOrderMark)
	body, hasCR := strings.CutSuffix(text, "\r")
	switch {
	case strings.Contains(body, "\r"):
		for part := range strings.SplitSeq(body, "\r") {
			found = append(found, spelling{part, "CR"})
		}
		return found
	case hasCR:
		return []spelling{{body, "CRLF"}}
	}
	return []spelling{{body, "LF"}}
}
