package xls

import (
	"cmp"
	"math"
	"slices"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/sheet"
)

type cell struct {
	row, column int
	text        string
}

type aside struct{ label, text string }

// worksheet collects a sheet before it is written, since its records may come in any order.
type worksheet struct {
	w *document.Writer

	// The shared strings, styles and encoding are the workbook's.
	strings  []sheet.Text
	styles   *sheet.Styles
	encoding stringEncoding

	cells      []cell
	grid       *sheet.Grid
	hiddenRows map[int]bool
	// storages names the embedded files.
	storages []string
	asides   []aside
	// object is the id of the latest drawing object, and objectTexts maps such ids to indexes in
	// asides.
	object      int
	objectTexts map[int]int
	// formula is the start of the latest formula record, whose text result follows it.
	formula ole.Bytes
}

// writeSheet writes one sheet, and reports whether it was complete.
func (w *workbook) writeSheet(stream ole.Bytes) bool {
	if stream.U16(0) != recordBegin {
		return false
	}
	const chartSheet = 0x20
	s := &worksheet{
		w: w.w, strings: w.strings, styles: &w.styles, encoding: w.encoding,
		grid: sheet.NewGrid(w.w), hiddenRows: map[int]bool{}, objectTexts: map[int]int{},
	}
	depth := 0
	for r := range records(stream) {
		switch {
		case r.kind == recordBegin:
			depth++
		case r.kind == recordEnd:
			depth--
			if depth == 0 {
				s.write()
				w.writeEmbedded(s.storages)
				return true
			}
		case r.kind == recordChartText:
			r.skip(2)
			s.asides = append(s.asides, aside{"chart", s.encoding.text(r, 1)})
		case depth == 1 && stream.U16(6) != chartSheet: // A chart keeps copies of its data as cells.
			s.read(r)
		}
	}
	return false
}

func (w *workbook) writeEmbedded(storages []string) {
	slices.Sort(storages)
	for _, name := range slices.Compact(storages) {
		if name != "" && w.file.Has(name) {
			w.embedded(w.file.Storage(name))
		}
	}
}

func (s *worksheet) read(r *record) {
	// A cell's record starts with its row, column and style.
	data := r.data
	style := r.data.U16(4)
	switch r.kind {
	case recordSharedText:
		if index := data.U32(6); index < len(s.strings) {
			s.add(data, s.styles.Text(style, s.strings[index]))
		} else {
			s.w.Omit("some cells refer to text that the file does not hold")
		}
	case recordLabel, recordRichLabel:
		r.skip(6)
		s.add(data, s.styles.Text(style, s.encoding.richText(r, 2)))
	case recordNumber:
		s.add(data, s.styles.Number(style, data.Float(6)))
	case recordRK, recordManyRK:
		for i := range (len(data) - 4) / 6 {
			text := s.styles.Number(data.U16(4+6*i), packedNumber(uint32(data.U32(6+6*i))))
			s.cells = append(s.cells, cell{data.U16(0), data.U16(2) + i, text})
		}
	case recordBoolean:
		s.add(data, s.styles.Value(style, booleanOrError(data.U8(6), data.U8(7) != 0)))
	case recordFormula:
		const isBoolean, isError = 1, 2
		s.formula = data
		if data.U16(12) != 0xffff {
			s.add(data, s.styles.Number(style, data.Float(6)))
		} else if kind := data.U8(6); kind == isBoolean || kind == isError {
			s.add(data, s.styles.Value(style, booleanOrError(data.U8(8), kind == isError)))
		}
	case recordResult:
		s.add(s.formula, s.styles.Text(s.formula.U16(4), s.encoding.richText(r, 2)))
	default:
		s.readLayout(r)
	}
}

