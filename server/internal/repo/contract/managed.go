package contract

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/internal/pathrule"
)

const (
	// AttributesFile says which paths stock Git sends to LFS.
	AttributesFile = ".gitattributes"

	lfsAttributes = " filter=lfs diff=lfs merge=lfs -text"
	byteOrderMark = "\ufeff"
	managedStart  = "# Bothy keeps this block: files in LFS that no pattern below covers."
	managedEnd    = "# End of Bothy's block."
)

// SplitManaged separates the top folder's attributes into the paths of the
// service's own block and everything else, which belongs to users.
func SplitManaged(content []byte) (managed map[string]bool, users []byte) {
	managed = map[string]bool{}
	if !bytes.Contains(content, []byte(managedStart)) {
		return managed, content
	}
	inside := false
	for line := range bytes.Lines(content) {
		text := strings.TrimPrefix(strings.TrimRight(string(line), "\r\n"), byteOrderMark)
		if text == managedStart || text == managedEnd {
			inside = text == managedStart
		} else if path := managedPath(text); inside && managedLine(path) == text && pathrule.Check(path) == nil {
			managed[path] = true
		} else {
			users = append(users, line...)
		}
	}
	return managed, users
}

// JoinManaged is the reverse of SplitManaged. The block comes first, away from the
// end where users add their lines, so that the two merge cleanly in a checkout.
func JoinManaged(managed map[string]bool, users []byte) []byte {
	if len(managed) == 0 {
		return users
	}
	content := []byte(managedStart + "\n")
	for _, path := range slices.Sorted(maps.Keys(managed)) {
		content = append(append(content, managedLine(path)...), '\n')
	}
	// Git overlooks a byte order mark only at the very start.
	return append(append(content, managedEnd+"\n"...), bytes.TrimPrefix(users, []byte(byteOrderMark))...)
}

// managedLine matches one path exactly: wildcards are escaped, and spaces quoted.
func managedLine(path string) string {
	escape, quote := `\`, ""
	if strings.Contains(path, " ") {
		escape = `\\`
		quote = `"`
	}
	var line strings.Builder
	line.WriteString(quote + "/")
	for _, r := range path {
		if r == '*' || r == '?' || r == '[' {
			line.WriteString(escape)
		} else if r == '"' && quote != "" {
			line.WriteByte('\\')
		}
		line.WriteRune(r)
	}
	return line.String() + quote + lfsAttributes
}

// managedPath is the reverse of managedLine. It can drop every backslash, since no stored path contains one.
func managedPath(line string) string {
	pattern := strings.TrimSuffix(line, lfsAttributes)
	if quoted, ok := strings.CutPrefix(pattern, `"`); ok {
		pattern = strings.TrimSuffix(quoted, `"`)
	}
	return strings.TrimPrefix(strings.ReplaceAll(pattern, `\`, ""), "/")
}
