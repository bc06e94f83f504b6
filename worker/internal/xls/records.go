package xls

import (
	"iter"
	"unicode/utf16"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/sheet"
)

// The kinds of record that affect the text.
const (
	recordFormula    = 0x0006
	recordEnd        = 0x000a
	recordHeader     = 0x0014
	recordFooter     = 0x0015
	recordNote       = 0x001c
	recordDate1904   = 0x0022
	recordPassword   = 0x002f
	recordFont       = 0x0031
	recordContinue   = 0x003c
	recordCodePage   = 0x0042
	recordObject     = 0x005d
	recordColumns    = 0x007d
	recordSheet      = 0x0085
	recordManyRK     = 0x00bd
	recordRichLabel  = 0x00d6
	recordStyle      = 0x00e0
	recordMerges     = 0x00e5
	recordStrings    = 0x00fc
	recordSharedText = 0x00fd
	recordRule       = 0x01b1
	recordObjectText = 0x01b6
	recordLink       = 0x01b8
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolean    = 0x0205
	recordResult     = 0x0207
	recordRow        = 0x0208
	recordRK         = 0x027e
	recordFormat     = 0x041e
	recordBegin      = 0x0809
	recordChartText  = 0x100d
)

// record is consumed from the front as it is read. Data that did not fit in 8 KB is in
// continuations.
type record struct {
	kind          int
	data          ole.Bytes
	continuations []ole.Bytes
}

func records(stream ole.Bytes) iter.Seq[*record] {
	take := func() ole.Bytes {
		data := stream.Slice(4, stream.U16(2))
		stream = stream.From(4 + len(data))
		return data
	}
	return func(yield func(*record) bool) {
		for len(stream) >= 4 {
			next := &record{kind: stream.U16(0)}
			next.data = take()
			for stream.U16(0) == recordContinue {
				next.continuations = append(next.continuations, take())
			}
			if !yield(next) {
				return
			}
		}
	}
}

// more moves to the next continuation if the current data is used up.
func (r *record) more() bool {
	for len(r.data) == 0 && len(r.continuations) > 0 {
		r.data = r.continuations[0]
		r.continuations = r.continuations[1:]
	}
	return len(r.data) > 0
}

func (r *record) skip(size int) {
	for size > 0 && r.more() {
		step := min(size, len(r.data))
		r.data = r.data[step:]
		size = size - step
	}
}

// integer takes a number of up to four bytes, which is never split between continuations.
func (r *record) integer(size int) int {
	r.more()
	defer r.skip(size)
	return r.data.Slice(0, size).U32(0)
}

// characters reads count characters. Each continuation starts with its own flag for one or two
// bytes a character.
func (r *record) characters(count int, wide bool) []uint16 {
	var units []uint16
	for {
		size := count - len(units)
		if wide {
			size *= 2
		}
		taken := r.data.Slice(0, size)
		units = append(units, taken.Units(wide)...)
		r.data = r.data[len(taken):]
		if len(units) >= count || !r.more() {
			return units
		}
		wide = r.integer(1)&1 != 0
	}
}

// stringEncoding is how a workbook stores its strings: as Unicode from Excel 97 on, and in a code
// page before that.
type stringEncoding struct {
	isUnicode bool
	codePage  int
	// styles holds the fonts that runs refer to.
	styles *sheet.Styles
}

// text reads a string whose length is in its first one or two bytes.
func (e stringEncoding) text(r *record, lengthSize int) string {
	return e.richText(r, lengthSize).In(document.Style{})
}

// richText is text with its runs. In a rich label they follow the string, with their own count.
func (e stringEncoding) richText(r *record, lengthSize int) sheet.Text {
	const flagWide, flagPhonetic, flagRich = 1, 4, 8
	count := r.integer(lengthSize)
	if !e.isUnicode {
		stored := r.data.Slice(0, count)
		r.skip(count)
		decode := func(start, end int) string { return codepage.Decode(e.codePage, stored[start:end]) }
		if r.kind != recordRichLabel {
			return sheet.Text{Plain: decode(0, len(stored))}
		}
		return e.runs(len(stored), decode, r.integer(1), func() (int, int) { return r.integer(1), r.integer(1) })
	}
	flags := r.integer(1)
	runs, phonetic := 0, 0
	if flags&flagRich != 0 {
		runs = r.integer(2)
	}
	if flags&flagPhonetic != 0 {
		phonetic = r.integer(4)
	}
	defer r.skip(phonetic)
	units := r.characters(count, flags&flagWide != 0)
	if r.kind == recordRichLabel && runs == 0 {
		runs = r.integer(2)
	}
	return e.runs(len(units), decoder(units), runs, func() (int, int) { return r.integer(2), r.integer(2) })
}

// objectText reads the text of a comment or a text box, which is all in the record's continuations.
func (e stringEncoding) objectText(r *record) string {
	const runBytes = 8
	header := r.data
	r.data = nil
	units := r.characters(header.U16(10), false)
	return e.runs(len(units), decoder(units), header.U16(12)/runBytes, func() (int, int) {
		defer r.skip(runBytes - 4)
		return r.integer(2), r.integer(2)
	}).In(document.Style{})
}

func decoder(units []uint16) func(start, end int) string {
	return func(start, end int) string { return string(utf16.Decode(units[start:end])) }
}

// runs divides a text wherever next says that another font starts.
func (e stringEncoding) runs(length int, decode func(start, end int) string, count int, next func() (start, font int)) sheet.Text {
	if count == 0 {
		return sheet.Text{Plain: decode(0, length)}
	}
	var runs []sheet.Run
	var font *document.Style
	done := 0
	for range count {
		if start, index := next(); done <= start && start < length {
			if start > done {
				runs = append(runs, sheet.Run{Text: decode(done, start), Font: font})
			}
			done, font = start, new(e.styles.Font(index))
		}
	}
	return sheet.Text{Runs: append(runs, sheet.Run{Text: decode(done, length), Font: font})}
}
