package read

import (
	"bytes"
	"context"
	"io"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/repo"
)

const (
	// maxComparedBytes is the largest file of no known format that a diff or a blame loads.
	maxComparedBytes = 32 << 20
	// maxComparedLines bounds memory, since a line of one byte takes dozens to compare.
	maxComparedLines = 1_000_000
	// largeComparisonBytes is the size from which comparing a file needs a turn for large files.
	largeComparisonBytes = 1 << 20
)

// The kinds of file that a diff tells apart.
const (
	kindText     = "text"
	kindDocument = "document"
	kindBinary   = "binary"
)

// comparedFile is the text of a file as a diff or a blame shows it.
type comparedFile struct {
	kind string
	// text is not decoded yet.
	text []byte
	// missing says why there is no text, as a phrase about the file.
	missing string
	pending bool
}

// toCompare returns the text to compare, and the encoding that shows it. A guess comes
// after the comparison, since it gives some different bytes the same letter.
func (f comparedFile) toCompare() ([]byte, textcode.Encoding) {
	encoding := textcode.Of(f.text)
	if !encoding.Certain() {
		return f.text, encoding
	}
	return encoding.Decode(f.text), textcode.UTF8
}

// loadForComparison takes a turn for large files at the first such file, and keeps it until the reader is closed.
func (r *Reader) loadForComparison(ctx context.Context, file listedFile) (comparedFile, error) {
	if size := file.info.RealSize(); size > largeComparisonBytes {
		if err := r.meter.Loaded(ctx, int(size)); err != nil {
			return comparedFile{}, err
		}
	}
	loaded, err := r.loadComparable(ctx, file)
	if bytes.Count(loaded.text, []byte("\n")) > maxComparedLines {
		return comparedFile{kind: loaded.kind, missing: "has too many lines to compare"}, err
	}
	return loaded, err
}

func (r *Reader) loadComparable(ctx context.Context, file listedFile) (comparedFile, error) {
	if !file.entry.IsFile() {
		return comparedFile{}, nil
	}
	// HTML is written by hand, and a change to its markup would not show in its text.
	isSource := artifact.IsSource(artifact.File{Path: file.path, InLFS: file.info.InLFS()})
	if isSource || !repo.IsDocument(file.path, file.entry, file.info) {
		content, err := r.blob(file)
		return comparedFile{kind: kindText, text: content}, err
	} else if file.entry.ID == r.proposed.ID && !file.info.InLFS() {
		return comparedFile{kind: kindDocument, missing: "is parsed only once it is saved"}, nil
	}
	documents, err := r.documents(ctx, []listedFile{file})
	if err != nil {
		return comparedFile{}, err
	}
	switch parsed := documents[0]; {
	case parsed.Status == artifact.Ready && !parsed.isPlainText():
		text, err := r.loadText(ctx, parsed)
		return comparedFile{kind: kindDocument, text: text}, err
	case parsed.Status == artifact.Pending:
		return comparedFile{kind: kindDocument, missing: "has not been parsed yet", pending: true}, nil
	case parsed.Status != artifact.Unsupported && !parsed.isPlainText():
		return comparedFile{kind: kindBinary, missing: "has no text that can be read"}, nil
	case file.info.RealSize() > maxComparedBytes:
		return comparedFile{kind: kindBinary, missing: "is too large to compare"}, nil
	}
	return r.comparableRaw(ctx, file)
}

// comparableRaw is for plain text that outgrew the inline limit, and for a file of no known format.
func (r *Reader) comparableRaw(ctx context.Context, file listedFile) (comparedFile, error) {
	content, err := r.openRaw(ctx, file)
	if err != nil {
		return comparedFile{}, err
	}
	defer content.Close()
	text, err := io.ReadAll(content)
	if textcode.IsBinary(text) {
		return comparedFile{kind: kindBinary, missing: "is binary"}, err
	}
	return comparedFile{kind: kindText, text: text}, err
}
