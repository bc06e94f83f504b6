package doc

import (
	"iter"
	"slices"
	"sort"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// The property modifiers (sprms) that affect the text.
const (
	sprmDeleted              = 0x0800
	sprmInserted             = 0x0801
	sprmStruck               = 0x0837
	sprmHidden               = 0x083c
	sprmInTable              = 0x2416
	sprmRowEnd               = 0x2417
	sprmInnerCellEnd         = 0x244b
	sprmInnerRowEnd          = 0x244c
	sprmListLevel            = 0x260a
	sprmScript               = 0x2a48
	sprmDoubleStruck         = 0x2a53
	sprmList                 = 0x460b
	sprmInsertedBy           = 0x4804
	sprmDeletedBy            = 0x4863
	sprmCharacterStyle       = 0x4a30
	sprmFont                 = 0x4a4f
	sprmOtherFont            = 0x4a51
	sprmHugeProperties       = 0x6646
	sprmObject               = 0x6a03
	sprmSymbol               = 0x6a09
	sprmParagraphReformatted = 0xc66f
	sprmReformatted          = 0xca89
	sprmDefineTable          = 0xd608
	sprmVerticalMerge        = 0xd62b
)

const pageBytes = 512

// run holds the properties of the stream's bytes from start to end. A paragraph's properties begin
// with its style.
type run struct {
	start, end int
	properties ole.Bytes
}

type runs []run

// readRuns reads the pages of character or paragraph properties.
func (r *reader) readRuns(index int) (all runs) {
	pages := newPlex(r.structure(index), 4)
	for i := range min(pages.count, len(r.word)/pageBytes) {
		page := r.word.Slice(pages.entry(i).U32(0)&0x3fffff*pageBytes, pageBytes)
		count := page.U8(pageBytes - 1)
		for j := range count {
			var properties ole.Bytes
			if index == characterPages {
				if at := 2 * page.U8(4*(count+1)+j); at > 0 {
					properties = page.Slice(at+1, page.U8(at))
				}
			} else if at := 2 * page.U8(4*(count+1)+13*j); at > 0 && page.U8(at) > 0 {
				properties = page.Slice(at+1, 2*page.U8(at)-1)
			} else if at > 0 {
				properties = page.Slice(at+2, 2*page.U8(at+1))
			}
			all = append(all, run{page.U32(4 * j), page.U32(4*j + 4), properties})
		}
	}
	return all
}

func (all runs) at(offset int) ole.Bytes {
	if i := sort.Search(len(all), func(i int) bool { return all[i].end > offset }); i < len(all) && all[i].start <= offset {
		return all[i].properties
	}
	return nil
}

// modifiers yields each sprm in the lists with its operand. The sprm's top bits give the operand's
// size.
func modifiers(lists ...ole.Bytes) iter.Seq2[int, ole.Bytes] {
	return func(yield func(int, ole.Bytes) bool) {
		for _, list := range lists {
			for len(list) > 2 {
				sprm := list.U16(0)
				size := [8]int{1, 1, 2, 4, 2, 2, 1 + list.U8(2), 3}[sprm>>13]
				if sprm == sprmDefineTable {
					size = 1 + list.U16(2)
				}
				if !yield(sprm, list.Slice(2, size)) {
					return
				}
				list = list.From(2 + size)
			}
		}
	}
}

type paragraph struct {
	inTable, endsRow, endsInnerCell, endsInnerRow bool
	style, list, level                            int
	row                                           document.Row
}

// paragraphEndingAt reads a paragraph's properties, which are stored with its last character.
func (r *reader) paragraphEndingAt(position int) paragraph {
	holder, offset := r.locate(position)
	stored := r.paragraphs.at(offset)
	p := paragraph{style: stored.U16(0)}
	own := stored.From(2)
	if own.U16(0) == sprmHugeProperties {
		own = r.data.Slice(own.U32(2)+2, r.data.U16(own.U32(2)))
	}
	for sprm, operand := range modifiers(slices.Concat(r.styles[p.style].paragraph, []ole.Bytes{own, holder.changes})...) {
		on := operand.U8(0) != 0
		switch sprm {
		case sprmInTable:
			p.inTable = on
		case sprmRowEnd:
			p.endsRow = on
		case sprmInnerCellEnd:
			p.endsInnerCell = on
		case sprmInnerRowEnd:
			p.endsInnerRow = on
		case sprmListLevel:
			p.level = operand.U8(0)
		case sprmList:
			p.list = int(int16(operand.U16(0)))
			p.list = max(p.list, -p.list) // The sign concerns only indentation.
		case sprmParagraphReformatted:
			r.noteReformatting(operand)
		case sprmVerticalMerge:
			if operand.U8(2) == 1 {
				p.row.Above = append(p.row.Above, operand.U8(1))
			}
		case sprmDefineTable:
			cells := operand.U8(2)
			p.row.Edges = nil
			for i := range cells {
				p.row.Edges = append(p.row.Edges, int(int16(operand.U16(5+2*i))))
				if operand.U16(3+2*(cells+1)+20*i)>>5&3 == 1 {
					p.row.Above = append(p.row.Above, i)
				}
			}
		}
	}
	return p
}
