package rtf

import (
	"strings"
	"time"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

// destination handles a control word that sends its group's text somewhere other than the current
// paragraph, and reports whether it read to the end of the group. An unknown word that \* marks as
// optional is skipped with its group.
func (r *reader) destination(word string, s state, optional bool) (groupEnded bool) {
	switch word {
	case "fonttbl":
		r.fontTable()
	case "footnote":
		if ahead, _ := r.source.Peek(len(`\ftnalt`)); string(ahead) == `\ftnalt` {
			word = "endnote"
		}
		r.w.Aside(word, func() { r.story(s) })
	case "shptxt", "dptxbxtext":
		r.w.Aside("text box", func() { r.story(s) })
	case "annotation":
		r.w.HeldNote(document.CommentLabel(r.commentAuthor), r.hold(s))
	case "atnauthor":
		r.commentAuthor = r.capture(s)
	case "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf":
		r.w.HeldMargin(word[:len("header")], r.hold(s))
	case "title":
		r.metadata.Title = r.capture(s)
	case "author":
		r.metadata.Author = r.capture(s)
	case "creatim":
		r.metadata.Created = r.timestamp()
	case "revtim":
		r.metadata.Modified = r.timestamp()
	case "listtext", "pntext":
		if marker := listMarker(r.capture(s)); marker != "" {
			r.decoded(marker+" ", state{deleted: s.deleted, deletedBy: s.deletedBy, notInPage: true})
		}
	case "revtbl":
		r.editors = strings.Split(r.capture(s), ";")
	case "fldinst":
		r.field(s)
	case "fldrslt": // Word leaves the result of a symbol field empty.
		symbol, before := r.fieldSymbol, r.flow.Len()
		r.fieldSymbol = ""
		r.group(s)
		if r.flow.Len() == before {
			r.decoded(symbol, s)
		}
	case "objdata":
		r.readObject(s)
	case "nesttableprops":
		r.flow.EndInnerRow()
		r.skip(nil)
	case "info":
		r.capture(s)
	case "upr": // The same text follows twice: in a code page, then in Unicode.
		if r.next().kind == groupStart {
			r.skip(nil)
		}
		return false
	case "ud", "shpinst", "do", "htmltag":
		return false
	case "pict", "stylesheet", "colortbl", "listtable", "listoverridetable", "filetbl",
		"sp", "shprslt", "nonshppict", "nonesttables", "xe", "tc", "txe", "pn", "template", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc":
		r.skip(nil)
	default:
		if optional {
			r.skip(nil)
		}
		return optional
	}
	return true
}

// hold reads the rest of a group as one line, which starts with no formatting.
func (r *reader) hold(s state) document.Held {
	s.Style = document.Style{}
	page := r.page
	r.page = nil
	defer func() { r.page = page }()
	return r.w.Hold(func() { r.story(s) })
}

// capture is hold for a name or a code, which gets no marks.
func (r *reader) capture(s state) string {
	outer := r.unmarked
	r.unmarked = true
	defer func() { r.unmarked = outer }()
	return r.hold(s).Text
}

// field reads the code of a field.
func (r *reader) field(s state) {
	if code := r.capture(s); r.page == nil && !s.deleted {
		r.fieldSymbol = r.w.Field(code)
	}
}

// listMarker returns "-" for any bullet, since most are glyphs of a symbol font.
func listMarker(marker string) string {
	if marker != "" && !strings.ContainsAny(marker, "0123456789.)") && len([]rune(marker)) == 1 {
		return "-"
	}
	return marker
}

// skip reads to the end of the current group. If visit is not nil, it is called with each token.
func (r *reader) skip(visit func(token)) {
	for open := 1; open > 0; {
		t := r.next()
		switch t.kind {
		case endOfFile:
			r.err = document.ErrCutOff
			return
		case groupStart:
			open++
		case groupEnd:
			open--
		}
		if visit != nil {
			visit(t)
		}
	}
}

func (r *reader) fontTable() {
	pages := map[int]int{
		0: codepage.Western, 2: symbolPage, 77: 10000, 89: 10007, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253,
		162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
	}
	font, name, inExtra := 0, "", false
	r.skip(func(t token) {
		// A font's name may be mixed with groups that hold its classification or a second name.
		inExtra = t.word == "*" || inExtra && t.kind != groupEnd
		if t.kind == textByte && !inExtra && len(name) < maxFontNameBytes {
			name += string(rune(t.value))
			r.fonts[font] = codepage.FontNamed(name)
		}
		switch t.word {
		case "f":
			font, name = t.value, ""
		case "fcharset":
			r.fontPages[font] = pages[t.value]
		case "cpg":
			r.fontPages[font] = t.value
		}
	})
}

func (r *reader) timestamp() string {
	parts := map[string]int{}
	r.skip(func(t token) { parts[t.word] = t.value })
	return document.Timestamp(time.Date(parts["yr"], time.Month(parts["mo"]), parts["dy"], parts["hr"], parts["min"], parts["sec"], 0, time.UTC))
}
