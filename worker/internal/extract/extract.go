// Package extract finds a file's format from its content and runs that format's reader.
package extract

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/pdf"
)

// maxFieldBytes bounds a title, an author or a reason, which every manifest repeats.
const maxFieldBytes = 400

// Parser parses one document at a time.
type Parser struct{ pdf *pdf.Engine }

// NewParser keeps the compiled PDF engine in cacheDir and lets it use pdfMemoryBytes.
func NewParser(cacheDir string, pdfMemoryBytes int64) *Parser {
	return &Parser{pdf: pdf.NewEngine(cacheDir, pdfMemoryBytes)}
}

// Close frees the PDF engine.
func (p *Parser) Close() error { return p.pdf.Close() }

// Parse writes a file's text to out. Whatever is wrong with the file is told by the
// artifact; an error is the machine's, and says nothing about the file.
func (p *Parser) Parse(file *io.SectionReader, out io.Writer, limits document.Limits) (artifact.Artifact, error) {
	w := document.NewWriter(out, limits)
	metadata, readErr := p.read(file, w, 0)
	if errors.Is(readErr, document.ErrMachine) {
		return artifact.Artifact{}, readErr
	}
	written, err := w.Close()
	if err != nil {
		return artifact.Artifact{}, err
	}
	metadata.Title, metadata.Author = field(metadata.Title), field(metadata.Author)
	result := outcome(written, readErr, metadata)
	result.Metadata, result.Reason = metadata, field(result.Reason)
	return result, nil
}

func outcome(written document.Summary, err error, metadata artifact.Metadata) artifact.Artifact {
	switch {
	case errors.Is(err, document.ErrEncrypted):
		return artifact.Artifact{Status: artifact.Encrypted, Reason: err.Error()}
	case errors.Is(err, document.ErrUnsupported):
		return artifact.Artifact{Status: artifact.Unsupported, Reason: err.Error()}
	case err != nil:
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return artifact.Artifact{Status: artifact.Failed, Reason: reason}
	case written.HasText:
		return artifact.Artifact{
			Status: artifact.Ready, TextSize: written.Size, Truncated: written.Omission != "", Reason: written.Omission,
		}
	case written.Omission != "":
		return artifact.Artifact{Status: artifact.Failed, Reason: written.Omission}
	}
	hint := ""
	if metadata.Format == "pdf" {
		hint = "the pages have no text layer: if they are scans, submit a copy that has been through OCR"
	}
	return artifact.Artifact{Status: artifact.NoText, Reason: cmp.Or(hint, "the file holds no text")}
}

func field(text string) string {
	if text = document.Clean(text); len(text) > maxFieldBytes {
		return strings.ToValidUTF8(text[:maxFieldBytes], "") + "…"
	}
	return text
}
