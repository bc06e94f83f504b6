package extract

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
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
	"bothy.example/bothy/worker/internal/plain"
	"bothy.example/bothy/worker/internal/ppt"
	"bothy.example/bothy/worker/internal/pptx"
	"bothy.example/bothy/worker/internal/rtf"
	"bothy.example/bothy/worker/internal/xls"
	"bothy.example/bothy/worker/internal/xlsx"
	"bothy.example/bothy/worker/internal/xmlsheet"
)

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
		return rtf.Extract(file, r.w, r.readEmbedded)
	case pictureFamily:
		return r.readPicture(file, head)
	case xmlSheetFamily:
		return xmlsheet.Extract(file, r.w)
	case textFamily:
		return plain.Extract(file, r.w)
	case htmlFamily, mailFamily, tnefFamily:
		return r.readWhole(kind, file)
	}
	return metadata, document.ErrUnsupported
}

func (r *parseState) readWhole(kind family, file *io.SectionReader) (artifact.Metadata, error) {
	content, err := readStart(file, file.Size())
	switch {
	case err != nil:
		return artifact.Metadata{}, err
	case kind == htmlFamily:
		return html.Extract(content, r.w)
	case kind == tnefFamily:
		return msg.ExtractTNEF(content, r.w, r.readNested)
	case textcode.IsUTF16(content):
		content = decodeBOM(content)
	}
	return eml.Extract(content, r.w, r.readNested)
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
		return docx.Extract(main, r.w, r.readNested, r.readEmbedded)
	case "workbook":
		return xlsx.Extract(main, r.w, r.readEmbedded)
	case "presentation":
		return pptx.Extract(main, r.w, r.readEmbedded)
	}
	if format := odf.Format(files); format != "" {
		return odf.Extract(files, format, r.w, r.readEmbedded)
	}
	if files.Has(epub.Container) {
		return epub.Extract(files, r.w)
	}
	metadata := artifact.Metadata{Format: "zip"}
	// The parts of a document in another format, such as xlsb or Pages, are not its text.
	if files.Err() != nil || slices.ContainsFunc([]string{"[Content_Types].xml", "mimetype", "Index/Document.iwa"}, files.Has) {
		return metadata, cmp.Or(files.Err(), document.ErrUnsupported)
	}
	return metadata, files.WriteFiles(r.w, r.readNested)
}

func (r *parseState) readCompound(source *io.SectionReader) (artifact.Metadata, error) {
	file, err := ole.Open(source)
	switch {
	case err != nil:
		return artifact.Metadata{}, err
	case file.Has("EncryptedPackage"):
		return r.readLocked(source)
	}
	return r.readStorage(file)
}

func (r *parseState) readStorage(file *ole.File) (artifact.Metadata, error) {
	switch {
	case file.Has("EncryptedPackage"), file.Has("DRMContent"):
		return artifact.Metadata{}, document.ErrEncrypted
	case file.Has(doc.Stream):
		return doc.Extract(file, r.w, r.readEmbeddedStorage)
	case file.Has(xls.Stream), file.Has(xls.OldStream):
		return xls.Extract(file, r.w, r.readEmbeddedStorage)
	case file.Has(ppt.Stream):
		return ppt.Extract(file, r.w, r.budget, r.readEmbedded)
	case file.Has(msg.Stream):
		return msg.Extract(file, r.w, r.readNested, r.readNestedStorage)
	case r.nesting > 0:
		return r.readWrapped(file)
	}
	return artifact.Metadata{Format: "ole"}, document.ErrUnsupported
}
