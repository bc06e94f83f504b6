package merge

import (
	"bytes"
	"slices"

	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/content/format/prose"
)

// windowMargin is how much unchanged text stays around the changes, so that the matcher sees the entries beside them.
const windowMargin = 2 << 10

// window cuts off what all three start and end with, if the rest parses as it does in the whole.
func (s sides) window(f format.Format) (head []byte, window sides, tail []byte) {
	if f.IsData() || len(s.base) < 4*windowMargin {
		return nil, s, nil
	}
	same := CommonPrefix(s.base[:CommonPrefix(s.base, s.theirs)], s.mine)
	start := bytes.LastIndexByte(s.base[:max(same-windowMargin, 0)], '\n') + 1
	if f.IsProse() {
		start = prose.LastCut(s.base[:start])
	}
	window = sides{s.base[start:], s.theirs[start:], s.mine[start:]}
	if f.IsProse() && (window.addsDefinitions() || endsInComment(s.base[:start])) {
		return nil, s, nil
	}
	// Among repeated entries, an end that all three share may be one that each added.
	ending := min(CommonSuffix(window.base, window.theirs), CommonSuffix(window.base, window.mine), len(s.base)-same)
	if ending > windowMargin {
		_, tail, _ = bytes.Cut(s.base[len(s.base)-ending+windowMargin:], []byte("\n"))
	}
	for f.IsProse() && len(tail) > 0 {
		line, rest, _ := bytes.Cut(tail, []byte("\n"))
		if prose.StartsBlock(line) {
			break
		}
		tail = rest
	}
	cut := func(content []byte) []byte { return content[:len(content)-len(tail)] }
	return s.base[:start], sides{cut(window.base), cut(window.theirs), cut(window.mine)}, tail
}

// sampleRows returns the first and last rows of a long table, or nil for a short one.
func sampleRows(table []byte) []byte {
	const part = 32 << 10
	if len(table) < 8*part {
		return nil
	}
	// A line end inside quotes does not end a row.
	rowAfter := func(offset int) int {
		quoted := bytes.Count(table[:offset], []byte(`"`))%2 == 1
		for i, c := range table[offset:] {
			if c == '\n' && !quoted {
				return offset + i + 1
			}
			quoted = quoted != (c == '"')
		}
		return len(table)
	}
	first, last := rowAfter(part), rowAfter(len(table)-part)
	if first >= last || last == len(table) {
		return nil
	}
	return slices.Concat(table[:first], table[last:])
}

// addsDefinitions reports whether a link may have been defined, which must be checked against the whole file.
func (s sides) addsDefinitions() bool {
	count := func(text []byte) int { return bytes.Count(text, []byte("]:")) }
	return count(s.theirs) > count(s.base) && count(s.mine) > count(s.base)
}

func endsInComment(text []byte) bool {
	return bytes.Contains(text, []byte("<!--")) && bytes.LastIndex(text, []byte("<!--")) > bytes.LastIndex(text, []byte("-->"))
}
