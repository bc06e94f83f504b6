package tree

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/content"
)

// enoughEntries is how many different values show that a column or a key is meant to have no value twice.
const enoughEntries = 8

// contestRivals is for two new units that are two drafts of one thing. To keep both would say it twice.
func (m *merger) contestRivals() {
	var allTheirs, allMine []*content.Unit
	for _, parent := range m.ids {
		v := m.versionsOf(parent)
		if v.theirs == nil || v.mine == nil || v.theirs == v.mine || v.theirs.Kind.Unordered() {
			continue
		}
		theirs, mine := m.newUnits(m.theirs, parent), m.newUnits(m.mine, parent)
		allTheirs, allMine = append(allTheirs, theirs...), append(allMine, mine...)
		switch {
		case len(theirs) == 0 || len(mine) == 0:
		case v.theirs.Kind == content.Table:
			m.contestMarked(theirs, mine, rowMarks(v), 1)
			m.contestMarked(theirs, mine, idCellMarks(v), 1)
		case v.theirs.Kind == content.List:
			m.contestMarked(theirs, mine, itemMarks(v.base), 1)
		case v.theirs.Kind.IsArray():
			m.contestMarked(theirs, mine, entryMarks(v.base), 1)
			m.contestSharedSteps(theirs, mine)
		}
	}
	if len(allTheirs) > 0 && len(allMine) > 0 {
		m.contestMarked(allTheirs, allMine, m.sentenceMarks, 2)
	}
}

// contestMarked makes a conflict of each two units that have enough marks in common.
func (m *merger) contestMarked(theirs, mine []*content.Unit, marksOf func(*content.Unit) []uint64, needed int) {
	owners := map[uint64]content.ID{}
	for _, unit := range theirs {
		for _, mark := range marksOf(unit) {
			owners[mark] = unit.ID
		}
	}
	for _, unit := range mine {
		shared := map[content.ID]int{}
		for _, mark := range marksOf(unit) {
			if rival := owners[mark]; rival != 0 {
				if shared[rival]++; shared[rival] == needed {
					m.contest(rival, unit.ID)
				}
			}
		}
	}
}

// sentenceMarks returns the long sentences that a unit brings to the file. A very long one counts twice.
func (m *merger) sentenceMarks(unit *content.Unit) (marks []uint64) {
	const veryLong = 150
	unit.Walk(func(part *content.Unit, _ int) bool {
		if part.Kind == content.Sentence && isProse(part) && !m.base.has(part.ID) && !m.isInBase(part) {
			marks = append(marks, part.Sum)
			if len(part.Text) >= veryLong {
				marks = append(marks, part.Sum)
			}
		}
		return true
	})
	return marks
}

// rowMarks finds an id that is made of a table's first two or three columns.
func rowMarks(v versions) func(*content.Unit) []uint64 {
	const longestID = 3
	columns := v.theirs.Columns
	for width := 1; width <= longestID && width < len(columns); width++ {
		marksOf := func(row *content.Unit) []uint64 {
			var id uint64
			for _, column := range columns[:width] {
				cell := row.Child(column)
				if cell == nil || cell.Value == "" || isMeasure(column, cell.Value) {
					return nil
				}
				id += cell.Sum
			}
			return []uint64{id}
		}
		named := !slices.ContainsFunc(columns[:width], func(column string) bool { return !namesAnID(column) })
		if v.base != nil && (named || len(v.base.Children) > enoughEntries) && allDiffer(v.base.Children, marksOf) && allDiffer(v.theirs.Children, marksOf) && allDiffer(v.mine.Children, marksOf) {
			return marksOf
		}
	}
	return func(*content.Unit) []uint64 { return nil }
}

// idCellMarks finds the cells of the columns that have no value twice, wherever they stand. The
// less a column looks like an id, the more rows it takes to show that this is no chance.
func idCellMarks(v versions) func(*content.Unit) []uint64 {
	const fewestRows = 3
	counts, repeated := tally(v.base)
	_, inTheirs := tally(v.theirs)
	_, inMine := tally(v.mine)
	// Beside a table's own id, the others mostly refer to other tables.
	hasOwnID := slices.ContainsFunc(v.theirs.Columns, content.IsIDColumn)
	isID := func(cell *content.Unit) bool {
		switch {
		case cell.Sum == 0, repeated[cell.Key], inTheirs[cell.Key], inMine[cell.Key], isMeasure(cell.Key, cell.Value) && !isCode(cell):
			return false
		case hasOwnID:
			return counts[cell.Key] >= enoughEntries || isEmail(cell.Value) && counts[cell.Key] >= fewestRows
		}
		return namesAnID(cell.Key) || isEmail(cell.Value) || counts[cell.Key] >= fewestRows || isCode(cell) && len(v.theirs.Children) > fewestRows
	}
	return func(row *content.Unit) (marks []uint64) {
		for _, cell := range row.Children {
			if isID(cell) {
				marks = append(marks, cell.Sum)
			}
		}
		return marks
	}
}

