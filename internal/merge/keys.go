package merge

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/textcode"
)

// hasKeys reports whether a file that merges by lines is data all the same, such as JSON with comments or YAML with templates.
func hasKeys(file string, base []byte) bool {
	return slices.Contains([]format.Format{format.JSON, format.YAML, format.TOML}, format.Of(file)) ||
		slices.Contains([]string{".jsonc", ".json5"}, strings.ToLower(path.Ext(file))) || validJSON(base)
}

// repeatsKey reports whether a merge by lines gave a key twice. No parser reads these texts, so it goes by their indentation.
func repeatsKey(merged, theirs, mine []byte) bool {
	repeats := countRepeatedKeys(merged)
	return repeats > 0 && repeats > max(countRepeatedKeys(theirs), countRepeatedKeys(mine))
}

func countRepeatedKeys(text []byte) (repeats int) {
	type scope struct {
		indent int
		keys   map[string]bool
	}
	var open []scope
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte(textcode.ByteOrderMark))) {
		body := bytes.TrimLeft(line, " \t")
		if len(bytes.TrimSpace(body)) == 0 || body[0] == '#' || body[0] == '/' {
			continue
		}
		// A table and a document each start afresh.
		outside := len(line) - len(body) + 1
		if body[0] == '[' || bytes.HasPrefix(body, []byte("---")) {
			outside--
		}
		for len(open) > 0 && open[len(open)-1].indent >= outside {
			open = open[:len(open)-1]
		}
		body = bytes.TrimPrefix(body, []byte("- "))
		key := keyOfLine(body)
		if key == "" {
			continue
		}
		if indent := len(line) - len(body); len(open) == 0 || open[len(open)-1].indent != indent {
			open = append(open, scope{indent, map[string]bool{}})
		}
		keys := open[len(open)-1].keys
		if keys[key] {
			repeats++
		}
		keys[key] = true
	}
	return repeats
}

func keyOfLine(line []byte) string {
	if bytes.IndexAny(line, `"'`) == 0 {
		key, rest, _ := bytes.Cut(line[1:], line[:1])
		if bytes.IndexAny(bytes.TrimLeft(rest, " "), ":=") != 0 {
			return ""
		}
		return string(key)
	}
	end := bytes.IndexAny(line, ":=")
	if end < 0 || bytes.ContainsAny(line[:end], "{[") {
		return ""
	}
	return string(bytes.TrimSpace(line[:end]))
}
