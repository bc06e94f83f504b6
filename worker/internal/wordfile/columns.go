package wordfile

import (
	"fmt"
	"slices"
	"strings"
)

func widthOf(table *block) (width int) {
	for _, row := range table.children {
		width = max(width, len(row.children))
	}
	return width
}

// isRegular is false for a table that has merged cells.
func isRegular(table *block) bool {
	width := widthOf(table)
	return !slices.ContainsFunc(table.children, func(row *block) bool { return len(row.children) != width })
}

func cellValues(table *block) [][]string {
	rows := make([][]string, len(table.children))
	for i, row := range table.children {
		for _, cell := range row.children {
			rows[i] = append(rows[i], cell.says())
		}
	}
	return rows
}

// keysAfter gives a table the keys of its earlier version, which is nil for a new table.
func keysAfter(old, table *block) tableKeys {
	if old == nil || old.kind != tableBlock {
		// Two new tables are one only if they say the same.
		return tableKeys{columns: numbered(hashed(table.says()), widthOf(table))}
	}
	was, now := cellValues(old), cellValues(table)
	keys := baseKeys(old)
	from := make([]int, widthOf(table))
	for i := range from {
		from[i] = i
	}
	if isRegular(old) && isRegular(table) && len(was) > 0 && len(now) > 0 {
		from = matchColumns(was, now)
	}
	columns := make([]string, len(from))
	for i, column := range from {
		if column >= 0 {
			columns[i] = fmt.Sprint(column + 1)
			continue
		}
		for columns[i] = "new " + now[0][i]; slices.Contains(columns[:i], columns[i]); {
			columns[i] += "+"
		}
	}
	if !rowsStayed(was, now, from) {
		keys.rows = nil
	}
	return tableKeys{columns, keys.rows}
}

// matchColumns returns the earlier index of each column, or -1. A column is known by its values, or else by its place.
func matchColumns(was, now [][]string) []int {
	const widest = 64
	from, taken := slices.Repeat([]int{-1}, len(now[0])), make([]bool, len(was[0]))
	if len(from) <= widest && len(taken) <= widest {
		shared := sharedValues(was, now)
		for j := range from {
			if i := clearBest(shared, j); i >= 0 {
				from[j], taken[i] = i, true
			}
		}
	}
	// Columns between two known ones are the same if there are as many as before.
	for start := 0; start < len(from); start++ {
		end := start
		for end < len(from) && from[end] < 0 {
			end++
		}
		first, limit := 0, len(taken)
		if start > 0 {
			first = from[start-1] + 1
		}
		if end < len(from) {
			limit = from[end]
		}
		if limit-first == end-start && !slices.Contains(taken[first:limit], true) {
			for j := start; j < end; j++ {
				from[j], taken[first+j-start] = first+j-start, true
			}
		}
		start = end
	}
	return from
}

// sharedValues counts, for each earlier column and each later one, the different values that both have. A heading counts more.
func sharedValues(was, now [][]string) [][]int {
	shared := make([][]int, len(was[0]))
	for i := range shared {
		shared[i] = make([]int, len(now[0]))
		has := map[string]int{}
		for _, row := range was {
			has[row[i]] = -1
		}
		delete(has, "")
		for j := range shared[i] {
			for _, row := range now {
				if last, found := has[row[j]]; found && last != j {
					has[row[j]] = j
					shared[i][j]++
				}
			}
			if was[0][i] != "" && was[0][i] == now[0][j] {
				shared[i][j] += 2
			}
		}
	}
	return shared
}

// clearBest returns the earlier column that shares more with a later one than either does with any other, or -1.
func clearBest(shared [][]int, j int) int {
	best := 0
	for i := range shared {
		if shared[i][j] > shared[best][j] {
			best = i
		}
	}
	for i := range shared {
		if i != best && shared[i][j] == shared[best][j] {
			return -1
		}
	}
	for other, score := range shared[best] {
		if other != j && score >= shared[best][j] || shared[best][j] == 0 {
			return -1
		}
	}
	return best
}

// rowsStayed reports whether each row is certainly the one that had its place before, as when a form has been filled in.
func rowsStayed(was, now [][]string, from []int) bool {
	if len(was) != len(now) {
		return false
	}
	type cell struct {
		column int
		value  string
	}
	counts, rows := map[cell]int{}, map[string]bool{}
	for _, row := range was {
		rows[strings.Join(row, "\x00")] = true
		for column, text := range row {
			counts[cell{column, text}]++
		}
	}
	for i, row := range now {
		keptName, overwritten := false, false
		for j, text := range row {
			if column := from[j]; column >= 0 && column < len(was[i]) && was[i][column] != "" {
				keptName = keptName || text == was[i][column] && counts[cell{column, text}] == 1
				overwritten = overwritten || text != was[i][column]
			}
		}
		if overwritten && !keptName || !slices.Equal(row, was[i]) && rows[strings.Join(row, "\x00")] {
			return false
		}
	}
	return true
}
