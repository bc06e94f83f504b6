package merge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/textcode"
)

// edit is one side's replacement of the base's lines from start to end.
type edit struct {
	start, end int
	lines      [][]byte
	mine       bool
}

func (e edit) inserts() bool { return e.start == e.end }

func equalLines(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }

// mergeByLines follows git merge-file, though among repeated lines the two may pick different diffs of the same size.
func mergeByLines(path string, all sides, opts Options, marks markers) Result {
	keepBoth := opts.keepsBoth(path)
	if opts.Added && !KeepsRepeats(path) {
		return marks.wholeFiles(all, BothAdded)
	}
	head, lines, tail := all.trim()
	// A missing final newline would make every append an edit of the last line.
	unterminated := false
	if keepBoth {
		lines, unterminated = lines.terminated(marks.lineEnd)
	}
	result := mergeLines(lines, keepBoth, marks, 1+bytes.Count(head, []byte("\n")))
	result.Content = slices.Concat(head, result.Content, tail)
	if result.Conflict != "" {
		result.Theirs, result.Mine = slices.Concat(head, result.Theirs, tail), slices.Concat(head, result.Mine, tail)
		for i := range result.spans {
			result.spans[i].start += len(head)
			result.spans[i].end += len(head)
		}
		return result
	}
	if unterminated {
		result.Content = trimLineEnd(result.Content)
	}
	if breaksJSON(all, result.Content) {
		return marks.wholeFiles(all, InvalidJSON)
	}
	if hasKeys(path, all.base) && repeatsKey(result.Content, all.theirs, all.mine) {
		return marks.wholeFiles(all, InvalidResult)
	}
	return Result{Content: result.Content, KeptBoth: result.KeptBoth}
}

func breaksJSON(all sides, merged []byte) bool {
	return validJSON(all.base) && !validJSON(merged) && validJSON(all.theirs) && validJSON(all.mine)
}

func validJSON(content []byte) bool {
	return json.Valid(bytes.TrimPrefix(content, []byte(textcode.ByteOrderMark)))
}

// mergeLines takes each group of edits that touch, and either applies it or marks it as a conflict.
func mergeLines(s sides, keepBoth bool, marks markers, firstLine int) (result Result) {
	base := linediff.Split(s.base)
	edits := slices.Concat(editsOf(base, s.theirs, false), editsOf(base, s.mine, true))
	// At one place, an insertion goes before a replacement, and theirs before mine.
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	if keepBoth {
		putTheirsFirst(base, edits)
	}
	at, line := 0, firstLine
	for len(edits) > 0 {
		start, end, count := edits[0].start, edits[0].end, 1
		for ; count < len(edits) && edits[count].start <= end; count++ {
			end = max(end, edits[count].end)
		}
		group := edits[:count]
		result.addLines(base[at:start])
		line += start - at
		theirs, mine := apply(base, start, end, only(group, false)), apply(base, start, end, only(group, true))
		switch {
		case count == 1:
			result.addLines(group[0].lines)
		case equalLines(theirs, mine):
			result.addLines(theirs)
		case keepBoth && count == 2 && group[0].inserts() && group[1].inserts():
			result.addLines(apply(base, start, end, group))
			result.KeptBoth = true
		default:
			result.Conflict, result.Content = BothEdited, marks.appendConflict(result.Content, theirs, mine)
			result.separate, result.spans = true, append(result.spans, span{len(result.Theirs), len(result.Theirs) + sizeOf(theirs), mine})
			result.Theirs, result.Mine = appendLines(result.Theirs, theirs), appendLines(result.Mine, mine)
			result.Places = append(result.Places, placeOfLines(line, base[start:end], theirs, mine))
		}
		at, line, edits = end, line+len(theirs), edits[count:]
	}
	result.addLines(base[at:])
	return result
}

func (r *Result) addLines(lines [][]byte) {
	r.Content, r.Theirs, r.Mine = appendLines(r.Content, lines), appendLines(r.Theirs, lines), appendLines(r.Mine, lines)
}

func placeOfLines(line int, base, theirs, mine [][]byte) Place {
	text := func(lines [][]byte) string { return string(trimLineEnd(appendLines(nil, lines))) }
	return Place{Line: line, Base: text(base), Theirs: text(theirs), Mine: text(mine)}
}

func editsOf(base [][]byte, content []byte, mine bool) []edit {
	lines := linediff.Split(content)
	var edits []edit
	for _, hunk := range linediff.Diff(base, lines) {
		edits = append(edits, edit{hunk.AStart, hunk.AEnd, lines[hunk.BStart:hunk.BEnd], mine})
	}
	return edits
}

func only(group []edit, mine bool) []edit {
	return slices.DeleteFunc(slices.Clone(group), func(e edit) bool { return e.mine != mine })
}

// putTheirsFirst finds insertions that were made at one place but that the diff set apart, because
// theirs opens with the same lines as the text after it, and moves theirs back to that place.
func putTheirsFirst(base [][]byte, edits []edit) {
	for i := 1; i < len(edits); i++ {
		mine, theirs := edits[i-1], edits[i]
		if !mine.mine || theirs.mine || !mine.inserts() || !theirs.inserts() || i > 1 && edits[i-2].end >= mine.start {
			continue
		}
		between := base[mine.start:theirs.start]
		text := slices.Concat(between, theirs.lines)
		if equalLines(text[len(theirs.lines):], between) {
			edits[i-1], edits[i] = edit{mine.start, mine.start, text[:len(theirs.lines)], false}, mine
		}
	}
}

// apply returns base[start:end] after the edits.
func apply(base [][]byte, start, end int, edits []edit) [][]byte {
	var lines [][]byte
	for _, e := range edits {
		lines = append(append(lines, base[start:max(start, e.start)]...), e.lines...)
		start = max(start, e.end)
	}
	return append(lines, base[start:end]...)
}

func sizeOf(lines [][]byte) (size int) {
	for _, line := range lines {
		size += len(line)
	}
	return size
}

func appendLines(out []byte, lines [][]byte) []byte {
	for _, line := range lines {
		out = append(out, line...)
	}
	return out
}
