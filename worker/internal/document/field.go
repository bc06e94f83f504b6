package document

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
)

var fieldArgument = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// Field handles the code of a Word field, in any of Word's formats. It notes a link's target, and
// returns the character that a symbol field shows in place of a result.
func (w *Writer) Field(code string) (symbol string) {
	words := fieldArgument.FindAllString(code, 16)
	// The value of each switch, such as \l, with the main argument under "".
	arguments := map[string]string{}
	name := ""
	for _, word := range words[min(len(words), 1):] {
		switch {
		case word == `\h`, word == `\n`, word == `\m`: // These take no value.
		case len(word) == 2 && word[0] == '\\':
			name = word
		default:
			arguments[name] = cmp.Or(arguments[name], strings.ReplaceAll(strings.Trim(word, `"`), `\\`, `\`))
			name = ""
		}
	}
	switch {
	case arguments[""] == "":
	case strings.EqualFold(words[0], "HYPERLINK"):
		w.Link(WithFragment(arguments[""], arguments[`\l`]))
	case strings.EqualFold(words[0], "SYMBOL"):
		if code, err := strconv.ParseUint(arguments[""], 0, 16); err == nil {
			return string(codepage.Symbol(arguments[`\f`], rune(code)))
		}
	}
	return ""
}

// WithFragment joins the two halves in which Office stores a link's target.
func WithFragment(address, fragment string) string {
	if fragment == "" {
		return address
	}
	return address + "#" + fragment
}
