package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/doc"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/docx"
	"bothy.example/bothy/worker/internal/eml"
	"bothy.example/bothy/worker/internal/epub"
	"bothy.example/bothy/worker/internal/html"
	"bothy.example/bothy/worker/internal/msg"
	"bothy.example/bothy/worker/internal/ocr"
	"bothy.example/bothy/worker/internal/odf"
	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/ooxml"
	"bothy.example/bothy/worker/internal/pdf"
	"bothy.example/bothy/worker/internal/ppt"
	"bothy.example/bothy/worker/internal/pptx"
	"bothy.example/bothy/worker/internal/rtf"
	"bothy.example/bothy/worker/internal/xls"
	"bothy.example/bothy/worker/internal/xlsx"
)

// maxNesting bounds files within files.
const maxNesting = 4

// errPanic reports a bug in a reader or a library. The panic is recovered, so only this document
// fails.
var errPanic = errors.New("the reader could not cope with this file")

// parseState is the state of parsing one file and the files nested in it.
type parseState struct {
	pdf     *pdf.Engine
	w       *document.Writer
	budget  *archive.Budget
	nesting int
	scans   ocr.Scans
	// nestedFormats lets an extractor's upgrade reach the files that hold its format.
	nestedFormats []string
	// machineErr is an ErrMachine from inside an attachment, which must not be reported as that
	// attachment's fault.
	machineErr error
}

func (r *parseState) read(file *io.SectionReader) (metadata artifact.Metadata, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
		if r.nesting > 0 && !slices.Contains(r.nestedFormats, metadata.Format) {
			r.nestedFormats = append(r.nestedFormats, metadata.Format)
		}
	}()
	head, err := readStart(file, HeadBytes)
	if err != nil {
		return metadata, err
	}
	switch kind := sniff(head); kind {
	case pdfFamily:
		return r.pdf.Extract(file, r.w, r.readNested, &r.scans)
	case zipFamily:
		return r.readZip(file)
	case oleFamily:
		return r.readCompound(file)
	case rtfFamily:
		return rtf.Extract(file, r.w)
	case pictureFamily:
		return r.readPicture(file, head)
	case htmlFamily, mailFamily:
		content, err := readStart(file, file.Size())
		if err != nil {
			return metadata, err
		}
		if kind == htmlFamily {
			return html.Extract(content, r.w)
		}
		return eml.Extract(content, r.w, r.readNested)
	}
	return metadata, document.ErrUnsupported
}

func readStart(file *io.SectionReader, size int64) ([]byte, error) {
	start := make([]byte, min(file.Size(), size))
	if read, err := file.ReadAt(start, 0); read < len(start) {
		return nil, fmt.Errorf("%w: %w", document.ErrMachine, err)
	}
	return start, nil
}

func (r *parseState) readZip(file *io.SectionReader) (artifact.Metadata, error) {
	files, err := archive.Open(file, r.budget, r.w.Full)
	if err != nil {
		return artifact.Metadata{}, err
	}
	switch main, root := ooxml.Main(files); root {
	case "document":
		return docx.Extract(main, r.w, r.readNested)
	case "workbook":
		return xlsx.Extract(main, r.w)
	case "presentation":
		return pptx.Extract(main, r.w)
	}
	if format := odf.Format(files); format != "" {
		return odf.Extract(files, format, r.w)
	}
	if files.Has(epub.Container) {
		return epub.Extract(files, r.w)
	}
	return artifact.Metadata{Format: "zip"}, cmp.Or(files.Err(), document.ErrUnsupported)
}

func (r *parseState) readCompound(source *io.SectionReader) (artifact.Metadata, error) {
	file, err := ole.Open(source)
	switch {
	case err != nil:
		return artifact.Metadata{}, err
	case file.Has("EncryptedPackage"), file.Has("DRMContent"):
		return artifact.Metadata{}, document.ErrEncrypted
	case file.Has(doc.Stream):
		return doc.Extract(file, r.w)
	case file.Has(xls.Stream), file.Has(xls.OldStream):
		return xls.Extract(file, r.w)
	case file.Has(ppt.Stream):
		return ppt.Extract(file, r.w)
	case file.Has(msg.Stream):
		return msg.Extract(file, r.w, r.readNested)
	}
	return artifact.Metadata{Format: "ole"}, document.ErrUnsupported
}

// readNested is a document.Nested. A bad attachment is noted, and does not fail the file that holds it.
func (r *parseState) readNested(content []byte) {
	if r.nesting >= maxNesting {
		r.w.Omit(fmt.Sprintf("files nested more than %d deep are not read", maxNesting))
		return
	}
	r.nesting++
	defer func() { r.nesting-- }()
	r.w.Embed(func() {
		switch _, err := r.read(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))); {
		case errors.Is(err, document.ErrMachine):
			r.machineErr = err
		case errors.Is(err, document.ErrUnsupported):
			if text := decodeBOM(content); !bytes.Contains(text, []byte{0}) {
				r.w.Lines(string(text))
			}
		case err != nil:
			r.w.NotRead(firstLine(err))
		}
	})
}
