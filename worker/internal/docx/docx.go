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
	styles styles
	lists  map[string]*instance
	// tableStyle is the look that the innermost table gives its text.
	tableStyle document.Style
	// deletedObjects holds the ids of embedded files whose deletion is tracked.
	deletedObjects []string
	// notes holds footnotes, endnotes and comments until the text refers to them.
	notes     map[noteKey]note
	noteOrder []noteKey
	fields    []field
}

type noteKey struct{ kind, id string }

type note struct {
	label string
	text  document.Held
}

// Extract writes the document as it reads with every tracked change accepted.
func Extract(main ooxml.Part, w *document.Writer, nested document.Nested, embedded document.Embedded) (artifact.Metadata, error) {
	metadata := ooxml.Metadata(main, "docx")
	r := &reader{w: w, nested: nested, lists: map[string]*instance{}, notes: map[noteKey]note{}}
	r.styles = styles{runs: document.Formats[string]{}, paragraphs: map[string]paragraphProperties{}}
	main.Each("styles", r.readStyles)
	main.Each("numbering", r.readLists)
	r.tableStyle = r.styles.defaults
	for _, kind := range []string{"comment", "footnote", "endnote"} {
		main.Each(kind+"s", r.readNotes)
	}
	r.writeMargins(main, "header")
	w.Break()
	r.part = main
	r.resetLists()
	main.XML(r.write)
	for _, key := range r.noteOrder {
		r.writeNote(key) // Some notes have no anchor, such as replies to comments.
	}
	r.writeMargins(main, "footer")
	main.Embedded(embedded, r.deletedObjects...)
	for _, kind := range []string{"header", "footer", "footnotes", "endnotes", "comments"} {
		for _, name := range main.Related(kind) {
			ooxml.Open(main.Archive, name).Embedded(embedded)
		}
	}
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
		r.notes[key] = note{label, r.w.Hold(func() { r.write(element) })}
		r.noteOrder = append(r.noteOrder, key)
	}
}

func (r *reader) writeNote(key noteKey) {
	r.w.HeldNote(r.notes[key].label, r.notes[key].text)
	delete(r.notes, key)
}

func (r *reader) writeMargins(main ooxml.Part, kind string) {
	main.Each(kind, func(part ooxml.Part, root markup.Element) {
		r.part = part
		r.w.HeldMargin(kind, r.w.Hold(func() { r.write(root) }))
	})
}
