package doc

import (
	"unicode/utf16"

	"bothy.example/bothy/worker/internal/document"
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
}

func (r *reader) write(start, end int) {
	s := &story{doc: r, flow: r.w.Flow()}
	defer s.flow.Close()
	for position := start; position < min(end, len(r.text)); position++ {
		c, deleted, raised := r.character(position)
		if c == paragraphMark && r.w.Full() {
			return
		}
		// Skip deleted text, but not a cell mark: a deleted cell is still there, only empty.
		if c != cellMark && deleted {
			continue
		}
		if n, ok := r.notes[position]; ok && position < r.stories[mainStory+1] && n.start >= r.stories[mainStory+1] {
			r.w.Aside(n.label, func() { r.write(n.start, n.end) })
		}
		if utf16.IsSurrogate(c) && position+1 < len(r.text) {
			position++
			c = utf16.DecodeRune(c, rune(r.text[position]))
		}
		s.flow.Raised = raised
		s.add(c, position)
	}
}

func (s *story) add(c rune, position int) {
	switch c {
	case fieldBegin:
		s.fields++
		if s.hiddenAt == 0 {
			s.hiddenAt = s.fields
		}
	case fieldSeparator, fieldEnd:
		if s.hiddenAt == s.fields {
			s.hiddenAt = 0
		}
		if c == fieldEnd {
			s.fields = max(s.fields-1, 0)
		}
	case paragraphMark, cellMark:
		// A field left open must not hide the rest of the document.
		s.fields = 0
		s.hiddenAt = 0
		s.endParagraph(c, s.doc.paragraphEndingAt(position))
	case lineBreak, sectionMark, columnBreak:
		s.flow.Rune('\n')
	case nonBreakingHyphen:
		s.add('-', position)
	default:
		if s.hiddenAt == 0 && (c >= ' ' || c == '\t') {
			s.flow.Rune(c)
		}
	}
}

func (s *story) endParagraph(mark rune, p paragraph) {
	if marker := s.doc.lists.next(p); marker != "" && s.flow.Len() > s.paragraphStart {
		s.flow.Insert(s.paragraphStart, marker+" ")
	}
	switch {
	case p.endsRow:
		s.flow.EndRow(p.continued)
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
