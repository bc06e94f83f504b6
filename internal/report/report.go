// Package report formats the server's answers as text, for both the command line and MCP.
package report

import (
	"cmp"
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

const changesPerVersion = 3

// Version returns two lines: who made a version and why, and its first changes.
func Version(item models.HistoryItem) string {
	text := fmt.Sprintf("%d  %s  %s: %s", item.Version, When(item), phrase.Who(item.User, item.Agent, item.Run), phrase.Subject(item.Message))
	text += Undone(item.UndoneIn, item.PartlyUndone)
	text += Partial(item)
	if len(item.Tags) > 0 {
		text += " (tag " + strings.Join(item.Tags, ", ") + ")"
	}
	if !item.Retained {
		text += " (compacted)"
	}
	var changes []string
	for i, change := range item.Changes {
		if i == changesPerVersion && len(item.Changes) > i+1 {
			changes = append(changes, fmt.Sprintf("%d more", len(item.Changes)-i))
			break
		}
		changes = append(changes, phrase.Change(change))
	}
	return text + "\n    " + cmp.Or(strings.Join(changes, ", "), "no file changed")
}

// Tags returns a line for each tag.
func Tags(tags []models.Tag) string {
	var lines []string
	for _, tag := range tags {
		line := fmt.Sprintf("%s  version %d, named by %s, %s", tag.Name, tag.Version, phrase.Who(tag.User, tag.Agent, tag.Run), phrase.Time(tag.Time))
		if tag.Compacted {
			line += " (only tags keep it)"
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No tags")
}

// Partial returns the mark of a version that the token sees only part of, and "" for any other.
func Partial(item models.HistoryItem) string {
	if item.Partial {
		return " (message hidden: it also changed files outside the read paths)"
	}
	return ""
}

// Undone returns the mark that follows undone work, and "" if no version has undone it.
func Undone(in int64, partly bool) string {
	switch {
	case in == 0:
		return ""
	case partly:
		return fmt.Sprintf(" (partly undone in version %d)", in)
	}
	return fmt.Sprintf(" (undone in version %d)", in)
}

// When returns the time of a version: for imported work, when that was first done.
func When(item models.HistoryItem) string {
	if item.AuthoredAt != nil {
		return phrase.Time(*item.AuthoredAt) + " (imported)"
	}
	return phrase.Time(item.Time)
}

// Entry returns a line for a file or folder.
func Entry(item models.TreeItem) string {
	switch item.Type {
	case "dir":
		return item.Path + "/"
	case "symlink":
		return item.Path + "  link"
	}
	return item.Path + "  " + phrase.Size(item.Size)
}
