// Package phrase words sizes, times, authors, conflicts and refusals, for both the command line and MCP.
package phrase

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/gen/models"
)

// Safe escapes terminal control characters, and the characters that change the direction of
// text. Line ends, tabs and the letters of every script stay as they are.
func Safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	_ = CopySafely(&safe, strings.NewReader(text)) // Neither end can fail.
	return safe.String()
}

// Line is Safe for text that must stay on one line.
func Line(text string) string { return strings.ReplaceAll(Safe(text), "\n", `\n`) }

// Subject returns the first line of a message, cut to a length that suits a list.
func Subject(message string) string {
	const longest = 120
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if runes := []rune(line); len(runes) > longest {
		line = string(runes[:longest-1]) + "…"
	}
	return strings.TrimSpace(line)
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// CopySafely is Safe for a stream.
func CopySafely(to io.Writer, from io.Reader) error {
	in, out := bufio.NewReader(from), bufio.NewWriter(to)
	for {
		r, _, err := in.ReadRune()
		if errors.Is(err, io.EOF) {
			return out.Flush()
		} else if err != nil {
			return errors.Join(err, out.Flush())
		}
		if r == '\r' {
			if next, _ := in.Peek(1); string(next) == "\n" {
				continue
			}
		}
		if isUnsafe(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else if _, err := out.WriteRune(r); err != nil {
			return err
		}
	}
}

// Count returns "1 file" or "2 files".
func Count[N int | int64](n N, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ry"); ok && n != 1 {
		noun = stem + "ries"
	} else if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Size returns a number of bytes as people read it, such as "4.2 MB".
func Size(bytes int64) string {
	size, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for size >= 999.95 {
		size = size / 1000
		units = units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0") + " " + units[0]
}

// Time returns a moment in the local zone, to the minute.
func Time(moment time.Time) string { return moment.Local().Format("2006-01-02 15:04") }

// Who names an author: "mira", or "analyst for mira (run night-7)".
func Who(user, agent, run string) string {
	if agent != "" {
		user = agent + " for " + user
	}
	if run != "" {
		user += " (run " + run + ")"
	}
	return user
}

// Change returns a changed path as lists show it: "M plan.md", or "R a.md -> b.md".
func Change(change models.PathChange) string {
	switch change.Op {
	case "add":
		return "A " + change.Path
	case "delete":
		return "D " + change.Path
	case "move":
		return "R " + change.From + " -> " + change.Path
	}
	return "M " + change.Path
}
