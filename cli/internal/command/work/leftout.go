package work

import (
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

// mostIgnoredNamed is how many ignored paths a line names.
const mostIgnoredNamed = 5

// unexpected returns what was left out for any other reason than that a .gitignore says so.
func unexpected(leftOut []checkout.LeftOut) []checkout.LeftOut {
	return slices.DeleteFunc(slices.Clone(leftOut), func(item checkout.LeftOut) bool { return item.Reason == checkout.Ignored })
}

// leftOutLines has a line for each of the first paths that were left out unexpectedly.
func (p *place) leftOutLines(leftOut []checkout.LeftOut) (lines []string) {
	items := unexpected(leftOut)
	for i, item := range items {
		if i == shell.ListLimit {
			return append(lines, fmt.Sprintf("Left out: %d more (--json lists them)", len(items)-i))
		}
		lines = append(lines, "Left out: "+p.leftOutCause(item))
	}
	return lines
}

func (p *place) leftOutCause(item checkout.LeftOut) string {
	name := p.name(item.Path)
	byName := `bothy submit -m "MESSAGE" ` + p.word(item.Path)
	switch item.Reason {
	case checkout.WasIgnored:
		return name + " was ignored here, and may be private. To send it, name it: " + byName
	case checkout.BadLink:
		return name + " " + phrase.Line(item.Detail) + "."
	case checkout.Unreadable:
		return name + " is outside this token's read paths. It stays here, unsent."
	case checkout.Generated:
		return name + " was written to, but that folder holds only generated text, which each sync and submit puts back. Change the document instead."
	case checkout.Open:
		return name + " is open in another program. It is sent once that closes it."
	case checkout.Empty:
		return name + " is empty, and a program may be about to write it. To send it as it is: " + byName
	case checkout.Database:
		return name + " is part of a SQLite database that is in use. The database is sent once it is closed."
	}
	return phrase.Line(item.Detail)
}

// printIgnored says what a submit that sent nothing has ignored, since that may be the very work that the user meant.
func (p *place) printIgnored(leftOut []checkout.LeftOut) {
	var names []string
	for _, item := range leftOut {
		if item.Reason == checkout.Ignored {
			names = append(names, p.name(item.Path))
		}
	}
	if more := len(names) - mostIgnoredNamed; more > 0 {
		names = append(names[:mostIgnoredNamed], fmt.Sprintf("and %d more (--json lists them)", more))
	}
	if len(names) > 0 {
		p.sh.Printf("Ignored, because a .gitignore matches: %s\n", strings.Join(names, ", "))
	}
}
