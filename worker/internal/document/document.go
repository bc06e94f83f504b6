// Package document has what every format's reader shares: the Writer, which produces text that is
// easy to search with grep, and the errors that become a document's status.
package document

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

var (
	// ErrEncrypted means that the content needs a password or a key.
	ErrEncrypted = errors.New("the file is locked: submit a copy without its password or protection")
	// ErrUnsupported is wrapped by errors for valid files of a kind that no reader handles.
	ErrUnsupported = errors.New("this format is not read")
	// ErrCutOff means that the file ends before its own structure says it does.
	ErrCutOff = errors.New("the file is cut off: submit a complete copy")
	// ErrMachine is wrapped by errors that are not the document's fault. The document is parsed
	// again later.
	ErrMachine = errors.New("the parser cannot work")
)

// NoSuchPage is the error for a page beyond a document's last.
func NoSuchPage(last int) error { return fmt.Errorf("its last page is %d", last) }

// Nested writes the text of a file found inside the one being read, whatever its format.
type Nested func(content []byte)

// Embedded is Nested for a file that a document holds as an object. It also writes the file's label.
// The name may be unknown.
type Embedded func(name string, content []byte)

// Timestamp formats a time in RFC 3339. It returns "" for the placeholder dates that programs write
// for "never".
func Timestamp(at time.Time) string {
	if at.Year() <= 1601 || at.Year() > 9999 {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

// ParseTimestamp reads ISO 8601 of any precision. A time with no zone is taken as UTC.
func ParseTimestamp(value string) string {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.DateOnly, "2006-01", "2006"} {
		if at, err := time.Parse(layout, strings.TrimSpace(value)); err == nil {
			return Timestamp(at)
		}
	}
	return ""
}

// CommentLabel is the label of a comment, whose author may be unknown.
func CommentLabel(author string) string {
	author = Clean(author)
	if author == "" {
		return "comment"
	}
	return "comment by " + author
}
