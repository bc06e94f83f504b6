// Package office holds what the server, the CLI and the parser's child process say to each other about
// workbooks, Word files and presentations. Only the child process opens those files.
package office

import (
	"path"
	"strings"
)

// MaxFileBytes is the largest Office file that is merged, edited in place or compared by its content.
const MaxFileBytes = 32 << 20

// Kind is a family of Office files.
type Kind string

// The kinds. A presentation is compared and blamed, but never merged or edited.
const (
	Workbook     Kind = "workbook"
	WordFile     Kind = "Word file"
	Presentation Kind = "presentation"
)

// KindOf returns "" for a path that does not name an Office file.
func KindOf(filePath string) Kind {
	switch strings.ToLower(path.Ext(filePath)) {
	case ".xlsx", ".xlsm", ".xltx", ".xltm":
		return Workbook
	case ".docx", ".docm", ".dotx", ".dotm":
		return WordFile
	case ".pptx", ".pptm", ".potx", ".ppsx":
		return Presentation
	}
	return ""
}

// Merges reports whether files of the kind can be merged and edited in place.
func (k Kind) Merges() bool { return k == Workbook || k == WordFile }

// UnreadableError says why a file cannot be worked on, as a clause such as "it is encrypted".
type UnreadableError string

func (e UnreadableError) Error() string { return string(e) }
