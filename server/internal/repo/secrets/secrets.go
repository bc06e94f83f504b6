// Package secrets recognises private keys, tokens and the files that hold credentials. It knows only
// forms that nothing else has, because a false alarm stops an agent that has nobody to ask.
package secrets

import (
	"bytes"
	"crypto/sha256"
	"io"
	"regexp"
	"slices"
)

const (
	// MaxLength is the most text that one secret covers. A large RSA key is the longest.
	MaxLength = 16 << 10
	// shortestToken is the fewest token characters that stand together in any form that has no marker.
	shortestToken = 20
	// lookBack is how much of the text before a match is read.
	lookBack = 32
	// maxFindings bounds the work for a file that is nothing but secrets.
	maxFindings = 10_000
)

// Finding is one secret. It does not hold the secret's value.
type Finding struct {
	// Kind is a phrase such as "a GitHub token".
	Kind string
	Line int
	// Sum is equal for equal secrets.
	Sum [sha256.Size]byte

	offset int
}

// Scanner is safe for concurrent use.
type Scanner struct {
	// byFirstByte holds the forms that start a word.
	byFirstByte [256][]form
	marked      []form
	placeholder *regexp.Regexp
	words       *regexp.Regexp
	isTokenByte [256]bool
}

// NewScanner compiles the known forms.
func NewScanner() *Scanner {
	s := &Scanner{marked: markedForms(), placeholder: regexp.MustCompile(placeholderWords), words: regexp.MustCompile(joinedWords)}
	for _, each := range tokenForms() {
		s.byFirstByte[each.marker[0]] = append(s.byFirstByte[each.marker[0]], each)
	}
	for c := range s.isTokenByte {
		s.isTokenByte[c] = isAlphanumeric(byte(c)) || c == '_' || c == '-'
	}
	return s
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Find returns the secrets in a text, in order.
func (s *Scanner) Find(text []byte) []Finding { return s.FindBetween(text, 0, len(text)) }

// FindBetween returns the secrets that start in a part of a text.
func (s *Scanner) FindBetween(text []byte, start, end int) (found []Finding) {
	matches := 0
	try := func(each form, at int) {
		if matches >= maxFindings {
			return
		}
		value := each.valueAt(text, at)
		if value != nil {
			matches++
		}
		if value != nil && !s.isPlaceholder(value) {
			found = append(found, Finding{Kind: each.kind, Sum: sha256.Sum256(value), offset: at})
		}
	}
	s.visitWords(text, start, end, func(at int) {
		for _, each := range s.byFirstByte[text[at]] {
			if bytes.HasPrefix(text[at:], each.marker) {
				try(each, at)
			}
		}
	})
	for _, each := range s.marked {
		searched := text[:min(end+len(each.marker)-1, len(text))]
		for at := start; ; at++ {
			next := bytes.Index(searched[at:], each.marker)
			if next < 0 {
				break
			}
			at += next
			try(each, at)
		}
	}
	slices.SortFunc(found, func(a, b Finding) int { return a.offset - b.offset })
	line, counted := 1, 0
	for i := range found {
		line, counted = line+bytes.Count(text[counted:found[i].offset], []byte("\n")), found[i].offset
		found[i].Line = line
	}
	return found
}

// visitWords gives the start of each word in the long runs of token characters. Prose has few
// such runs, so most of it is passed over without being read.
func (s *Scanner) visitWords(text []byte, start, end int, visit func(at int)) {
	for probe := start; probe < min(end+shortestToken, len(text)); probe += shortestToken {
		first, last := probe, probe
		for last < min(end+shortestToken, len(text)) && s.isTokenByte[text[last]] {
			last++
		}
		for first > start && last > probe && s.isTokenByte[text[first-1]] {
			first--
		}
		for at := first; at < end && at <= last-shortestToken; at++ {
			if startsWord(text, at) {
				visit(at)
			}
		}
		probe = last
	}
}

// startsWord is also true after an escape, as in "\n" or "\u003e" in JSON, "%3D" in an address, or a colour in a log.
func startsWord(text []byte, at int) bool {
	if at == 0 || !isAlphanumeric(text[at-1]) || at > 1 && text[at-2] == '\\' || at > 2 && text[at-3] == '%' {
		return true
	}
	if text[at-1] == 'm' {
		return bytes.HasSuffix(bytes.TrimRight(text[max(at-lookBack, 0):at-1], "0123456789;"), []byte("["))
	}
	return at > 5 && text[at-6] == '\\' && text[at-5] == 'u'
}

// isPlaceholder is true for the made-up values that manuals show: a repeated character, a count or the alphabet, or words.
func (s *Scanner) isPlaceholder(value []byte) bool {
	const longestToken, longestRun = 200, 8
	if bytes.HasPrefix(value, []byte(privateKeyMarker)) || len(value) > longestToken {
		return false
	}
	return hasRun(value, 0, longestRun) || hasRun(value, 1, longestRun) || s.placeholder.Match(value) || s.words.Match(value)
}

// hasRun reports whether a value has length characters in a row that each exceed the one before by step.
func hasRun(value []byte, step byte, length int) bool {
	run := 1
	for i := 1; i < len(value) && run < length; i++ {
		run++
		if value[i] != value[i-1]+step || value[i] == ' ' {
			run = 1
		}
	}
	return run >= length
}

// FindInStream is Find for a text of any size.
func (s *Scanner) FindInStream(stream io.Reader) (found []Finding, err error) {
	const chunk = 256 << 10
	buffer, start, linesBefore := make([]byte, 0, lookBack+chunk+MaxLength), 0, 0
	for {
		read, err := io.ReadFull(stream, buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+read]
		isLast := err == io.EOF || err == io.ErrUnexpectedEOF //nolint:errorlint // Only ReadFull's own errors mean the end.
		if err != nil && !isLast {
			return nil, err
		}
		end := len(buffer)
		if !isLast {
			end -= MaxLength
		}
		for _, each := range s.FindBetween(buffer, start, end) {
			each.Line += linesBefore
			found = append(found, each)
		}
		if isLast || len(found) >= maxFindings {
			return found, nil
		}
		linesBefore += bytes.Count(buffer[:end-lookBack], []byte("\n"))
		buffer, start = buffer[:copy(buffer, buffer[end-lookBack:])], lookBack
	}
}
