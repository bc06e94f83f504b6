package tree

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/table"
)

// alignColumns gives every row of a merged table the merged columns and separator.
func (m *merger) alignColumns(v versions, rows []*content.Unit) (columns []string, aligned []*content.Unit) {
	if v.theirs == nil || v.mine == nil || len(rows) == 0 {
		return v.any().Columns, rows
	}
	if slices.Equal(v.theirs.Columns, v.mine.Columns) && separatorOf(v.theirs) == separatorOf(v.mine) {
		return v.theirs.Columns, rows
	}
	if v.base == nil || slices.ContainsFunc(rows, func(row *content.Unit) bool { return row.Kind != content.Row }) {
		m.tangle(v.theirs.ID)
		whole := m.preferredAt(v.theirs.ID).unit(v.theirs.ID)
		return whole.Columns, whole.Children
	}
	shape := tableShape{
		columns:   mergeColumns(v.base.Columns, v.theirs.Columns, v.mine.Columns),
		separator: separatorOf(changedIn(v, separatorOf)),
		requote:   separatorOf(v.theirs) != separatorOf(v.mine),
		position:  map[string]int{},
	}
	for _, column := range slices.Concat(v.theirs.Columns, v.mine.Columns) {
		shape.position[column] = removedColumn
	}
	for i, column := range shape.columns {
		shape.position[column] = i
	}
	for _, row := range rows {
		aligned = append(aligned, m.alignRow(row, shape))
	}
	return shape.columns, aligned
}

const removedColumn = -1

type tableShape struct {
	columns   []string
	separator string
	// requote means that a cell may come from a file with another separator.
	requote  bool
	position map[string]int
}

func separatorOf(table *content.Unit) string {
	if len(table.Children) == 0 {
		return ""
	}
	return table.Children[0].Joint
}

// mergeColumns puts each side's new columns after the column that they follow there.
func mergeColumns(base, theirs, mine []string) []string {
	shared, _ := mergeOrders(base, theirs, mine, theirOrder)
	after := map[string][]string{}
	known, kept := map[string]bool{}, map[string]bool{}
	for _, column := range base {
		known[column] = true
	}
	for _, column := range shared {
		known[column], kept[column] = true, true
	}
	for _, side := range [][]string{theirs, mine} {
		anchor := ""
		for _, column := range side {
			if kept[column] {
				anchor = column
			} else if !known[column] {
				known[column], after[anchor] = true, append(after[anchor], column)
			}
		}
	}
	columns := after[""]
	for _, column := range shared {
		columns = append(append(columns, column), after[column]...)
	}
	return columns
}

func (m *merger) alignRow(row *content.Unit, shape tableShape) *content.Unit {
	cells := make([]*content.Unit, len(shape.columns))
	for _, cell := range row.Children {
		switch at, known := shape.position[cell.Key]; {
		case !known:
			cells = append(cells, cell)
		case at != removedColumn:
			cells[at] = cell
		case cell.Value != "":
			// One side removed the column in which the other wrote this.
			m.tangle(row.ID)
		}
	}
	if m.isShort(row.ID) {
		for len(cells) > 1 && cells[len(cells)-1] == nil {
			cells = cells[:len(cells)-1]
		}
	}
	aligned := *row
	aligned.Children, aligned.Gaps, aligned.Joint = cells, slices.Repeat([]string{shape.separator}, max(len(cells)-1, 0)), shape.separator
	for i, cell := range cells {
		if cell == nil {
			cells[i] = &content.Unit{Kind: content.Cell, Key: shape.columns[i], Unique: true, ID: row.ID ^ content.ID(xxhash.Sum64String(shape.columns[i]))}
			if row.Open != "" {
				cells[i].Text = " "
			}
		} else if shape.requote {
			quoted := *cell
			quoted.Text = table.Quoted(cell, shape.separator)
			cells[i] = &quoted
		}
	}
	return content.Joined(aligned)
}

// isShort reports whether a row leaves out its last cells, as a title does.
func (m *merger) isShort(row content.ID) bool {
	return slices.ContainsFunc(m.sides(), func(side *version) bool {
		at := side.nodes[row]
		return at.unit != nil && len(at.unit.Children) < len(at.parent.Columns)
	})
}
