// Package stale recognises a save that was made from an older text of a file, and that would
// silently take back what a refresh brought. A refresh is a change that bothy made to a working file.
//
// It does no I/O of its own.
package stale

import (
	"bytes"
	"slices"
	"unicode"

	"bothy.example/bothy/internal/linediff"
)

// Verdict is what a save did to a refresh.
type Verdict int

const (
	// Unclear means that the save has neither the old text nor the new, wherever the refresh changed something.
	Unclear Verdict = iota
	// Kept means that some of the refresh is in the save, whose writer has therefore seen it.
	Kept
	// Reverted means that the save is the old text and nothing else, which is how one rejects a change.
	Reverted
	// TakenBack means that the save has none of the refresh, and has other edits too.
	TakenBack
)

// contextLines is how many lines on each side of a change show which of its words are only the file's pattern.
const contextLines = 6

// Judge compares a saved text with the file before and after a refresh.
func Judge(before, after, saved []byte) Verdict {
	if bytes.Equal(before, after) {
		return Unclear
	}
	c := comparison{before: linediff.Split(before), after: linediff.Split(after), saved: linediff.Split(saved)}
	c.edits = linediff.Diff(c.before, c.saved)
	c.brought, c.written = gainedLines(c.before, c.after), gainedLines(c.before, c.saved)
	c.editWords = make([]*wordChange, len(c.edits))
	verdict := Unclear
	for _, hunk := range linediff.Diff(c.before, c.after) {
		switch c.judge(hunk) {
		case Kept:
			return Kept
		case TakenBack:
			verdict = TakenBack
		}
	}
	switch {
	case verdict != TakenBack:
		return verdict
	case slices.Equal(filledLines(c.before), filledLines(c.saved)):
		return Reverted
	case isRewrite(countWords(c.before), countWords(c.saved)):
		return Unclear
	case changedLines(c.edits) > changedLines(linediff.Diff(c.after, c.saved)):
		// The save is nearer to the new text, so the two diffs only lined repeated or moved lines up differently.
		return Kept
	}
	return TakenBack
}

type comparison struct {
	before, after, saved [][]byte
	// edits lead from before to saved, and editWords caches the words that each changes.
	edits     []linediff.Hunk
	editWords []*wordChange
	// brought and written are the lines that after and saved have beyond those of before.
	brought, written bag
}

// judge returns what the save did to one change of the refresh: Kept, TakenBack or Unclear.
func (c *comparison) judge(hunk linediff.Hunk) Verdict {
	added := c.after[hunk.BStart:hunk.BEnd]
	if lines := countLines(added).common(c.brought); len(lines) > 0 && len(lines.minus(c.written)) == 0 {
		return Kept
	}
	theirs := changeOf(c.before[hunk.AStart:hunk.AEnd], added)
	mine, touched := c.editsAt(hunk, theirs)
	switch {
	case !touched:
		return TakenBack
	case len(theirs.gained)+len(theirs.lost) == 0:
		return Unclear
	}
	context := countWords(slices.Concat(c.before[max(0, hunk.AStart-contextLines):hunk.AStart], c.before[hunk.AEnd:min(len(c.before), hunk.AEnd+contextLines)]))
	oldTextGone := 2*mine.lost.weight() > theirs.lost.weight()
	switch {
	case len(mine.gained) > 0 && !mine.gainedMore, resembles(theirs.gained.without(context), mine.gained):
		return Kept
	case oldTextGone && len(theirs.gained) == 0:
		return Kept
	case oldTextGone:
		return Unclear
	}
	return TakenBack
}

// overlap is the part of a change that the save makes too.
type overlap struct {
	wordChange
	// gainedMore means that the save also has other new words at that place.
	gainedMore bool
}

// editsAt returns how much of a change the save's edits at the same place make, and whether there are any.
func (c *comparison) editsAt(hunk linediff.Hunk, theirs wordChange) (mine overlap, touched bool) {
	mine.gained, mine.lost = bag{}, bag{}
	first, _ := slices.BinarySearchFunc(c.edits, hunk.AStart, func(edit linediff.Hunk, start int) int { return edit.AEnd - start })
	for i := first; i < len(c.edits) && c.edits[i].AStart <= hunk.AEnd; i++ {
		if edit := c.edits[i]; c.editWords[i] == nil {
			c.editWords[i] = new(changeOf(c.before[edit.AStart:edit.AEnd], c.saved[edit.BStart:edit.BEnd]))
		}
		words := c.editWords[i]
		gained := theirs.gained.common(words.gained)
		mine.gained.add(gained)
		mine.lost.add(theirs.lost.common(words.lost))
		mine.gainedMore = mine.gainedMore || len(gained) < len(words.gained)
		touched = true
	}
	return mine, touched
}

// resembles reports whether enough of the words that a refresh brought are there for the
// save's text to be an edit of them. Two writers' own lines often share a word or two.
func resembles(brought, saved bag) bool {
	kept := brought.common(saved)
	const phrase = 4
	return len(kept) > 0 && (4*kept.weight() >= 3*brought.weight() || kept.words() >= phrase && 5*kept.words() >= 3*brought.words())
}

// isRewrite reports whether a save has no word of the old text, and so was not made from it.
func isRewrite(old, saved bag) bool { return old.words() > 0 && old.common(saved).words() == 0 }

// filledLines returns the lines that are not blank, without the space at their ends.
func filledLines(lines [][]byte) (filled []string) {
	for _, line := range lines {
		if line = bytes.TrimRightFunc(line, unicode.IsSpace); len(line) > 0 {
			filled = append(filled, string(line))
		}
	}
	return filled
}

func changedLines(hunks []linediff.Hunk) (lines int) {
	for _, hunk := range hunks {
		lines += hunk.AEnd - hunk.AStart + hunk.BEnd - hunk.BStart
	}
	return lines
}
