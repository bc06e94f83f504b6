package report

import (
	"cmp"
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/worddiff"
)

// Style returns one part of a patch's line as it is printed.
type Style func(sign byte, text string, changed bool) string

// Plain is the style without colours. With words, it puts brackets around the changed words.
func Plain(words bool) Style {
	if words {
		return worddiff.Brackets
	}
	return func(_ byte, text string, _ bool) string { return text }
}

// Unified returns one file's part of a unified diff, with brackets around the changed words if words is set.
func Unified(file models.FileDiff, words bool) string { return StyledDiff(file, Plain(words)) }

// StyledDiff is Unified in any style.
func StyledDiff(file models.FileDiff, show Style) string {
	if file.Patch == "" {
		return phrase.Line(Summary(file)) + "\n"
	}
	before, after := "a/"+cmp.Or(file.From, file.Path), "b/"+file.Path
	switch file.Op {
	case "add":
		before = "/dev/null"
	case "delete":
		after = "/dev/null"
	}
	text := fmt.Sprintf("--- %s\n+++ %s\n%s", phrase.Line(before), phrase.Line(after), strings.Join(worddiff.Render(file.Patch, file.Words, show), ""))
	if file.Kind == "document" || file.Note != "" {
		text = phrase.Line(Summary(file)) + "\n" + text
	}
	return text
}

// Summary returns one line about a file.
func Summary(file models.FileDiff) string {
	line := phrase.Change(models.PathChange{Op: file.Op, Path: file.Path, From: file.From})
	if file.Added+file.Removed > 0 {
		line += fmt.Sprintf("  +%d -%d", file.Added, file.Removed)
	}
	switch {
	case file.Note != "":
		line += "  (" + file.Note + ")"
	case file.Kind == "document" && len(file.Changes) == 0:
		line += "  (parsed text)"
	case file.Kind == "binary":
		line += "  (binary)"
	}
	return line
}
