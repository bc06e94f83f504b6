// Package doc reads Word 97-2003 documents, as [MS-DOC] specifies them.
package doc

import (
	"errors"
	"fmt"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// Stream is the name of the stream that identifies a compound file as a Word document.
const Stream = "WordDocument"

// Offsets and flags in the file information block (FIB), which is at the start of the stream.
const (
	fibVersion      = 0x02
	fibFlags        = 0x0a
	fibStoryLengths = 0x4c
	fibTables       = 0x9a

	word97          = 0xc0
	flagEncrypted   = 0x0100
	flagSecondTable = 0x0200
)

// The stories, which are Word's separate flows of text, in the order that they are stored.
const (
	mainStory = iota
	footnoteStory
	headerStory
	macroStory
	commentStory
	endnoteStory
	textBoxStory
	headerTextBoxStory
	storyCount
)

// Indexes of the structures in the table stream. Each list of notes has the index after the list of
// its references.
const (
	styleSheet         = 1
	footnoteReferences = 2
	commentReferences  = 4
	headerBounds       = 11
	characterPages     = 12
	paragraphPages     = 13
	fontNames          = 15
	pieceTable         = 33
	commentAuthors     = 36
	endnoteReferences  = 46
	editorNames        = 51
	listDefinitions    = 73
	listOverrides      = 74
)

var errDamaged = errors.New("the document is damaged: its text cannot be found")

type reader struct {
	w                 *document.Writer
	word, table, data ole.Bytes

	// text is indexed by character position.
	text       []uint16
	pieces     []piece
	characters runs
	paragraphs runs
	lists      lists
	styles     map[int]style
	fonts      map[int]codepage.Font
	editors    map[int]string
	// stories holds the position at which each story starts, followed by the end of the last.
	stories [storyCount + 1]int
	// notes are keyed by the position of their reference.
	notes map[int]note
	// objects holds the ids of the embedded files that the text has referred to.
	objects []int32
}

type note struct {
	label      string
	start, end int
}

// Extract writes the document as it reads with every tracked change accepted.
func Extract(file *ole.File, w *document.Writer, embedded ole.Nested) (artifact.Metadata, error) {
	r := &reader{w: w, word: file.Stream(Stream), notes: map[int]note{}}
	flags := r.word.U16(fibFlags)
	if flags&flagEncrypted != 0 {
		return artifact.Metadata{Format: "doc"}, document.ErrEncrypted
	}
	metadata := file.Metadata("doc")
	r.table = file.Stream(fmt.Sprintf("%dTable", flags/flagSecondTable&1))
	r.data = file.Stream("Data")
	if file.Err() != nil {
		return metadata, file.Err()
	}
	if r.word.U16(fibVersion) < word97 {
		return metadata, fmt.Errorf("%w: it is from Word 95 or earlier; save it as .docx", document.ErrUnsupported)
	}
	if err := r.readPieces(); err != nil {
		return metadata, err
	}
	for story := range storyCount {
		r.stories[story+1] = r.stories[story] + r.word.U32(fibStoryLengths+4*story)
	}
	if r.stories[mainStory+1] > len(r.text) {
		return metadata, errDamaged
	}
	r.characters = r.readRuns(characterPages)
	r.paragraphs = r.readRuns(paragraphPages)
	r.lists = r.readLists()
	r.fonts = r.readFonts()
	r.styles = r.readStyles()
	r.editors = readNames(r.structure(editorNames).From(6))
	r.readNotes()

	r.writeMargins("header")
	w.Break()
	r.lists.reset()
	r.write(r.stories[mainStory], r.stories[mainStory+1])
	r.lists.reset()
	w.Aside("text box", func() { r.write(r.stories[textBoxStory], r.stories[storyCount]) })
	r.writeMargins("footer")
	for _, id := range r.objects {
		if pool, name := file.Storage("ObjectPool"), fmt.Sprint("_", id); pool.Has(name) {
			embedded(pool.Storage(name))
		}
	}
	return metadata, nil
}

func (r *reader) structure(index int) ole.Bytes {
	return r.table.Slice(r.word.U32(fibTables+8*index), r.word.U32(fibTables+8*index+4))
}

// plex is Word's list structure (PLC): n+1 positions, then n entries of one size.
type plex struct {
	bytes       ole.Bytes
	count, size int
}

func newPlex(bytes ole.Bytes, size int) plex {
	return plex{bytes: bytes, count: max(len(bytes)-4, 0) / (4 + size), size: size}
}

func (p plex) position(i int) int { return p.bytes.U32(4 * i) }

func (p plex) entry(i int) ole.Bytes { return p.bytes.Slice(4*(p.count+1)+i*p.size, p.size) }

func (r *reader) readNotes() {
	authors := readNames(r.structure(commentAuthors))
	for _, kind := range []struct {
		label                   string
		references, size, story int
	}{
		{"footnote", footnoteReferences, 2, footnoteStory},
		{"endnote", endnoteReferences, 2, endnoteStory},
		{"comment", commentReferences, 30, commentStory},
	} {
		references, bounds := newPlex(r.structure(kind.references), kind.size), newPlex(r.structure(kind.references+1), 0)
		for i := range references.count {
			label := kind.label
			start := r.stories[kind.story]
			if kind.story == commentStory {
				label = document.CommentLabel(authors[references.entry(i).U16(20)])
			}
			r.notes[references.position(i)] = note{label, start + bounds.position(i), start + bounds.position(i+1)}
		}
	}
}

// writeMargins writes the headers or the footers. The header story starts with six note separators,
// which are skipped. Then each section has six entries: two headers, two footers, and the first
// page's header and footer.
func (r *reader) writeMargins(kind string) {
	bounds := newPlex(r.structure(headerBounds), 0)
	start := r.stories[headerStory]
	for i := 6; i < bounds.count && !r.w.Full(); i++ {
		if isHeader := i%6 < 2 || i%6 == 4; isHeader == (kind == "header") {
			end := min(start+bounds.position(i+1), r.stories[headerStory+1])
			r.w.HeldMargin(kind, r.w.Hold(func() { r.write(start+bounds.position(i), end) }))
		}
	}
}