// tally counts the values of each column or key in a table or a list, which may be nil, and finds those that have a value twice.
func tally(collection *content.Unit) (counts map[string]int, repeated map[string]bool) {
	counts, repeated = map[string]int{}, map[string]bool{}
	if collection == nil {
		return counts, repeated
	}
	seen := map[uint64]bool{}
	for _, entry := range collection.Children {
		for _, member := range entry.Children {
			if member.Sum != 0 && !entry.Header {
				counts[member.Key]++
				repeated[member.Key], seen[member.Sum] = repeated[member.Key] || seen[member.Sum], true
			}
		}
	}
	return counts, repeated
}

func isEmail(value string) bool {
	name, host, _ := strings.Cut(value, "@")
	return name != "" && strings.ContainsFunc(host, unicode.IsLetter) && strings.Contains(host, ".") && !strings.ContainsAny(value, " /")
}

// isCode is true for a cell such as "INV-102".
func isCode(cell *content.Unit) bool {
	return cell.Value != "" && unicode.IsUpper(rune(cell.Value[0])) && strings.ContainsAny(cell.Value, "0123456789") && !strings.Contains(cell.Value, " ")
}

// itemMarks finds a task by its words, whether or not it is ticked. In a list of fields, it finds a field by its label.
func itemMarks(base *content.Unit) func(*content.Unit) []uint64 {
	const fewestFields = 2
	labelMarks := func(item *content.Unit) []uint64 {
		if label := labelOfItem(item); label != "" {
			return []uint64{xxhash.Sum64String(label)}
		}
		return nil
	}
	if base != nil && len(base.Children) >= fewestFields && allDiffer(base.Children, labelMarks) &&
		!slices.ContainsFunc(base.Children, func(item *content.Unit) bool { return labelOfItem(item) == "" }) {
		return labelMarks
	}
	taskMarks := func(item *content.Unit) []uint64 {
		if len(item.Children) == 1 {
			if box, task, found := strings.Cut(item.Children[0].Value, "] "); found && slices.Contains([]string{"[ ", "[x", "[X"}, box) {
				return []uint64{xxhash.Sum64String(task)}
			}
		}
		return nil
	}
	if base != nil && !allDiffer(base.Children, taskMarks) {
		return func(*content.Unit) []uint64 { return nil }
	}
	return taskMarks
}

// labelOfItem returns the label of an item such as "- status: ok", or "".
func labelOfItem(item *content.Unit) string {
	if len(item.Children) != 1 || item.Children[0].Kind != content.Sentence {
		return ""
	}
	return item.Children[0].Key
}

func allDiffer(units []*content.Unit, marksOf func(*content.Unit) []uint64) bool {
	seen := make(map[uint64]bool, len(units))
	for _, unit := range units {
		for _, mark := range marksOf(unit) {
			if seen[mark] {
				return false
			}
			seen[mark] = true
		}
	}
	return true
}

// entryMarks finds the members whose values differ in all the entries of a list, as an id's or an address's do.
func entryMarks(base *content.Unit) func(*content.Unit) []uint64 {
	counts, repeated := tally(base)
	return func(entry *content.Unit) (marks []uint64) {
		for _, member := range entry.Children {
			if entry.Kind == content.Map && member.Unique && !repeated[member.Key] && !isMeasure(member.Key, member.Value) &&
				(counts[member.Key] >= enoughEntries || strings.EqualFold(member.Key, "id") || counts[member.Key] > 0 && (namesAnID(member.Key) || isEmail(member.Value))) {
				marks = append(marks, member.Sum)
			}
		}
		return marks
	}
}

// isMeasure is true for a time or an amount, which two events may share.
func isMeasure(name, value string) bool {
	return value != "" && strings.Trim(value, `0123456789.,:/-+%$" TZ`) == "" && !namesAnID(name)
}

func namesAnID(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") ||
		slices.ContainsFunc([]string{"id", "no", "nr", "number", "code", "key"}, func(word string) bool {
			return lower == word || strings.HasSuffix(lower, "_"+word) || strings.HasSuffix(lower, " "+word)
		})
}
