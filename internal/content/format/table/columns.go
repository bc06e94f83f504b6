package table

import (
	"slices"
	"strconv"

	"bothy.example/bothy/internal/content"
)

// maxComparedColumns bounds the pairs of columns whose values are compared.
const maxComparedColumns = 2500

// columns returns a key for each column. A column that an earlier version has keeps its key
// there, whether it is known by its name or, once renamed, by its values.
func (g grid) columns(earlier *content.Unit) []string {
	keys := make([]string, g.width)
	used := map[string]bool{}
	if earlier != nil {
		g.keepUnderMovedNames(keys, used, earlier)
		g.keepNamed(keys, used, earlier)
		g.keepRenamed(keys, used, earlier)
		for _, key := range earlier.Columns {
			used[key] = true
		}
	}
	for i := range keys {
		if keys[i] != "" {
			continue
		}
		name := g.rows[g.first].Cells[i].Value
		if !g.hasHeader || name == "" {
			name = "column " + strconv.Itoa(i+1)
		}
		for keys[i] = name; used[keys[i]]; {
			keys[i] += " (column " + strconv.Itoa(i+1) + ")"
		}
		used[keys[i]] = true
	}
	return keys
}

// headerOf returns the row that names a table's columns, or nil.
func headerOf(table *content.Unit) *content.Unit {
	for _, row := range table.Children {
		if !row.Header {
			break
		}
		if len(row.Children) >= len(table.Columns) {
			return row
		}
	}
	return nil
}

// keepUnderMovedNames is for a column that has taken another's name while its values stayed, as when a wrong header is corrected.
func (g grid) keepUnderMovedNames(keys []string, used map[string]bool, earlier *content.Unit) {
	header := headerOf(earlier)
	if header == nil || !g.hasHeader {
		return
	}
	positions := map[string]int{}
	for i, cell := range header.Children {
		positions[cell.Value] = i
	}
	var unchanged map[string]int
	for i, cell := range g.rows[g.first].Cells[:min(g.width, len(earlier.Columns))] {
		from, known := positions[cell.Value]
		if !known || header.Children[i].Value == cell.Value {
			continue
		}
		if unchanged == nil {
			unchanged = map[string]int{}
			for _, row := range g.rows[g.data:] {
				unchanged[g.source[row.Start:row.End]]++
			}
		}
		if g.valuesStayed(i, from, earlier, unchanged) {
			keys[i], used[earlier.Columns[i]] = earlier.Columns[i], true
		}
	}
}

// valuesStayed reports whether a column has its own earlier values, and not those of the column that its name came from.
func (g grid) valuesStayed(column, from int, earlier *content.Unit, rowCounts map[string]int) bool {
	has := map[string]bool{}
	for _, row := range g.rows[g.data:] {
		if column < len(row.Cells) {
			has[row.Cells[column].Value] = true
		}
	}
	lead := 0
	for _, row := range earlier.Children[:min(len(earlier.Children), 4*sampleRows)] {
		if row.Header || max(column, from) >= len(row.Children) {
			continue
		}
		switch own, other := row.Children[column].Value, row.Children[from].Value; {
		case own == other:
		case rowCounts[row.Text] == 1, has[own] && !has[other]:
			lead++
		case has[other]:
			lead--
		}
	}
	return lead > 0
}

func (g grid) keepNamed(keys []string, used map[string]bool, earlier *content.Unit) {
	header := headerOf(earlier)
	if header == nil || !g.hasHeader {
		return
	}
	byName := map[string][]string{}
	for _, cell := range header.Children {
		if !used[cell.Key] {
			byName[cell.Value] = append(byName[cell.Value], cell.Key)
		}
	}
	for i, cell := range g.rows[g.first].Cells {
		if waiting := byName[cell.Value]; len(waiting) > 0 && keys[i] == "" {
			keys[i], byName[cell.Value], used[waiting[0]] = waiting[0], waiting[1:], true
		}
	}
}

func (g grid) keepRenamed(keys []string, used map[string]bool, earlier *content.Unit) {
	free := slices.DeleteFunc(slices.Clone(earlier.Columns), func(key string) bool { return used[key] })
	if len(free) == 0 || !slices.Contains(keys, "") {
		return
	}
	sameWidth := len(earlier.Columns) == g.width
	if len(free)*g.width <= maxComparedColumns {
		g.keepByValues(keys, used, free, earlier)
	}
	// Without names, or without values to tell by, a column is known by its position.
	hasValues := slices.ContainsFunc(earlier.Children, func(row *content.Unit) bool { return !row.Header })
	if sameWidth && (!g.hasHeader || !hasValues) {
		for i, key := range earlier.Columns {
			if keys[i] == "" && !used[key] {
				keys[i], used[key] = key, true
			}
		}
	}
}

// keepByValues gives each free key to the column that has the most of its values, if that is at least half of them.
func (g grid) keepByValues(keys []string, used map[string]bool, free []string, earlier *content.Unit) {
	has := make([]map[string]bool, g.width)
	for i := range has {
		has[i] = map[string]bool{}
		for _, row := range g.rows[g.first:] {
			if keys[i] == "" && i < len(row.Cells) {
				has[i][row.Cells[i].Value] = true
			}
		}
	}
	for _, key := range free {
		values := sampleValues(earlier, key)
		best, bestScore := -1, max(len(values), 1)-1
		for i := range keys {
			score := 0
			for _, value := range values {
				if has[i][value] {
					score += 2
				}
			}
			if keys[i] == "" && (score > bestScore || best >= 0 && score == bestScore && i == slices.Index(earlier.Columns, key)) {
				best, bestScore = i, score
			}
		}
		if best >= 0 {
			keys[best], used[key] = key, true
		}
	}
}

func sampleValues(table *content.Unit, key string) []string {
	var values []string
	for _, row := range table.Children[:min(len(table.Children), 4*sampleRows)] {
		if cell := row.Child(key); cell != nil && !row.Header {
			values = append(values, cell.Value)
		}
	}
	return values
}

// Earlier picks from some tables the one that has the most of a header's names, and at least half of them.
func Earlier(tables []*content.Unit, header Row) *content.Unit {
	var best *content.Unit
	bestScore := len(header.Cells) - 1
	for _, table := range tables {
		score := 0
		for i, cell := range table.Children[0].Children {
			if i < len(header.Cells) && header.Cells[i].Value == cell.Value {
				score += 2
			}
		}
		if score > bestScore {
			best, bestScore = table, score
		}
	}
	return best
}
