package blame

import (
	"bytes"
	"slices"

	"bothy.example/bothy/internal/content/format"
)

// excerpt is what goes around a change's window so that it parses without the rest of its file.
type excerpt struct {
	before, after []byte
}

// excerpt reports false if only the whole file will do.
func (c *change) excerpt() (around excerpt, found bool) {
	above, window, below := c.earlier[:c.start], c.earlier[c.start:c.earlierEnd], c.earlier[c.earlierEnd:]
	switch c.format {
	case format.CSV, format.TSV:
		header := above[:bytes.IndexByte(above, '\n')+1]
		return excerpt{before: header}, !endsInQuotes(header) && !endsInQuotes(above) && !endsInQuotes(window)
	case format.JSON:
		return excerpt{jsonOpenings(above), jsonClosings(below)}, true
	case format.YAML:
		return excerpt{before: yamlParents(above, window)}, true
	}
	return excerpt{}, !c.format.IsData()
}

func endsInQuotes(rows []byte) bool { return bytes.Count(rows, []byte(`"`))%2 == 1 }

// visitJSONMarks gives the offset of each bracket and comma in some whole lines of JSON.
func visitJSONMarks(lines []byte, visit func(at int)) {
	for at := 0; at < len(lines); at++ {
		switch lines[at] {
		case '{', '[', '}', ']', ',':
			visit(at)
		case '"':
			for at++; at < len(lines) && lines[at] != '"' && lines[at] != '\n'; at++ {
				if lines[at] == '\\' {
					at++
				}
			}
		}
	}
}

// jsonOpenings returns the start of a JSON file, without the finished members of the maps and arrays that are still open.
func jsonOpenings(above []byte) []byte {
	// Each span is the finished members of one such map or array.
	var finished []span
	visitJSONMarks(above, func(at int) {
		switch mark, last := above[at], len(finished)-1; {
		case mark == '{' || mark == '[':
			finished = append(finished, span{at + 1, at + 1})
		case last < 0:
		case mark == ',':
			finished[last].end = at + 1
		default:
			finished = finished[:last]
		}
	})
	return without(above, finished)
}

// jsonClosings returns the end of a JSON file, without the members that start there in maps and arrays that are already open.
func jsonClosings(below []byte) []byte {
	var later []span
	depth, comma := 0, -1
	visitJSONMarks(below, func(at int) {
		switch mark := below[at]; {
		case mark == '{' || mark == '[':
			depth++
		case mark == ',':
			if depth == 0 && comma < 0 {
				comma = at
			}
		case depth > 0:
			depth--
		case comma >= 0:
			later, comma = append(later, span{comma, at}), -1
		}
	})
	return without(below, later)
}

func without(text []byte, cuts []span) (rest []byte) {
	at := 0
	for _, cut := range cuts {
		rest, at = append(rest, text[at:cut.start]...), cut.end
	}
	return append(rest, text[at:]...)
}

// yamlParents returns the lines that open the maps and lists in which a window starts.
func yamlParents(above, window []byte) []byte {
	depth := 0
	for line := range bytes.Lines(window) {
		if found, counts := yamlDepth(line); counts {
			depth = found
			break
		}
	}
	var parents [][]byte
	for len(above) > 0 && depth > 0 {
		start := bytes.LastIndexByte(above[:len(above)-1], '\n') + 1
		if found, counts := yamlDepth(above[start:]); counts && found < depth {
			parents, depth = append(parents, above[start:]), found
		}
		above = above[:start]
	}
	slices.Reverse(parents)
	return bytes.Join(parents, nil)
}

// yamlDepth is a line's indentation, and one more for a list's item, which may stand level with its key. Blank lines and comments do not count.
func yamlDepth(line []byte) (depth int, counts bool) {
	words := bytes.TrimLeft(line, " ")
	depth, words = len(line)-len(words), bytes.TrimSpace(words)
	if bytes.HasPrefix(words, []byte("- ")) || string(words) == "-" {
		depth++
	}
	return depth, len(words) > 0 && words[0] != '#'
}
