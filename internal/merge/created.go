package merge

import (
	"regexp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
)

// logName matches the paths and titles of files that writers add entries to.
const logName = `(?i)\d{4}[-_/.]?\d\d[-_/.]?\d\d|(\b|_)(log|logs|journal|diary|changelog|worklog|daily|inbox|memory|history)(\b|_)`

// mayJoin reports whether two files that were created under one name are parts of one collection.
// Two reports of one name are not, and one after the other they would be a report that nobody wrote.
func mayJoin(path string, f format.Format, theirs, mine *content.Unit) bool {
	switch {
	case f == format.Records:
		return true
	case f == format.CSV || f == format.TSV:
		a, b := theirs.Child("table"), mine.Child("table")
		return a != nil && b != nil && a.Children[0].Header && slices.Equal(a.Columns, b.Columns)
	case !f.IsProse():
		return false
	}
	frame := frameOf(theirs)
	title, _, _ := strings.Cut(frame, "\n")
	return frame == frameOf(mine) || regexp.MustCompile(logName).MatchString(path+" "+title)
}

// frameOf returns what a text says outside its lists and tables.
func frameOf(root *content.Unit) string {
	var frame strings.Builder
	root.Walk(func(unit *content.Unit, _ int) bool {
		if unit.Kind.IsLeaf() {
			frame.WriteString(unit.Value + "\n")
		}
		return unit.Kind != content.List && unit.Kind != content.Table
	})
	return frame.String()
}
