package prose

import (
	"strings"

	"bothy.example/bothy/internal/content/format/lines"
)

// Comments returns the offsets of a text's HTML comments. One that is not closed runs to the end.
func Comments(text string) (found []lines.Line) {
	for at := 0; ; {
		before, rest, opens := strings.Cut(text[at:], "<!--")
		if !opens {
			return found
		}
		start := at + len(before)
		// A code span only mentions the mark.
		if !strings.HasSuffix(before, "`") {
			_, rest, _ = strings.Cut(rest, "-->")
			found = append(found, lines.Line{Start: start, End: len(text) - len(rest)})
		}
		at = len(text) - len(rest)
	}
}
