package xls

import (
	"iter"
	"unicode/utf16"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/ole"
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
	recordContinue   = 0x003c
	recordCodePage   = 0x0042
	recordObject     = 0x005d
	recordSheet      = 0x0085
	recordManyRK     = 0x00bd
	recordRichLabel  = 0x00d6
	recordStyle      = 0x00e0
	recordMerges     = 0x00e5
	recordStrings    = 0x00fc
	recordSharedText = 0x00fd
	recordObjectText = 0x01b6
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolean    = 0x0205
	recordResult     = 0x0207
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
func (r *record) characters(count int, wide bool) string {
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
			return string(utf16.Decode(units))
		}
		wide = r.integer(1)&1 != 0
	}
}

// stringEncoding is how a workbook stores its strings: as Unicode from Excel 97 on, and in a code
// page before that.
type stringEncoding struct {
	isUnicode bool
	codePage  int
}

// text reads a string whose length is in its first one or two bytes.
func (e stringEncoding) text(r *record, lengthSize int) string {
	const flagWide, flagPhonetic, flagRich = 1, 4, 8
	count := r.integer(lengthSize)
	if !e.isUnicode {
		return codepage.Decode(e.codePage, r.data.Slice(0, count))
	}
	flags := r.integer(1)
	trailing := 0
	if flags&flagRich != 0 {
		trailing += 4 * r.integer(2)
	}
	if flags&flagPhonetic != 0 {
		trailing += r.integer(4)
	}
	defer r.skip(trailing)
	return r.characters(count, flags&flagWide != 0)
}
