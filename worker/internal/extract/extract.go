// Package extract finds a file's format from its content and runs that format's reader.
package extract

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ocr"
	"bothy.example/bothy/worker/internal/pdf"
	"bothy.example/bothy/worker/internal/picture"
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

// Parse writes a file's text to out. With the zero Program it counts scans, and does not read them. Any fault
// of the file is reported in the artifact. An error means that the machine failed, and says nothing about the file.
func (p *Parser) Parse(file *io.SectionReader, out io.Writer, limits document.Limits, program ocr.Program) (artifact.Artifact, error) {
	w := document.NewWriter(out, limits)
	r := &parseState{pdf: p.pdf, w: w, budget: archive.NewBudget(file.Size()), scans: ocr.Scans{Program: program}}
	metadata, readErr := r.read(file)
	if err := cmp.Or(r.machineErr, readErr); errors.Is(err, document.ErrMachine) {
		return artifact.Artifact{}, err
	}
	written, err := w.Close()
	if err != nil {
		return artifact.Artifact{}, err
	}
	metadata.Title = field(metadata.Title)
	metadata.Author = field(metadata.Author)
	result := outcome(written, readErr, metadata, r.scans.Count)
	if readErr == nil {
		result.Scans = r.scans.Count
	}
	result.Metadata = metadata
	result.NestedFormats = r.nestedFormats
	result.Reason = field(result.Reason)
	return result, nil
}

func outcome(written document.Summary, err error, metadata artifact.Metadata, scans int) artifact.Artifact {
	switch {
	case errors.Is(err, document.ErrEncrypted):
		return artifact.Artifact{Status: artifact.Encrypted, Reason: err.Error()}
	case errors.Is(err, document.ErrUnsupported):
		return artifact.Artifact{Status: artifact.Unsupported, Reason: err.Error()}
	case err != nil:
		return artifact.Artifact{Status: artifact.Failed, Reason: firstLine(err)}
	case written.HasText:
		return artifact.Artifact{
			Status: artifact.Ready, TextSize: written.Size, Truncated: written.Omission != "", Reason: written.Reason,
		}
	case written.Reason != "":
		return artifact.Artifact{Status: artifact.Failed, Reason: written.Reason}
	}
	reason := "the file holds no text"
	if scans > 0 {
		reason = "OCR found no text in it"
	} else if metadata.Width > 0 && !picture.CanDecode(metadata.Format) {
		reason = "text in " + metadata.Format + " images is not read: submit a PNG or JPEG copy"
	}
	return artifact.Artifact{Status: artifact.NoText, Reason: reason}
}

// firstLine leaves out the stack trace that follows an error in WebAssembly.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func field(text string) string {
	text = document.Clean(text)
	if len(text) > maxFieldBytes {
		return strings.ToValidUTF8(text[:maxFieldBytes], "") + "…"
	}
	return text
}
