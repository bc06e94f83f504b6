package doc

import (
	"sort"

	"golang.org/x/text/encoding/charmap"

	"bothy.example/bothy/worker/internal/ole"
)

// piece is a stretch of text that is stored in one place, in one or two bytes a character.
type piece struct {
	start, end, offset, width int
	// changes are properties that Word's "fast save" applied to the whole piece.
	changes ole.Bytes
}

// readPieces assembles the text from the piece table. The file may also hold deleted text, which no
// piece refers to.
func (r *reader) readPieces() error {
	const changesMark, piecesMark, narrow = 1, 2, 1 << 30
	table := r.structure(pieceTable)
	changes := map[int]ole.Bytes{}
	for ; table.U8(0) == changesMark; table = table.From(3 + table.U16(1)) {
		changes[len(changes)<<1|1] = table.Slice(3, table.U16(1))
	}
	if table.U8(0) != piecesMark {
		return errDamaged
	}
	list := newPlex(table.Slice(5, table.U32(1)), 8)
	for i := range list.count {
		p := piece{start: len(r.text), offset: list.entry(i).U32(2), width: 2, changes: changes[list.entry(i).U16(6)]}
		if p.offset&narrow != 0 {
			p.offset = (p.offset &^ narrow) / 2
			p.width = 1
		}
		length := list.position(i+1) - list.position(i)
		stored := r.word.Slice(p.offset, length*p.width)
		if len(stored) != length*p.width || len(r.text)+length > len(r.word) {
			return errDamaged
		}
		if p.width == 2 {
			r.text = append(r.text, stored.Units(true)...)
		} else {
			for _, c := range stored {
				r.text = append(r.text, uint16(charmap.Windows1252.DecodeByte(c)))
			}
		}
		p.end = len(r.text)
		r.pieces = append(r.pieces, p)
	}
	return nil
}

// locate returns the piece that holds a character, and the character's offset in the stream.
func (r *reader) locate(position int) (found piece, offset int) {
	found = r.pieces[sort.Search(len(r.pieces), func(i int) bool { return r.pieces[i].start > position })-1]
	return found, found.offset + (position-found.start)*found.width
}
