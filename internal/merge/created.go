package merge

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
)

// These match the paths and titles of files that writers add entries to, and of those that one writer writes whole.
// A log's word must end its name, so that "history of Rome" is no log.
const (
	logWord    = `(?i)(\b|_)(log|logs|journal|diary|changelog|worklog|daily|inbox|memory|history)([-_ ](notes?|for))?[^\pL/\n]*(/|\n|$)`
	dayName    = `\d{4}[-_/.]?\d\d[-_/.]?\d\d`
	reportWord = `(?i)(\b|_)(reports?|summary|summaries|analysis|review|plan|proposal|draft|brief|briefing|digest|posts?)(\b|_)`
)

// mayJoin reports whether two files that were created under one name are parts of one collection.
// Two reports of one name are not, and one after the other they would be a report that nobody wrote.
func mayJoin(file string, f format.Format, theirs, mine *content.Unit) bool {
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
	return isLogName(file, title) || frame == frameOf(mine) && !listsClash(theirs, mine)
}

func isLogName(file, title string) bool {
	names := strings.TrimSuffix(file, path.Ext(file)) + "\n" + title
	own := path.Base(path.Dir(file)) + "/" + path.Base(file) + "\n" + title
	return regexp.MustCompile(logWord+"|"+dayName).MatchString(names) && !regexp.MustCompile(reportWord).MatchString(own)
}

// listsClash reports whether two texts both number their steps, or give one label two values.
func listsClash(theirs, mine *content.Unit) (clash bool) {
	values := map[string]string{}
	note := func(unit *content.Unit) (name, value string) {
		if unit.Kind == content.Item && strings.HasPrefix(unit.Text, "1") {
			return strings.TrimSpace(unit.Open), unit.Text
		} else if unit.Kind == content.Sentence {
			return unit.Key, unit.Value
		}
		return "", ""
	}
	theirs.Walk(func(unit *content.Unit, _ int) bool {
		name, value := note(unit)
		values[name] = value
		return true
	})
	mine.Walk(func(unit *content.Unit, _ int) bool {
		name, value := note(unit)
		other, found := values[name]
		clash = clash || name != "" && found && other != value
		return !clash
	})
	return clash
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
