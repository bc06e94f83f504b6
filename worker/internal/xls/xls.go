// Package xls reads Excel 5 to 2003 workbooks, as [MS-XLS] specifies them.
package xls

import (
	"errors"

	"bothy.example/bothy/internal/artifact"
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

const versionExcel97 = 0x0600

var errDamaged = errors.New("the workbook is cut off or damaged")

type workbook struct {
	w        *document.Writer
	encoding stringEncoding
	strings  []string
	styles   sheet.Styles
	sheets   []sheetEntry
}

type sheetEntry struct {
	name   string
	offset int
	hidden bool
}

// Extract writes every sheet, hidden ones too, with its comments and text boxes.
func Extract(file *ole.File, w *document.Writer) (artifact.Metadata, error) {
	metadata := file.Metadata("xls")
	stream := file.Stream(Stream)
	if stream == nil {
		stream = file.Stream(OldStream)
	}
	if file.Err() != nil {
		return metadata, file.Err()
	}
	book := &workbook{w: w, encoding: stringEncoding{isUnicode: stream.U16(4) == versionExcel97}}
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
	return metadata, nil
}

func (w *workbook) readGlobals(stream ole.Bytes) error {
	for r := range records(stream) {
		switch r.kind {
		case recordPassword:
			return document.ErrEncrypted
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
			w.styles.Add(r.data.U16(2))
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
				w.strings = append(w.strings, w.encoding.text(r, 2))
			}
		case recordEnd:
			return nil
		}
	}
	return errDamaged
}
