// Package formula finds the references in a spreadsheet's formulas, and moves them with their rows, columns and sheets.
// It calculates nothing.
package formula

import (
	"cmp"
	"strconv"
	"strings"
)

// Kind is a sort of token.
type Kind uint8

// The kinds of token.
const (
	// Symbol is an operator, a bracket, a separator, white space or an error's name.
	Symbol Kind = iota
	Text
	Number
	Function
	// Name is a defined name or a table, with any columns in square brackets.
	Name
	// Reference is an Area.
	Reference
	// Broken is a reference to cells that were deleted.
	Broken
	// External is something in another workbook.
	External
)

const brokenText = "#REF!"

// Token is one piece of a formula.
type Token struct {
	Kind Kind
	// Text is the token as it is written, without any sheet.
	Text string
	// Sheet is empty for the formula's own sheet. LastSheet is set for a reference to a run of sheets.
	Sheet, LastSheet string
	Area             Area
}

// Formula is a formula without its equals sign, or a list of areas.
type Formula []Token

// Parse accepts any text. What it does not understand stays as it is.
func Parse(text string) Formula {
	f := make(Formula, 0, 4)
	for text != "" {
		token, length := scanToken(text)
		f, text = append(f, token), text[length:]
	}
	return f
}

func scanToken(text string) (Token, int) {
	sheets, prefix := scanSheets(text)
	token, length := scanPlain(text[prefix:])
	switch {
	case prefix == 0:
		return token, length
	case strings.Contains(sheets, "["):
		return Token{Kind: External, Text: text[:prefix+length]}, prefix + length
	}
	token.Sheet, token.LastSheet, _ = strings.Cut(sheets, ":")
	return token, prefix + length
}

// scanSheets reads a prefix such as "Model!", "'My sheet'!" or "[1]Jan:Dec!".
func scanSheets(text string) (sheets string, length int) {
	if text[0] == '\'' {
		length = quotedLength(text)
		if !strings.HasPrefix(text[length:], "!") || length < 2 || length+1 == len(text) {
			return "", 0
		}
		return strings.ReplaceAll(text[1:length-1], "''", "'"), length + 1
	}
	if text[0] == '[' {
		length = bracketedLength(text)
	}
	length += wordLength(text[length:])
	if _, isCell := ParseArea(text[:length]); length > 0 && !isCell && strings.HasPrefix(text[length:], ":") {
		length += 1 + wordLength(text[length+1:])
	}
	if length == 0 || !strings.HasPrefix(text[length:], "!") || length+1 == len(text) {
		return "", 0
	}
	return text[:length], length + 1
}

func scanPlain(text string) (Token, int) {
	if area, length := scanArea(text); length > 0 {
		return Token{Kind: Reference, Text: text[:length], Area: area}, length
	}
	kind, length := Symbol, 1
	switch first := text[0]; {
	case strings.HasPrefix(text, brokenText):
		_, rest := scanArea(text[len(brokenText):])
		kind, length = Broken, len(brokenText)+rest
	case first == '#':
		length = len(text) - len(strings.TrimLeft(text[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))
		if strings.HasPrefix(text, "#N/A") || strings.HasPrefix(text, "#DIV/0") {
			length += 2
		}
	case first == '"':
		kind, length = Text, quotedLength(text)
	case isDigit(first) || first == '.':
		kind, length = Number, numberLength(text)
	case isWordByte(first) && first != '?' || first == '[':
		kind, length = Name, wordLength(text)
		if strings.HasPrefix(text[length:], "(") {
			kind = Function
		} else if strings.HasPrefix(text[length:], "[") {
			length += bracketedLength(text[length:])
		}
	}
	return Token{Kind: kind, Text: text[:length]}, length
}

func wordLength(text string) (length int) {
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	return length
}

func numberLength(text string) int {
	rest := strings.TrimLeft(text, "0123456789.")
	if len(rest) > 1 && rest[0]|0x20 == 'e' {
		if exponent := strings.TrimLeft(rest[1:], "+-"); exponent != "" && isDigit(exponent[0]) {
			rest = strings.TrimLeft(exponent, "0123456789")
		}
	}
	return len(text) - len(rest)
}

// quotedLength measures a text in quotes, in which a doubled quote stands for one.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			if i++; i == len(text) || text[i] != text[0] {
				return i
			}
		}
	}
	return len(text)
}

// bracketedLength measures nested square brackets, in which an apostrophe escapes the next character.
func bracketedLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\'':
			i++
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (f Formula) String() string {
	var out strings.Builder
	for _, token := range f {
		if token.Sheet != "" {
			out.WriteString(quoteSheets(token.Sheet, token.LastSheet) + "!")
		}
		out.WriteString(token.Text)
	}
	return out.String()
}

// Meaning is equal for two formulas that differ only in how programs spell them.
func (f Formula) Meaning() string {
	var out strings.Builder
	for _, token := range f.significant() {
		out.WriteString(token.meaning())
	}
	return out.String()
}

// significant leaves out white space, except between two references, where it is an operator.
func (f Formula) significant() Formula {
	kept := make(Formula, 0, len(f))
	for i := 0; i < len(f); i++ {
		token := f[i]
		if token.isSpace() {
			if len(kept) == 0 || !kept[len(kept)-1].isOperand() || i+1 == len(f) || !f[i+1].isOperand() {
				continue
			}
			token.Text = " "
		} else if isTruth(token) && i+2 < len(f) && f[i+2].Text == ")" {
			token.Kind, i = Name, i+2
		}
		kept = append(kept, token)
	}
	return kept
}

func (t Token) isSpace() bool   { return t.Kind == Symbol && strings.TrimSpace(t.Text) == "" }
func (t Token) isOperand() bool { return t.Kind == Reference || t.Kind == Name }

// isTruth reports whether a token is TRUE() or FALSE(), as LibreOffice writes the two constants.
func isTruth(t Token) bool {
	return t.Kind == Function && (strings.EqualFold(t.Text, "TRUE") || strings.EqualFold(t.Text, "FALSE"))
}

func (t Token) meaning() string {
	text := t.Text
	switch t.Kind {
	case Text, Symbol:
		return text
	case Broken:
		return brokenText
	case Reference:
		text = t.Area.spelledOnce().String()
	case Number:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return strconv.FormatFloat(number, 'g', 15, 64)
		}
	case Function:
		return BareFunction(text)
	case Name:
		text = strings.TrimSuffix(strings.ReplaceAll(text, "], [", "],["), "[]")
	case External:
		text = strings.ReplaceAll(text, "'", "")
	}
	if t.Sheet != "" {
		text = t.Sheet + ":" + t.LastSheet + "!" + text
	}
	return strings.ToUpper(text)
}

// spelledOnce gives "A1:A1048576" and "A:A" one form.
func (a Area) spelledOnce() Area {
	if a.Rows.Len() == MaxRows && !a.Columns.All {
		a.Rows = Span{Last: MaxRows - 1, All: true}
	} else if a.Columns.Len() == MaxColumns {
		a.Columns = Span{Last: MaxColumns - 1, All: true}
	}
	return a
}

// BareFunction returns a function's name as people type it, without the prefixes that files give newer functions.
func BareFunction(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(name), "_XLFN."), "_XLWS.")
}

// SheetOr returns the sheet that a token refers to, given the formula's own.
func (t Token) SheetOr(own string) string { return cmp.Or(t.Sheet, own) }
