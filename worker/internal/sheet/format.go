package sheet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/document"
)

// maxCodeBytes is well over Excel's 255 characters.
const maxCodeBytes = 1 << 10

// Format is a parsed number format, such as `#,##0.00;[Red](#,##0.00)`.
type Format struct {
	// sections are for positive numbers, negative ones and zero, unless they have conditions.
	sections []section
	text     *section
}

type section struct {
	tokens []token
	isDate bool
	// operator and operand are a condition such as [>=1000].
	operator string
	operand  float64
}

type token struct {
	kind tokenKind
	text string
}

type tokenKind int

const (
	literal tokenKind = iota
	general
	textValue
	digit
	point
	comma
	percent
	slash
	exponent
	datePart
	elapsed
	meridiem
)

var (
	tokenPattern = regexp.MustCompile(
		`(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|e+|g+|a{3,4}|.`)
	conditionPattern = regexp.MustCompile(`^(<=|>=|<>|<|>|=)\s*(\S+)$`)
	elapsedPattern   = regexp.MustCompile(`^(h+|m+|s+)$`)
)

// ParseFormat never fails: what it does not understand is displayed as General.
func ParseFormat(code string) *Format {
	// The system's long date follows the reader's locale.
	if lower := strings.ToLower(code); strings.HasPrefix(lower, "[$-f800]") || strings.HasPrefix(lower, "[$-x-sysdate]") {
		code = BuiltIn(shortDate)
	}
	if code == "" || len(code) > maxCodeBytes {
		code = "General"
	}
	sections := []section{{}}
	for _, text := range tokenPattern.FindAllString(code, -1) {
		if text == ";" {
			sections = append(sections, section{})
		} else {
			sections[len(sections)-1].add(text)
		}
	}
	format := &Format{sections: sections}
	if last := len(sections) - 1; last >= 3 || sections[last].has(textValue) {
		format.sections = sections[:min(last, 3)]
		format.text = &sections[last]
	}
	if len(format.sections) == 0 {
		format.sections = []section{{tokens: []token{{kind: general}}}}
	}
	return format
}

func (s *section) add(text string) {
	kind := literal
	lower := strings.ToLower(text)
	switch first := lower[0]; {
	case first == '[' && len(text) > 1:
		s.addBracketed(text[1 : len(text)-1])
		return
	case first == '_', first == '*', lower == strings.Repeat("g", len(lower)): // Padding, and the name of an era.
		return
	case first == '"':
		text = strings.Trim(text, `"`)
	case first == '\\':
		text = text[1:]
	case lower == "general":
		kind = general
	case lower == "am/pm", lower == "a/p":
		kind = meridiem
		s.isDate = true
	case lower == "e+", lower == "e-":
		kind = exponent
	case strings.IndexByte("ymdhse", first) >= 0, strings.HasPrefix(lower, "aaa"):
		kind = datePart
		text = lower
		s.isDate = true
	default:
		kind = map[string]tokenKind{
			"@": textValue, "0": digit, "#": digit, "?": digit, ".": point, ",": comma, "%": percent, "/": slash,
		}[text]
	}
	s.tokens = append(s.tokens, token{kind, text})
}

// addBracketed ignores colours and locales.
func (s *section) addBracketed(text string) {
	if currency, ok := strings.CutPrefix(text, "$"); ok {
		symbol, _, _ := strings.Cut(currency, "-")
		s.tokens = append(s.tokens, token{literal, symbol})
	} else if match := conditionPattern.FindStringSubmatch(text); match != nil {
		s.operator = match[1]
		s.operand, _ = strconv.ParseFloat(match[2], 64)
	} else if lower := strings.ToLower(text); elapsedPattern.MatchString(lower) {
		s.tokens = append(s.tokens, token{elapsed, lower})
		s.isDate = true
	}
}

func (s *section) has(kind tokenKind) bool { return s.index(kind) >= 0 }

func (s *section) index(kind tokenKind) int {
	return slices.IndexFunc(s.tokens, func(t token) bool { return t.kind == kind })
}

func (s *section) accepts(value float64) bool {
	return strings.Contains(s.operator, "<") && value < s.operand ||
		strings.Contains(s.operator, ">") && value > s.operand ||
		strings.Contains(s.operator, "=") && value == s.operand
}

// Text displays text. Text that the format does not show is marked as hidden.
func (f *Format) Text(value string) string {
	if f.text == nil {
		return value
	}
	if !f.text.has(textValue) && !f.text.has(general) {
		return document.Styled(document.Style{Hidden: true}, value)
	}
	var shown strings.Builder
	for _, t := range f.text.tokens {
		if t.kind == textValue || t.kind == general {
			shown.WriteString(value)
		} else {
			shown.WriteString(t.text)
		}
	}
	return shown.String()
}

// Number displays a number, which as a date counts days from 1900 or from 1904.
func (f *Format) Number(value float64, from1904 bool) string {
	chosen, signed := f.choose(value)
	if chosen == nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return generalNumber(value)
	}
	if chosen.isDate {
		return chosen.date(value, from1904)
	}
	shown := chosen.number(math.Abs(value))
	// What rounds to zero has no sign.
	if value < 0 && signed && strings.ContainsAny(shown, "123456789") {
		return "-" + strings.TrimSpace(shown)
	}
	return shown
}

// choose returns the section that displays a value. Signed is false if that section shows the sign
// itself, as with brackets.
func (f *Format) choose(value float64) (chosen *section, signed bool) {
	for i := range f.sections {
		s := &f.sections[i]
		switch {
		case s.operator != "":
			if s.accepts(value) {
				return s, s.operator[0] != '<' && s.operator != "=" || s.operator == "<>" || s.operand > 0
			}
		case i == len(f.sections)-1:
			return s, i != 1 || f.sections[0].operator != ""
		case i == 0 && (value > 0 || value == 0 && len(f.sections) == 2), i == 1 && value < 0:
			return s, false
		}
	}
	return nil, true
}

// IsDate reports whether the format displays numbers as dates or times.
func (f *Format) IsDate() bool { return len(f.sections) > 0 && f.sections[0].isDate }
