package diffview

import (
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/report"
)

// The terminal's codes for colours.
const red, green, inverse, reset = "\x1b[31m", "\x1b[32m", "\x1b[7m", "\x1b[0m"

func styleFor(sh *shell.Shell, options Options) report.Style {
	if !shell.IsTerminal(sh.Out) {
		return report.Plain(options.Words)
	}
	return onTerminal(report.Plain(options.Words), sh.Getenv("NO_COLOR") == "" && sh.Getenv("TERM") != "dumb")
}

// onTerminal escapes the file's text before it adds codes of its own.
func onTerminal(show report.Style, colour bool) report.Style {
	return func(sign byte, text string, changed bool) string {
		// Safe drops the CR of a line end, and escapes any other.
		text = show(sign, strings.TrimSuffix(phrase.Safe(text+"\n"), "\n"), changed)
		if !colour || text == "" || sign != '-' && sign != '+' {
			return text
		}
		codes := green
		if sign == '-' {
			codes = red
		}
		if changed {
			codes += inverse
		}
		return codes + text + reset
	}
}
