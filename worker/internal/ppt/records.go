package ppt

import (
	"iter"

	"bothy.example/bothy/worker/internal/ole"
)

// The kinds of record that affect the text.
const (
	recordDocument        = 0x03e8
	recordSlide           = 0x03ee
	recordSlideInfo       = 0x03ef
	recordEnvironment     = 0x03f2
	recordSlideEntry      = 0x03f3
	recordShowInfo        = 0x03f9
	recordObjects         = 0x0409
	recordFonts           = 0x07d5
	recordObjectReference = 0x0bc1
	recordTextHeader      = 0x0f9f
	recordWideText        = 0x0fa0
	recordTextStyle       = 0x0fa1
	recordNarrowText      = 0x0fa8
	recordFont            = 0x0fb7
	recordString          = 0x0fba
	recordEmbeddedInfo    = 0x0fc3
	recordEmbedded        = 0x0fcc
	recordLinkInfo        = 0x0fd3
	recordLink            = 0x0fd7
	recordMargins         = 0x0fd9
	recordActionRange     = 0x0fdf
	recordSlideList       = 0x0ff0
	recordAction          = 0x0ff2
	recordActionInfo      = 0x0ff3
	recordEdit            = 0x0ff5
	recordTagData         = 0x138b
	recordComment         = 0x2ee0
	recordGroup           = 0xf003
	recordShape           = 0xf004
	recordOptions         = 0xf00b
	recordChildAnchor     = 0xf00f
	recordClientData      = 0xf011
	recordExtraOptions    = 0xf122
)

type record struct {
	kind, instance int
	isContainer    bool
	data           ole.Bytes
}

func recordAt(stream ole.Bytes, offset int) record {
	return record{
		kind: stream.U16(offset + 2), instance: stream.U16(offset) >> 4, isContainer: stream.U16(offset)&0xf == 0xf,
		data: stream.Slice(offset+8, stream.U32(offset+4)),
	}
}

func (r record) children() iter.Seq[record] {
	return func(yield func(record) bool) {
		for rest := r.data; len(rest) >= 8; {
			child := recordAt(rest, 0)
			if !yield(child) {
				return
			}
			rest = rest.From(8 + len(child.data))
		}
	}
}

// child returns the first child of a kind, or an empty record.
func (r record) child(kind int) record {
	for child := range r.children() {
		if child.kind == kind {
			return child
		}
	}
	return record{}
}

// option looks up a property in a shape's option record. It returns the value and, for a complex
// property, its data.
func (r record) option(id int) (value int, complexData ole.Bytes) {
	const isComplex = 0x8000
	count := min(r.instance, len(r.data)/6)
	rest := r.data.From(6 * count)
	for i := range count {
		header := r.data.U16(6 * i)
		value := r.data.U32(6*i + 2)
		complexData = nil
		if header&isComplex != 0 {
			complexData = rest.Slice(0, value)
			rest = rest.From(value)
		}
		if header&0x3fff == id {
			return value, complexData
		}
	}
	return 0, nil
}
