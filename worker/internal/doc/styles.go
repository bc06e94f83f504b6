package doc

import (
	"slices"
	"sort"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// style holds a style's property lists, after those of its base styles.
type style struct{ paragraph, character []ole.Bytes }

func (r *reader) readStyles() map[int]style {
	const paragraphStyle, characterStyle = 1, 2
	type definition struct {
		base                 int
		paragraph, character ole.Bytes
	}
	definitions := map[int]definition{}
	sheet := r.structure(styleSheet)
	rest := sheet.From(2 + sheet.U16(0))
	for id := 0; id < sheet.U16(2) && len(rest) > 0; id++ {
		stored := rest.Slice(2, rest.U16(0))
		rest = rest.From(2 + len(stored) + len(stored)%2)
		name := stored.From(sheet.U16(4))
		lists := name.From(4 + 2*name.U16(0))
		first := lists.Slice(2, lists.U16(0))
		lists = lists.From(2 + len(first) + len(first)%2)
		switch base := stored.U16(2) >> 4; stored.U16(2) & 0xf {
		case paragraphStyle:
			definitions[id] = definition{base, first.From(2), lists.Slice(2, lists.U16(0))}
		case characterStyle:
			definitions[id] = definition{base: base, character: first}
		}
	}
	styles := map[int]style{}
	for id := range definitions {
		var s style
		for d, ok := definitions[id]; ok && len(s.character) < document.MaxInheritance; d, ok = definitions[d.base] {
			s.paragraph, s.character = slices.Insert(s.paragraph, 0, d.paragraph), slices.Insert(s.character, 0, d.character)
		}
		styles[id] = s
	}
	return styles
}

// look is how a stretch of characters is formatted.
type look struct {
	document.Style
	// end is the position after the stretch.
	end     int
	deleted bool
	// symbol, if it is not 0, is shown in place of each "(".
	symbol rune
	// object is the id of an embedded file, on the separator of its field.
	object int32
}

// lookAt returns the look of the characters from a position on, and records any tracked change to them.
func (r *reader) lookAt(position, paragraphStyle int) look {
	holder, offset := r.locate(position)
	l := look{end: position + 1}
	var direct ole.Bytes
	if i := sort.Search(len(r.characters), func(i int) bool { return r.characters[i].end > offset }); i < len(r.characters) && r.characters[i].start <= offset {
		direct = r.characters[i].properties
		l.end = max(l.end, min(holder.end, position+(r.characters[i].end-offset)/holder.width))
	}
	values := map[int]ole.Bytes{}
	for sprm, operand := range modifiers(direct, holder.changes) {
		values[sprm] = operand
	}
	lists := r.styles[paragraphStyle].character
	if id, ok := values[sprmCharacterStyle]; ok {
		lists = slices.Concat(lists, r.styles[id.U16(0)].character)
	}
	for _, list := range slices.Concat(lists, []ole.Bytes{direct, holder.changes}) {
		l.Style = r.apply(l.Style, list)
	}
	if symbol, ok := values[sprmSymbol]; ok {
		l.symbol = r.fonts[symbol.U16(0)].Shows(rune(symbol.U16(2)))
		l.Font = ""
	}
	l.object = int32(values[sprmObject].U32(0))
	l.deleted = values[sprmDeleted].U8(0)&1 != 0
	if l.deleted {
		r.w.TrackedChange(r.editors[values[sprmDeletedBy].U16(0)])
	}
	if values[sprmInserted].U8(0)&1 != 0 {
		r.w.TrackedChange(r.editors[values[sprmInsertedBy].U16(0)])
	}
	r.noteReformatting(values[sprmReformatted])
	return l
}

func (r *reader) noteReformatting(mark ole.Bytes) {
	if mark.U8(1) != 0 {
		r.w.TrackedChange(r.editors[mark.U16(2)])
	}
}

func (r *reader) apply(base document.Style, list ole.Bytes) document.Style {
	// A toggle is off or on or, with the high bit set, the same as or the opposite of its base.
	toggle := func(operand ole.Bytes, base bool) bool {
		return (operand.U8(0)&1 != 0) != (base && operand.U8(0)&0x80 != 0)
	}
	s, strikes := base, 0
	for sprm, operand := range modifiers(list) {
		switch sprm {
		case sprmStruck, sprmDoubleStruck:
			s.Struck = toggle(operand, base.Struck) || strikes > 0 && s.Struck
			strikes++
		case sprmHidden:
			s.Hidden = toggle(operand, base.Hidden)
		case sprmScript:
			s.Shift = ole.Script(operand.U8(0))
		case sprmFont:
			s.Font = r.fonts[operand.U16(0)]
		case sprmOtherFont:
			s.SymbolFont = r.fonts[operand.U16(0)]
		}
	}
	return s
}

func (r *reader) readFonts() map[int]codepage.Font {
	const nameOffset = 39
	read := map[int]codepage.Font{}
	for fonts := r.structure(fontNames).From(4); len(fonts) > 0 && len(read) < 1<<16; fonts = fonts.From(1 + fonts.U8(0)) {
		read[len(read)] = codepage.FontNamed(fonts.Slice(1, fonts.U8(0)).From(nameOffset).Terminated(true))
	}
	return read
}

// readNames reads strings that each start with their length.
func readNames(stored ole.Bytes) map[int]string {
	names := map[int]string{}
	for ; len(stored) > 0; stored = stored.From(2 + 2*stored.U16(0)) {
		names[len(names)] = stored.Slice(2, 2*stored.U16(0)).Text(true)
	}
	return names
}
