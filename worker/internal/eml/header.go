package eml

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"bothy.example/bothy/worker/internal/codepage"
)

// The standard library is not used for these. It decodes each word by itself, although mail programs
// split a character between two, and it reads file names only in UTF-8.
var (
	encodedWord   = regexp.MustCompile(`=\?([^?*\s]+)[^?\s]*\?([BbQq])\?([^?]*)\?=`)
	escapedByte   = regexp.MustCompile(`=[0-9A-Fa-f]{2}`)
	parameter     = regexp.MustCompile(`;\s*([\w-]+)(\*\d+)?(\*)?\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))`)
	firstCharset  = regexp.MustCompile(`(?im)^content-type:.*(?:\n[ \t].*)*?charset\s*=\s*"?([\w:.-]+)`)
	japaneseShift = regexp.MustCompile("\x1b\\$[@B]")
)

// decode converts text from the character set with the given label, which may be "".
func (r reader) decode(label string, text []byte) string {
	var declared encoding.Encoding
	switch {
	case !isUndeclared(label):
		declared = codepage.Named(label)
		if declared == nil {
			r.w.DoubtAll("the character set " + label + " is not known, so some letters may be wrong")
		}
	case japaneseShift.Match(text): // This encoding announces itself, and would pass for ASCII.
		declared = codepage.Named("iso-2022-jp")
	}
	return r.w.Decode(declared, text)
}

// isUndeclared counts ASCII as no declaration, since programs that name it send anything.
func isUndeclared(label string) bool {
	return slices.Contains([]string{"", "us-ascii", "ascii", "unknown-8bit", "x-unknown"}, strings.ToLower(label))
}

// decodeRaw converts bytes in a header. Older programs write them in the character set of the body.
func (r reader) decodeRaw(text string) string {
	if utf8.ValidString(text) {
		return r.decode("", []byte(text))
	}
	return r.decode(r.charset, []byte(text))
}

func (r reader) decodeHeader(value string) string {
	var decoded strings.Builder
	var waiting []byte
	label, done := "", 0
	for _, at := range encodedWord.FindAllStringSubmatchIndex(value, -1) {
		data, ok := wordBytes(value[at[4]:at[5]], value[at[6]:at[7]])
		if !ok {
			r.w.Undecoded()
			continue
		}
		between := value[done:at[0]]
		if done > 0 && strings.TrimSpace(between) == "" {
			between = ""
		}
		if next := value[at[2]:at[3]]; between != "" || !strings.EqualFold(next, label) {
			decoded.WriteString(r.decode(label, waiting) + r.decodeRaw(between))
			label, waiting = next, nil
		}
		waiting, done = append(waiting, data...), at[1]
	}
	return decoded.String() + r.decode(label, waiting) + r.decodeRaw(value[done:])
}

func wordBytes(method, text string) (data []byte, ok bool) {
	if strings.EqualFold(method, "B") {
		data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("=", "", " ", "", "\t", "").Replace(text))
		return data, err == nil
	}
	return escapedByte.ReplaceAllFunc(bytes.ReplaceAll([]byte(text), []byte("_"), []byte(" ")), func(escape []byte) []byte {
		value, _ := hex.DecodeString(string(escape[1:])) // The pattern matches only digits.
		return value
	}), true
}

// parameterOf returns a parameter of a header, which may be in several pieces and name its character set.
func (r reader) parameterOf(header, name string) string {
	var plain, pieces, label string
	for _, match := range parameter.FindAllStringSubmatch(header, -1) {
		value := strings.ReplaceAll(match[4], `\"`, `"`) + strings.TrimSpace(match[5])
		switch isPiece, isEscaped := match[2] != "", match[3] != ""; {
		case !strings.EqualFold(match[1], name):
		case isEscaped:
			if fields := strings.SplitN(value, "'", 3); len(fields) == 3 && pieces == "" {
				label, value = fields[0], fields[2]
			}
			unescaped, _ := url.PathUnescape(value) // A value with a bad escape is kept as it is.
			pieces += cmp.Or(unescaped, value)
		case isPiece:
			pieces += value
		default:
			plain = value
		}
	}
	if label != "" {
		return r.decode(label, []byte(pieces))
	}
	return r.decodeHeader(cmp.Or(pieces, plain))
}
