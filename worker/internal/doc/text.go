package doc

import (
	"cmp"
	"unicode/utf16"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/numbering"
)

// Characters that stand for structure. Other control characters anchor pictures and notes.
const (
	cellMark          = 0x07
	lineBreak         = 0x0b
	sectionMark       = 0x0c
	paragraphMark     = 0x0d
	columnBreak       = 0x0e
	fieldBegin        = 0x13
	fieldSeparator    = 0x14
	fieldEnd          = 0x15
	nonBreakingHyphen = 0x1e
)

// story is the state of writing one stretch of text, such as the body or a footnote.
type story struct {
	doc  *reader
	flow *document.Flow
	// paragraphStart is where in the flow a list marker would go.
	paragraphStart int
	// fields is the number of open fields. While the reader is inside a field's code, hiddenAt is
	// that field's depth, starting at 1, and text is hidden. Otherwise hiddenAt is 0.
	fields, hiddenAt int
	code             []rune
}

func (r *reader) write(start, end int) {
	s := &story{doc: r, flow: r.w.Flow()}
	defer s.flow.Close()
	var p paragraph
	var l look
	paragraphEnd := -1
	for position := start; position < min(end, len(r.text)); position++ {
		if position > paragraphEnd {
			paragraphEnd = r.endOfParagraph(position, end)
			p, l = r.paragraphEndingAt(paragraphEnd), look{}
		}
		if position >= l.end {
			l = r.lookAt(position, p.style)
		}
		c := rune(r.text[position])
		if c == paragraphMark && r.w.Full() {
			return
		}
		// Skip deleted text, but not a cell mark: a deleted cell is still there, only empty.
		if c != cellMark && l.deleted {
			continue
		}
		if n, ok := r.notes[position]; ok && position < r.stories[mainStory+1] && n.start >= r.stories[mainStory+1] {
			r.w.Aside(n.label, func() { r.write(n.start, n.end) })
		}
		if utf16.IsSurrogate(c) && position+1 < len(r.text) {
			position++
			c = utf16.DecodeRune(c, rune(r.text[position]))
		}
		s.flow.Style = l.Style
		s.add(c, l, p)
	}
}

// endOfParagraph returns the position of the next mark that ends a paragraph, or the last before limit.
func (r *reader) endOfParagraph(position, limit int) int {
	for position < min(limit, len(r.text))-1 && r.text[position] != paragraphMark && r.text[position] != cellMark {
		position++
	}
	return position
}

func (s *story) add(c rune, l look, p paragraph) {
	switch c {
	case fieldBegin, fieldSeparator, fieldEnd:
		s.fieldMark(c, l)
	case paragraphMark, cellMark:
		// A field left open must not hide the rest of the document.
		s.fields, s.hiddenAt, s.code = 0, 0, nil
		s.endParagraph(c, p)
	case lineBreak, sectionMark, columnBreak:
		s.flow.Rune('\n')
	case nonBreakingHyphen:
		s.add('-', l, p)
	default:
		switch {
		case c < ' ' && c != '\t':
		case s.hiddenAt > 0:
			s.code = append(s.code, c)
		case c == '(' && l.symbol != 0:
			s.flow.Rune(l.symbol)
		default:
			s.flow.Rune(c)
		}
	}
}

func (s *story) fieldMark(mark rune, l look) {
	if mark == fieldBegin {
		s.fields++
		s.hiddenAt = cmp.Or(s.hiddenAt, s.fields)
		return
	}
	if mark == fieldSeparator && l.object != 0 {
		s.doc.objects = append(s.doc.objects, l.object)
	}
	if s.hiddenAt == s.fields {
		if symbol := s.doc.w.Field(string(s.code)); mark == fieldEnd {
			s.flow.Style.Font = ""
			s.flow.Text(symbol)
		}
		s.hiddenAt, s.code = 0, nil
	}
	if mark == fieldEnd {
		s.fields = max(s.fields-1, 0)
	}
}

func (s *story) endParagraph(mark rune, p paragraph) {
	if list := s.doc.lists[p.list]; list != nil && !list.Level(p.level).Style.Known() {
		s.doc.w.Doubt(numbering.Unknown)
	}
	if marker := s.doc.lists.next(p); marker != "" && s.flow.Len() > s.paragraphStart {
		s.flow.Insert(s.paragraphStart, marker+" ")
	}
	switch {
	case p.endsRow:
		s.flow.EndRow(p.row)
	case mark == cellMark:
		s.flow.EndCell()
	case p.endsInnerRow:
		s.flow.EndInnerRow()
	case p.endsInnerCell:
		s.flow.EndInnerCell()
	default:
		s.flow.EndParagraph(p.inTable)
	}
	s.paragraphStart = s.flow.Len()
}
