package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	linkLabel = "[link] "
	// maxEditors keeps the line about tracked changes short.
	maxEditors = 50
)

// Aside calls write, and puts its text after the current line with the prefix "[label]". A
// footnote, comment or text box therefore never splits the sentence or row that it is anchored in.
func (w *Writer) Aside(label string, write func()) {
	var lines []string
	outer := w.draft
	waiting := w.asides
	w.draft = draft{aside: &lines}
	w.line.Style.Hidden = outer.line.Style.Hidden
	w.asides = nil
	write()
	w.Break()
	if len(lines) > 0 {
		label = "[" + Clean(label) + "] "
		lines[0] = label + strings.TrimSpace(lines[0])
		w.asideBytes += len(label)
	}
	w.draft = outer
	w.asides = append(waiting, lines...)
}

// Note is an Aside of one line.
func (w *Writer) Note(label, text string) { w.Aside(label, func() { w.Text(text) }) }

// Margin writes a header or footer as a Note. The same text is written only once, however often it
// is repeated.
func (w *Writer) Margin(label, text string) { w.HeldMargin(label, Held{Text: Clean(text)}) }

// Held is a line that was read before its place in the text was known, with the notes that follow it.
type Held struct {
	Text  string
	notes []string
}

// Hold is Capture for text that is written later, or never.
func (w *Writer) Hold(write func()) Held {
	waiting, style := w.asides, w.Style()
	w.asides = nil
	w.SetStyle(Style{})
	held := Held{Text: w.Capture(write)}
	held.notes = w.asides
	w.asides = waiting
	w.SetStyle(style)
	return held
}

// HeldNote is Note for a held line.
func (w *Writer) HeldNote(label string, held Held) {
	w.Aside(label, func() {
		w.Text(held.Text)
		w.asides = append(w.asides, held.notes...)
	})
}

// HeldMargin is Margin for a held line.
func (w *Writer) HeldMargin(label string, held Held) {
	if key := strings.Join(append([]string{held.Text}, held.notes...), "\n"); !w.margins[key] {
		w.margins[key] = true
		w.HeldNote(label, held)
	}
}

// Link notes the target of a link in the current line, unless the line shows it. A place in the
// same document, a script and inline data are no targets.
func (w *Writer) Link(target string) {
	target = Clean(target)
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	if target == "" || target[0] == '#' || scheme == "javascript" || scheme == "data" || scheme == "cid" || w.full {
		return
	}
	w.asides = append(w.asides, linkLabel+target)
	w.asideBytes += len(linkLabel) + len(target)
}

// Links is Link for text that has been written already, such as a page of a PDF.
func (w *Writer) Links(targets []string, text string) {
	for _, target := range targets {
		w.Link(target)
	}
	w.asides = withoutShownLinks(w.asides, text)
}

// withoutShownLinks drops the links whose target is a word of line, or is noted already.
func withoutShownLinks(asides []string, line string) []string {
	var shown map[string]bool
	return slices.DeleteFunc(asides, func(aside string) bool {
		target, isLink := strings.CutPrefix(aside, linkLabel)
		if !isLink {
			return false
		}
		if shown == nil {
			shown = map[string]bool{}
			for word := range strings.FieldsSeq(line) {
				shown[bareAddress(word)] = true
			}
		}
		address := bareAddress(target)
		repeated := shown[address]
		shown[address] = true
		return repeated
	})
}

// bareAddress removes the punctuation around an address, and the schemes that people leave out.
func bareAddress(address string) string {
	address = strings.TrimFunc(address, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		address = strings.TrimPrefix(address, scheme)
	}
	return address
}

// TrackedChange records that the document has a change that nobody has accepted or rejected yet.
func (w *Writer) TrackedChange(author string) {
	author = cmp.Or(Clean(author), "an unknown author")
	if !slices.Contains(w.editors, author) && len(w.editors) <= maxEditors {
		w.editors = append(w.editors, author)
	}
}

func (w *Writer) writeEditors() {
	w.Paragraph()
	if len(w.editors) > maxEditors {
		w.editors[maxEditors] = "others"
	}
	if len(w.editors) > 0 {
		w.Line("[tracked changes] Pending changes by " + strings.Join(w.editors, ", ") + " are shown as if accepted.")
	}
}
