package ppt

import (
	"maps"
	"slices"

	"bothy.example/bothy/worker/internal/document"
)

const (
	maxDepth = 100

	optionWordArt = 0x00c0
	optionTable   = 0x039f
	optionFlags   = 0x03bf
)

func (r *reader) write(current record, depth int) {
	switch {
	case depth > maxDepth:
		r.w.Omit("some shapes are nested too deeply")
	case current.kind == recordClientData:
		r.w.Link(r.linkOf(current.child(recordAction)))
		id := current.child(recordObjectReference).data.U32(0)
		if file, ok := r.files[id]; ok {
			r.slideFiles = append(r.slideFiles, file)
			delete(r.files, id)
		}
	case current.kind == recordOptions:
		_, wordArt := current.option(optionWordArt)
		r.w.Line(wordArt.Text(true))
	case current.kind == recordComment:
		texts := stringsIn(current)
		r.w.Note(document.CommentLabel(texts[0]), texts[1])
	case current.kind == recordMargins:
		texts := stringsIn(current)
		r.w.Margin("header", texts[1])
		r.w.Margin("footer", texts[2])
	case current.kind == recordGroup && isTable(current):
		r.table(current, depth)
	case current.isContainer, current.kind == recordTagData:
		hidden := r.w.Style().Hidden || isHidden(current)
		r.w.Styled(document.Format{Hidden: &hidden}, func() { r.writeAll(slices.Collect(current.children()), depth+1) })
	}
}

// writeAll writes a list of records, in which each text is followed by the records that describe it.
func (r *reader) writeAll(records []record, depth int) {
	for i, current := range records {
		if current.kind != recordWideText && current.kind != recordNarrowText {
			r.write(current, depth)
			continue
		}
		following := records[i+1:]
		if end := slices.IndexFunc(following, func(next record) bool {
			return next.kind == recordTextHeader || next.kind == recordWideText || next.kind == recordNarrowText
		}); end >= 0 {
			following = following[:end]
		}
		r.writeText(current, following)
	}
}

// isHidden reports whether a shape is hidden. A group's first shape has the group's properties.
func isHidden(shape record) bool {
	const hidden = 0x00020002 // The flag, and the bit that says that it is in use.
	if shape.kind == recordGroup {
		shape = shape.child(recordShape)
	}
	flags, _ := shape.child(recordOptions).option(optionFlags)
	return flags&hidden == hidden
}

// stringsIn returns a container's strings by their instance.
func stringsIn(container record) map[int]string {
	texts := map[int]string{}
	for child := range container.children() {
		if child.kind == recordString {
			texts[child.instance] = child.data.Text(true)
		}
	}
	return texts
}

func isTable(group record) bool {
	flags, _ := group.child(recordShape).child(recordExtraOptions).option(optionTable)
	return flags&1 != 0
}

// table writes a table. The file stores it only as a group of boxes, so rows and columns are
// inferred from their positions.
func (r *reader) table(group record, depth int) {
	type box struct {
		left, bottom int32
		text         string
	}
	rows := map[int32][]box{}
	lefts := map[int32]bool{}
	for shape := range group.children() {
		anchor := shape.child(recordChildAnchor).data
		if text := r.w.Capture(func() { r.write(shape, depth+1) }); text != "" {
			left, top := int32(anchor.U32(0)), int32(anchor.U32(4))
			rows[top] = append(rows[top], box{left, int32(anchor.U32(12)), text})
			lefts[left] = true
		}
	}
	columns := slices.Sorted(maps.Keys(lefts))
	table := r.w.Table()
	reaching := map[int]int32{} // How far down each column's latest cell goes.
	for _, top := range slices.Sorted(maps.Keys(rows)) {
		for column, bottom := range reaching {
			if bottom > top+1 {
				table.Continue(column)
			} else {
				delete(reaching, column)
			}
		}
		for _, cell := range rows[top] {
			column, _ := slices.BinarySearch(columns, cell.left)
			table.Set(column, cell.text)
			reaching[column] = cell.bottom
		}
		table.EndRow()
	}
}
