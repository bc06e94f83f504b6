// Package pdf reads PDFs with PDFium.
package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/layout"
	"bothy.example/bothy/worker/internal/ocr"
)

type reader struct {
	pdfium   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	w        *document.Writer
	layout   layout.Document
	unmapped unmapped
	exports  *exports
	scans    *ocr.Scans
	// exhausted is set once the engine has been refused memory.
	exhausted *bool
	// glyphs is memory that each page uses in turn.
	glyphs []glyph
	// openPages holds the latest pages. PDFium forgets a font as soon as no open page uses it, and
	// loading fonts again for each page is slow.
	openPages []references.FPDF_PAGE
	pins      []pin
	// form is empty unless the document has one.
	form references.FPDF_FORMHANDLE
}

// Extract writes each page's text, form values, comments and links, and then the attached files.
func (e *Engine) Extract(file *io.SectionReader, w *document.Writer, nested document.Nested, scans *ocr.Scans) (artifact.Metadata, error) {
	metadata, files, err := e.writePages(file, w, scans)
	writeAttachments(files, w, nested)
	return metadata, err
}

func (e *Engine) writePages(file *io.SectionReader, w *document.Writer, scans *ocr.Scans) (metadata artifact.Metadata, files []attachment, err error) {
	metadata.Format = "pdf"
	instance, err := e.instance()
	if err != nil {
		return metadata, nil, err
	}
	defer instance.Close()

	r := &reader{pdfium: instance, w: w, scans: scans, exhausted: &e.exhausted}
	err = r.open(file)
	if err == nil {
		err = r.read(&metadata)
	}
	if err == nil {
		files = r.attachments()
	}
	if err != nil && e.exhausted {
		err = fmt.Errorf("the PDF needs more than %s of memory", humanize.IBytes(uint64(e.memoryBytes)))
	}
	return metadata, files, err
}

func (r *reader) open(file *io.SectionReader) error {
	opened, err := r.pdfium.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return document.ErrEncrypted
	case err != nil && !hasEndMarker(file):
		return document.ErrCutOff
	case err != nil:
		return fmt.Errorf("the PDF is damaged: %w", err)
	}
	r.document = opened.Document
	// PDFium recovers what it can from a truncated file and reports no error, so check for
	// truncation here.
	table, err := r.pdfium.FPDF_DocumentHasValidCrossReferenceTable(
		&requests.FPDF_DocumentHasValidCrossReferenceTable{Document: r.document})
	if err == nil && !table.DocumentHasValidCrossReferenceTable && !hasEndMarker(file) {
		return document.ErrCutOff
	}
	return err
}

func hasEndMarker(file *io.SectionReader) bool {
	tail := make([]byte, min(file.Size(), 1<<10))
	_, err := file.ReadAt(tail, file.Size()-int64(len(tail)))
	return err == nil && bytes.Contains(tail, []byte("%%EOF"))
}

func (r *reader) read(metadata *artifact.Metadata) error {
	count, err := r.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	if err != nil {
		return err
	}
	metadata.Pages = count.PageCount
	metadata.Title = r.property("Title")
	metadata.Author = r.property("Author")
	metadata.Created = timestamp(r.property("CreationDate"))
	metadata.Modified = timestamp(r.property("ModDate"))
	defer r.openForm()()

	for index := 0; index < count.PageCount && !r.w.Full(); index++ {
		r.w.Page(index + 1)
		if err := r.readPage(index); errors.Is(err, pdfiumerrors.ErrPage) {
			r.w.Omit(fmt.Sprintf("page %d is damaged", index+1))
		} else if err != nil {
			return fmt.Errorf("page %d cannot be read: %w", index+1, err)
		}
	}
	return nil
}

func (r *reader) readPage(index int) error {
	loaded, err := r.pdfium.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: r.document, Index: index})
	if err != nil {
		return err
	}
	page := requests.Page{ByReference: &loaded.Page}
	layer, err := r.textLayer(loaded.Page)
	if err != nil {
		return err
	}
	lines := r.layout.Lines(layer.Page)
	for _, line := range lines {
		r.w.Line(line)
	}
	for _, line := range new(layout.Document).Lines(layout.Page{Words: layer.hidden}) {
		r.w.Line(document.Styled(document.Style{Hidden: true}, line))
	}
	if layer.undecoded > 0 {
		r.w.Undecoded()
	}
	if err := r.writeScan(page, layer); err != nil {
		return err
	}
	if err := r.writeAnnotations(page, index, lines); err != nil {
		return err
	}
	return r.retire(loaded.Page)
}

// retire closes a page that has been read, after the next few. If memory is short it does so at once.
func (r *reader) retire(page references.FPDF_PAGE) error {
	const maxOpenPages, ampleBytes = 4, 64 << 20
	r.openPages = append(r.openPages, page)
	for len(r.openPages) > maxOpenPages || len(r.openPages) > 0 && r.exports.memory.Size() > ampleBytes {
		if _, err := r.pdfium.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: r.openPages[0]}); err != nil {
			return err
		}
		r.openPages = r.openPages[1:]
	}
	return nil
}

func (r *reader) property(name string) string {
	text, err := r.pdfium.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.document, Tag: name})
	if err != nil {
		return ""
	}
	return text.Value
}

var datePattern = regexp.MustCompile(`^(?:D:)?((?:\d\d){2,7})(?:([+-]\d\d)'?(\d\d)?|Z|$)`)

// timestamp reads a date such as D:20240131093000+01'00', which may stop after any field.
func timestamp(date string) string {
	match := datePattern.FindStringSubmatch(date)
	if match == nil {
		return document.ParseTimestamp(date)
	}
	zone := match[2] + match[3]
	at, err := time.Parse("20060102150405-0700", match[1]+"00000101000000"[len(match[1]):]+zone+"+0000"[len(zone):])
	if err != nil {
		return ""
	}
	return document.Timestamp(at)
}
