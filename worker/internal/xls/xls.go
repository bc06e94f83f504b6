// Package xls reads Excel 5 to 2003 workbooks, as [MS-XLS] specifies them.
package xls

import (
	"errors"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/sheet"
)

// The streams that identify a compound file as a workbook: Stream from Excel 97 on, and OldStream
// before that.
const (
	Stream    = "Workbook"
	OldStream = "Book"
)

const (
	versionExcel97 = 0x0600
	// versionGraph marks a chart of Microsoft Graph, which has a Workbook stream with other records.
	versionGraph = 0x0680
)

var errDamaged = errors.New("the workbook is cut off or damaged")

type workbook struct {
	w        *document.Writer
	encoding stringEncoding
	file     *ole.File
	embedded ole.Nested
	strings  []sheet.Text
	styles   sheet.Styles
	sheets   []sheetEntry
}

type sheetEntry struct {
	name   string
	offset int
	hidden bool
}

// Extract writes every sheet, hidden ones too, with its comments and text boxes.
func Extract(file *ole.File, w *document.Writer, embedded ole.Nested) (artifact.Metadata, error) {
	metadata := file.Metadata("xls")
	stream := file.Stream(Stream)
	if stream == nil {
		stream = file.Stream(OldStream)
	}
	if file.Err() != nil {
		return metadata, file.Err()
	}
	if stream.U16(4) == versionGraph {
		return metadata, document.ErrUnsupported
	}
	if !unlock(stream) {
		return metadata, document.ErrEncrypted
	}
	book := &workbook{w: w, file: file, embedded: embedded}
	book.encoding = stringEncoding{isUnicode: stream.U16(4) == versionExcel97, styles: &book.styles}
	if err := book.readGlobals(stream); err != nil {
		return metadata, err
	}
	metadata.Pages = len(book.sheets)
	read := map[int]bool{}
	for i, entry := range book.sheets {
		if w.Full() {
			break
		}
		w.Sheet(i+1, entry.name)
		if entry.hidden {
			w.Line("[hidden sheet]")
		}
		if read[entry.offset] || !book.writeSheet(stream.From(entry.offset)) {
			return metadata, errDamaged
		}
		read[entry.offset] = true
	}
	if book.encoding.isUnicode {
		book.readRevisions(file.Stream("Revision Log"))
	}
	return metadata, nil
}

// unlock reports whether a workbook needs no password, or opens with the built-in one.
func unlock(stream ole.Bytes) bool {
	for r := range records(stream) {
		switch r.kind {
		case recordPassword:
			return decrypt(stream, r.data)
		case recordEnd:
			return true
		}
	}
	return true
}

// readRevisions reads the history of a shared workbook, in which each save's changes follow its author.
func (w *workbook) readRevisions(log ole.Bytes) {
	const save, insertCells, changeCell, renameSheet, moveCells, insertSheet = 0x138, 0x137, 0x13b, 0x13e, 0x140, 0x14d
	author := ""
	for r := range records(log) {
		switch r.kind {
		case save:
			r.skip(32)
			author = w.encoding.text(r, 2)
		case insertCells, changeCell, renameSheet, moveCells, insertSheet:
			w.w.TrackedChange(author)
		}
	}
}

func (w *workbook) readFont(r *record) {
	const struck, skippedIndex = 0x08, 4
	font := document.Style{Struck: r.data.U16(2)&struck != 0, Shift: ole.Script(r.data.U16(8))}
	r.skip(14)
	font.Font = codepage.FontNamed(w.encoding.text(r, 1))
	if len(w.styles.Fonts) == skippedIndex {
		w.styles.Fonts = append(w.styles.Fonts, document.Style{})
	}
	w.styles.Fonts = append(w.styles.Fonts, font)
}

func (w *workbook) readGlobals(stream ole.Bytes) error {
	for r := range records(stream) {
		switch r.kind {
		case recordFont:
			w.readFont(r)
		case recordCodePage:
			w.encoding.codePage = r.data.U16(0)
		case recordDate1904:
			w.styles.From1904 = r.data.U16(0) != 0
		case recordFormat:
			id := r.integer(2)
			if w.encoding.isUnicode {
				w.styles.Define(id, w.encoding.text(r, 2))
			} else {
				w.styles.Define(id, w.encoding.text(r, 1))
			}
		case recordStyle:
			w.styles.Add(r.data.U16(2), r.data.U16(0))
		case recordSheet:
			const macroModule = 6
			entry := sheetEntry{offset: r.integer(4), hidden: r.integer(1)&3 != 0}
			if kind := r.integer(1); kind != macroModule {
				entry.name = w.encoding.text(r, 1)
				w.sheets = append(w.sheets, entry)
			}
		case recordStrings:
			r.skip(8)
			for r.more() {
				w.strings = append(w.strings, w.encoding.richText(r, 2))
			}
		case recordEnd:
			return nil
		}
	}
	return errDamaged
}
