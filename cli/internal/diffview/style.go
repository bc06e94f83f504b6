package diffview

import (
	"strings"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/worddiff"
)

// The terminal's codes for colours.
const red, green, inverse, reset = "\x1b[31m", "\x1b[32m", "\x1b[7m", "\x1b[0m"

// style returns one part of a patch's line as it is printed.
type style func(sign byte, text string, changed bool) string

func styleFor(sh *shell.Shell, options Options) style {
	if !shell.IsTerminal(sh.Out) {
		return plain(options.Words)
	}
	return onTerminal(plain(options.Words), sh.Getenv("NO_COLOR") == "" && sh.Getenv("TERM") != "dumb")
}

func plain(words bool) style {
	if words {
		return worddiff.Brackets
	}
	return func(_ byte, text string, _ bool) string { return text }
}

// onTerminal escapes the file's text before it adds codes of its own.
func onTerminal(show style, colour bool) style {
	return func(sign byte, text string, changed bool) string {
		// Safe drops the CR of a line end, and escapes any other.
		text = show(sign, strings.TrimSuffix(shell.Safe(text+"\n"), "\n"), changed)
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
