package rtf

import (
	"bytes"
	"cmp"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

// control handles a control word that is no destination.
func (r *reader) control(t token, s *state) {
	switch t.word {
	case "uc":
		s.fallbackLength = t.value
	case "pard":
		s.inTable = false
	case "intbl":
		s.inTable = true
	case "par", "sect", "page", "column":
		r.noteChanges(*s)
		if r.page != nil {
			r.decoded("\n", *s)
		} else if !s.deleted {
			r.flow.EndParagraph(s.inTable)
		}
	case "cell":
		r.flow.EndCell()
	case "nestcell":
		r.flow.EndInnerCell()
	case "row":
		r.flow.EndRow(r.row)
	case "trowd":
		r.row = document.Row{}
	case "clvmrg":
		r.row.Above = append(r.row.Above, len(r.row.Edges))
	case "clmrg":
		r.row.Before = append(r.row.Before, len(r.row.Edges))
	case "cellx":
		r.row.Edges = append(r.row.Edges, t.value)
	case "deff":
		r.defaultFont = t.value
	case "ansicpg":
		r.codePage = cmp.Or(t.value, codepage.Western)
	case "mac", "pc", "pca":
		r.codePage = map[string]int{"mac": 10000, "pc": 437, "pca": 850}[t.word]
	case "nofpages":
		r.metadata.Pages = max(t.value, 0)
	case "fromhtml":
		r.page = &bytes.Buffer{}
	case "htmlrtf":
		s.notInPage = t.value != 0
	case "htmltag":
		s.notInPage, s.font = false, noFont
	case "crauth", "prauth", "trauth", "srauth":
		r.noteChange(t.value)
	default:
		s.format(t)
		r.decoded(specialCharacter(t.word), *s)
	}
}

// format handles the control words that format characters.
func (s *state) format(t token) {
	on := t.value != 0
	switch t.word {
	case "f":
		s.font = t.value
	case "plain":
		*s = state{font: -1, fallbackLength: s.fallbackLength, inTable: s.inTable, notInPage: s.notInPage}
	case "super", "up", "sub", "dn", "nosupersub":
		s.Shift = document.Level
		if on {
			s.Shift = map[string]document.Shift{"super": document.Raised, "up": document.Raised, "sub": document.Lowered, "dn": document.Lowered}[t.word]
		}
	case "strike", "striked":
		s.Struck = on
	case "v":
		s.Hidden = on
	case "revised":
		s.inserted = on
	case "deleted":
		s.deleted = on
	case "revauth":
		s.insertedBy = t.value
	case "revauthdel":
		s.deletedBy = t.value
	}
}

func specialCharacter(word string) string {
	switch word {
	case "line":
		return "\n"
	case "tab", "~", "emspace", "enspace", "qmspace":
		return " "
	case "_":
		return "-"
	case "emdash":
		return "—"
	case "endash":
		return "–"
	case "bullet":
		return "•"
	case "lquote":
		return "‘"
	case "rquote":
		return "’"
	case "ldblquote":
		return "“"
	case "rdblquote":
		return "”"
	case "zwj":
		return "\u200d"
	case "zwnj":
		return "\u200c"
	}
	return ""
}
