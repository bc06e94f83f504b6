// Package snapshot reads and writes the stream behind checkout and sync.
//
// The stream is Zstandard-compressed. It holds a line of JSON for the Header,
// then for each File a line of JSON and Size bytes, then the line {"end":true}.
// Deletions come before everything else.
package snapshot

import (
	"crypto/sha1"
	"encoding/hex"
	"strconv"

	"bothy.example/bothy/internal/splice"
)

const (
	// Format is the newest version of the stream's layout. Format 2 adds Header.Epoch. It is used only
	// for a repository that has one, where a client that overlooked it could bring purged content back.
	Format = 2
	// MediaType is the stream's Content-Type.
	MediaType = "application/vnd.bothy.snapshot"
	// MaxFileSize bounds what a reader holds in memory. It is above any contract's inline limit.
	MaxFileSize = 64 << 20

	maxLineSize = 64 << 10
)

// The modes of a file, as the REST API spells them.
const (
	ModeFile       = "file"
	ModeExecutable = "executable"
	ModeSymlink    = "symlink"
)

// Header describes the version that the stream brings a checkout to, and has the settings that the
// checkout needs to work offline.
type Header struct {
	Format  int    `json:"format"`
	RepoID  string `json:"repo_id"`
	Version int64  `json:"version"`
	Commit  string `json:"commit,omitempty"`
	Tree    string `json:"tree,omitempty"`
	// Epoch counts the repository's purges. After one, the client must drop its copies of earlier content.
	Epoch int64 `json:"epoch,omitempty"`
	// From is the base version if the stream holds only the changes since then, or nil if it holds
	// every file.
	From *int64 `json:"from,omitempty"`
	// ReadPaths is set if the caller may read only these files and folders. The stream then has no others, and Tree holds only for them.
	ReadPaths []string `json:"read_paths,omitempty"`

	MaxInlineBytes   int64    `json:"max_inline_bytes,omitempty"`
	KeepBoth         []string `json:"keep_both,omitempty"`
	ExtractorVersion int      `json:"extractor_version,omitempty"`
}

// File is one path's state at the header's version. A large file's content is its LFS pointer.
type File struct {
	Path    string `json:"path"`
	Deleted bool   `json:"deleted,omitempty"`
	Mode    string `json:"mode,omitempty"`
	// Blob is the Git object id of the content. Readers verify it.
	Blob string `json:"blob,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Keep is set if the Size bytes are only the part that differs from the file in the header's From version.
	// A stream has such files only if its reader asked for them.
	Keep splice.Kept `json:"keep,omitzero"`
	// By is who last changed the path. It is set only in a stream of changes.
	By *Author `json:"by,omitempty"`
}

// Author is the authenticated writer of a version.
type Author struct {
	Version int64  `json:"version"`
	User    string `json:"user"`
	Agent   string `json:"agent,omitempty"`
	Run     string `json:"run,omitempty"`
}

// BlobID returns the id that Git gives content.
func BlobID(content []byte) string {
	hash := sha1.New()
	hash.Write([]byte("blob " + strconv.Itoa(len(content)) + "\x00"))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}
