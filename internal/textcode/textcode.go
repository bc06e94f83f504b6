// Package textcode turns the bytes of a plain text file into text, and says whether its letters are
// certain. It detects nothing: a file is UTF-8, or says that it is UTF-16, or is shown as Windows-1252.
package textcode

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bothy.example/bothy/internal/lfs"
)

// ByteOrderMark is the character that may start a file to name its encoding.
const ByteOrderMark = "\ufeff"

// Guess tells a reader why the letters of a file may be wrong.
const Guess = "the file is not UTF-8, so its letters outside ASCII are a guess (Windows-1252)"

// StatusGuessed is the status with which a search lists a file whose letters are a guess.
const StatusGuessed = "not_utf8"

// Encoding is how a file's bytes stand for letters. Its value is a name for people.
type Encoding string

// The encodings that Of tells apart.
const (
	UTF8    Encoding = "UTF-8"
	UTF16LE Encoding = "UTF-16LE"
	UTF16BE Encoding = "UTF-16BE"
	Unknown Encoding = "an unknown encoding"
)

// Of returns the encoding of a whole file.
func Of(content []byte) Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return UTF16LE
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return UTF16BE
	case utf8.Valid(content):
		return UTF8
	}
	return Unknown
}

// Certain reports whether the letters that Decode gives are the ones that were written.
func (e Encoding) Certain() bool { return e != Unknown }

// Decode returns content as UTF-8, without its byte order mark. The result may share content's memory.
// Unless the encoding is UTF-16, content may be any whole lines of the file.
func (e Encoding) Decode(content []byte) []byte {
	if e == UTF8 {
		return bytes.TrimPrefix(content, []byte(ByteOrderMark))
	}
	var decoder transform.Transformer = charmap.Windows1252.NewDecoder()
	if e != Unknown {
		decoder = unicode.BOMOverride(transform.Nop)
	}
	text, _, _ := transform.Bytes(decoder, content) // Both decoders replace what they cannot read.
	return text
}

// Decode returns the text of a whole file, and whether its letters are certain.
func Decode(content []byte) (text []byte, certain bool) {
	encoding := Of(content)
	return encoding.Decode(content), encoding.Certain()
}

// NewReader is for a file too large to hold. It follows and drops a byte order mark,
// and leaves the bytes of any other file as they are, since only its end shows whether it is UTF-8.
func NewReader(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// DecodeLines returns the text of a part of what NewReader gave, and whether its letters are certain. The part must
// not split a character. Each line is judged alone, so that the text does not depend on where the parts were cut.
func DecodeLines(part []byte) (text []byte, certain bool) {
	if utf8.Valid(part) {
		return part, true
	}
	text = make([]byte, 0, len(part)+len(part)/8)
	for line := range bytes.Lines(part) {
		if !utf8.Valid(line) {
			line = Unknown.Decode(line)
		}
		text = append(text, line...)
	}
	return text, false
}

// IsUTF16 reports whether a file starts with the byte order mark of UTF-16.
func IsUTF16(start []byte) bool {
	encoding := Of(start[:min(len(start), 2)])
	return encoding == UTF16LE || encoding == UTF16BE
}

// IsBinary reports whether a file that starts like this has no text. Git takes UTF-16 for binary, and this does not.
func IsBinary(start []byte) bool {
	if IsUTF16(start) {
		start, _ = Decode(start[:min(len(start), lfs.SniffSize)])
	}
	return lfs.IsBinary(start)
}

// IsASCII reports whether text reads the same in UTF-8 and in the older encodings.
func IsASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