func (s *worksheet) readLayout(r *record) {
	const rowHidden, columnsHidden = 0x20, 0x01
	switch data := r.data; r.kind {
	case recordMerges:
		for area := data.From(2); len(area) >= 8; area = area.From(8) {
			s.grid.Merge(sheet.Range{FirstRow: area.U16(0) + 1, LastRow: area.U16(2) + 1, FirstColumn: area.U16(4), LastColumn: area.U16(6)})
		}
	case recordRow:
		s.hiddenRows[data.U16(0)] = data.U16(12)&rowHidden != 0
	case recordColumns:
		if data.U16(8)&columnsHidden != 0 || data.U16(4) == 0 {
			s.grid.HideColumns(data.U16(0), data.U16(2))
		}
	case recordLink:
		s.grid.Link(data.U16(0)+1, linkTarget(data.From(24)))
	case recordRule:
		if strikes(data.From(6)) {
			s.w.Doubt(sheet.StruckByRule)
		}
	default:
		s.readAside(r)
	}
}

// strikes reports whether the format (DXFN) of a conditional rule strikes text out.
func strikes(format ole.Bytes) bool {
	const hasNumberFormat, hasFont, struck = 1 << 25, 1 << 26, 0x80
	font := format.From(6)
	if isCustom := format.U16(4)&1 != 0; format.U32(0)&hasNumberFormat != 0 && isCustom {
		font = font.From(font.U16(0))
	} else if format.U32(0)&hasNumberFormat != 0 {
		font = font.From(2)
	}
	return format.U32(0)&hasFont != 0 && font.U32(68)&^font.U32(88)&struck != 0
}

func (s *worksheet) readAside(r *record) {
	data := r.data
	switch r.kind {
	case recordHeader, recordFooter:
		label := "header"
		lengthSize := 1
		if r.kind == recordFooter {
			label = "footer"
		}
		if s.encoding.isUnicode {
			lengthSize = 2
		}
		s.asides = append(s.asides, aside{label, sheet.MarginText(s.encoding.text(r, lengthSize))})
	case recordObject:
		s.object = data.U16(6)
		s.storages = append(s.storages, embeddedStorage(data))
	case recordObjectText:
		s.objectTexts[s.object] = len(s.asides)
		s.asides = append(s.asides, aside{"text box", s.encoding.objectText(r)})
	case recordNote:
		name := sheet.CellName(data.U16(2), data.U16(0)+1)
		if !s.encoding.isUnicode {
			r.skip(4)
			s.asides = append(s.asides, aside{sheet.CommentLabel("", name), s.encoding.text(r, 2)})
		} else if index, ok := s.objectTexts[data.U16(6)]; ok {
			r.skip(8)
			s.asides[index].label = sheet.CommentLabel(s.encoding.text(r, 2), name)
		}
	}
}

func (s *worksheet) add(place ole.Bytes, text string) {
	s.cells = append(s.cells, cell{place.U16(0), place.U16(2), text})
}

func (s *worksheet) write() {
	slices.SortStableFunc(s.cells, func(a, b cell) int { return cmp.Compare(a.row, b.row) })
	for i, c := range s.cells {
		s.grid.Set(c.column, c.text)
		if i+1 == len(s.cells) || s.cells[i+1].row != c.row {
			if s.hiddenRows[c.row] {
				s.grid.HideRow()
			}
			s.grid.EndRow(c.row + 1)
			if s.w.Full() {
				return
			}
		}
	}
	for _, a := range s.asides {
		if a.label == "header" || a.label == "footer" {
			s.w.Margin(a.label, a.text)
		} else {
			s.w.Note(a.label, a.text)
		}
	}
}

// packedNumber reads an RK value: thirty bits of an integer or a double, perhaps in hundredths.
func packedNumber(packed uint32) float64 {
	value := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&2 != 0 {
		value = float64(int32(packed) >> 2)
	}
	if packed&1 != 0 {
		value /= 100
	}
	return value
}

func booleanOrError(value int, isError bool) string {
	if !isError {
		return sheet.Boolean(value != 0)
	}
	return map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!", 0x1d: "#NAME?", 0x24: "#NUM!", 0x2a: "#N/A"}[value]
}
