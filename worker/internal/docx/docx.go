// Package docx reads Word documents. It marks no pages, since a document has none until it is laid
// out. The page breaks that Word records are incomplete, and other programs record none.
package docx

import (
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
)

type reader struct {
	w      *document.Writer
	nested document.Nested
	part   ooxml.Part
	lists  *lists
	// notes holds footnotes, endnotes and comments until the text refers to them.
	notes     map[noteKey]note
	noteOrder []noteKey
	// fields has an entry for each open field. It is true while the reader is in the field's code,
	// which is hidden, and false in its result.
	fields []bool
}

type noteKey struct{ kind, id string }

type note struct{ label, text string }

// Extract writes the document as it reads with every tracked change accepted.
func Extract(main ooxml.Part, w *document.Writer, nested document.Nested) (artifact.Metadata, error) {
	metadata := ooxml.Metadata(main, "docx")
	r := &reader{w: w, nested: nested, lists: readLists(main), notes: map[noteKey]note{}}
	for _, kind := range []string{"comment", "footnote", "endnote"} {
		main.Each(kind+"s", r.readNotes)
	}
	r.writeMargins(main, "header")
	w.Break()
	r.part = main
	main.XML(r.write)
	for _, key := range r.noteOrder {
		r.writeNote(key) // Some notes have no anchor, such as replies to comments.
	}
	r.writeMargins(main, "footer")
	return metadata, main.Archive.Err()
}

func (r *reader) readNotes(part ooxml.Part, root markup.Element) {
	r.part = part
	for element := range root.Children() {
		if kind := element.Attr("type"); kind != "" && kind != "normal" {
			continue // A separator line.
		}
		key := noteKey{element.Name, element.Attr("id")}
		label := element.Name
		if label == "comment" {
			label = document.CommentLabel(element.Attr("author"))
		}
		r.notes[key] = note{label, r.w.Capture(func() { r.write(element) })}
		r.noteOrder = append(r.noteOrder, key)
	}
}

func (r *reader) writeNote(key noteKey) {
	r.w.Note(r.notes[key].label, r.notes[key].text)
	delete(r.notes, key)
}

func (r *reader) writeMargins(main ooxml.Part, kind string) {
	main.Each(kind, func(part ooxml.Part, root markup.Element) {
		r.part = part
		r.w.Margin(kind, r.w.Capture(func() { r.write(root) }))
	})
}
