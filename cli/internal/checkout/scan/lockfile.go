package scan

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// LockFile returns the file by which Microsoft Office or LibreOffice shows that it has a file open, or "".
// Their next save would replace the whole file, with no sign of what it was based on.
func (s *Scanner) LockFile(file string) string {
	dir, name := path.Split(file)
	extension := path.Ext(name)
	owner := []rune(name)
	if slices.Contains([]string{".doc", ".docx", ".docm", ".rtf", ".odt"}, strings.ToLower(extension)) {
		// Word keeps the name before the extension to eight characters, by dropping up to two.
		length := utf8.RuneCountInString(strings.TrimSuffix(name, extension))
		owner = owner[min(max(length-6, 0), 2):]
	}
	for _, lock := range [...]string{dir + "~$" + string(owner), dir + ".~lock." + name + "#"} {
		// One that came from the repository was made on another machine.
		if s.tree.Exists(lock) && !s.store.Peek(lock).Head.Exists() {
			return lock
		}
	}
	return ""
}
