package prose

import (
	"bytes"
)

// LastCut returns the last offset in a text, at the start of a line, from which the rest parses as it
// does in the whole: outside front matter, code, tables, quotes and list items. It returns 0 for none.
func LastCut(text []byte) int {
	end := len(text)
	if hasFences(text) {
		end = endOutsideFences(text)
	}
	// The line at the cut must be whole, to be judged.
	for end = bytes.LastIndexByte(text[:end], '\n'); end > 0; {
		start := bytes.LastIndexByte(text[:end], '\n') + 1
		if StartsBlock(text[start:end]) {
			return start
		}
		end = start - 1
	}
	return 0
}

// StartsBlock reports whether a line can begin a text and mean what it means after other lines.
func StartsBlock(l []byte) bool {
	return len(bytes.TrimSpace(l)) > 0 && bytes.IndexByte([]byte(" \t>=`~$+"), l[0]) < 0 && !bytes.HasPrefix(l, []byte("--")) && bytes.IndexByte(l, '|') < 0
}

func hasFences(text []byte) bool {
	return bytes.Contains(text, []byte("```")) || bytes.Contains(text, []byte("~~~")) || bytes.Contains(text, []byte("$$")) || opensFrontMatter(text)
}

func opensFrontMatter(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	return bytes.HasPrefix(text, []byte("---")) || bytes.HasPrefix(text, []byte("+++"))
}

// endOutsideFences returns the end of the last line that could start a block and is in no fence.
func endOutsideFences(text []byte) (end int) {
	fence, at := "", 0
	for l := range bytes.Lines(text) {
		body := bytes.TrimSpace(l)
		switch {
		case at == 0 && opensFrontMatter(l):
			fence = string(bytes.TrimPrefix(body, []byte("\ufeff"))[:len("---")])
		case fence != "":
			if len(body) > 0 && body[0] == fence[0] && closesFence(string(body), fence) {
				fence = ""
			}
		case len(body) > 0 && bytes.IndexByte([]byte("`~$"), body[0]) >= 0:
			fence = fenceOf(string(body))
		case StartsBlock(l) && l[len(l)-1] == '\n':
			end = at + len(l)
		}
		at += len(l)
	}
	return end
}
