package read

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo"
)

const (
	// maxComparedBytes is the largest file of no known format that a diff or a blame loads.
	maxComparedBytes = 32 << 20
	// maxComparedLines bounds memory, since a line of one byte takes dozens to compare.
	maxComparedLines = 1_000_000
	// Only so many large files are compared at once.
	largeComparisons, largeComparisonBytes = 4, 256 << 10
)

// The kinds of file that a diff tells apart.
const (
	kindText     = "text"
	kindDocument = "document"
	kindBinary   = "binary"
)

// readable is a file as a person would compare it.
type readable struct {
	kind string
	text []byte
	// missing says why there is no text, as a phrase about the file.
	missing string
	pending bool
}

// awaitTurn returns at once for small files.
func (r *Read) awaitTurn(ctx context.Context, files ...listedFile) (done func(), err error) {
	if !slices.ContainsFunc(files, func(file listedFile) bool { return file.info.RealSize() > largeComparisonBytes }) {
		return func() {}, nil
	}
	return func() { r.comparing.Release(1) }, r.comparing.Acquire(ctx, 1)
}

func (r *Read) readable(ctx context.Context, file listedFile) (readable, error) {
	loaded, err := r.loadReadable(ctx, file)
	if bytes.Count(loaded.text, []byte("\n")) > maxComparedLines {
		return readable{kind: loaded.kind, missing: "has too many lines to compare"}, err
	}
	return loaded, err
}

func (r *Read) loadReadable(ctx context.Context, file listedFile) (readable, error) {
	if !file.entry.IsFile() {
		return readable{}, nil
	}
	// HTML is written by hand, and a change to its markup would not show in its text.
	isSource := !file.info.InLFS() && slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(path.Ext(file.path)))
	if isSource || !repo.IsDocument(file.path, file.entry, file.info) {
		content, err := r.Objects.Blob(file.entry.ID)
		return readable{kind: kindText, text: content}, err
	}
	documents, err := r.documents(ctx, []listedFile{file})
	if err != nil {
		return readable{}, err
	}
	switch parsed := documents[0]; {
	case parsed.Status == artifact.Ready:
		text, err := r.loadText(ctx, parsed)
		return readable{kind: kindDocument, text: text}, err
	case parsed.Status == artifact.Pending:
		return readable{kind: kindDocument, missing: "has not been parsed yet", pending: true}, nil
	case parsed.Status != artifact.Unsupported:
		return readable{kind: kindBinary, missing: "has no text that can be read"}, nil
	case file.info.RealSize() > maxComparedBytes:
		return readable{kind: kindBinary, missing: "is too large to compare"}, nil
	}
	return r.readableRaw(ctx, file)
}

// readableRaw is for a file of no known format, which may be plain text that outgrew the inline limit.
func (r *Read) readableRaw(ctx context.Context, file listedFile) (readable, error) {
	content, err := r.openRaw(ctx, file)
	if err != nil {
		return readable{}, err
	}
	defer content.Close()
	text, err := io.ReadAll(content)
	if lfs.IsBinary(text) {
		return readable{kind: kindBinary, missing: "is binary"}, err
	}
	return readable{kind: kindText, text: text}, err
}
