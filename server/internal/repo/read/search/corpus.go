// Package search finds text in one version of a repository: exact matches for
// search, and the most relevant pages for explore.
package search

import (
	"context"
	"io"
)

// File is a text file or a document in the version being searched.
type File struct {
	Repo, Path string
	// ContentID is equal for equal text, in any repository, and so can key a cache.
	ContentID string
	// Document is set for parsed text, whose pages open with a marker line.
	Document bool
	// Title is the document's own, if it has one.
	Title string
	// Size is the length of the text in bytes.
	Size int64
	// Truncated is set for parsed text that was cut at a limit.
	Truncated bool
	// HasUnreadScans says that the text lacks pages which only OCR can read.
	HasUnreadScans bool
	// Unread is the manifest status of a document that has no text. It cannot be opened.
	Unread string
}

// Corpus is one version of a repository, or one folder of it.
type Corpus interface {
	// Files lists the corpus, sorted by path.
	Files(ctx context.Context) ([]File, error)
	// Open streams a file's text. It is safe for concurrent use. A large file of no
	// known format is listed as text, and is named as unread if it turns out to be binary.
	Open(ctx context.Context, file File) (io.ReadCloser, error)
}
