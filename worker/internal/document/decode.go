package document

import (
	"golang.org/x/text/encoding"

	"bothy.example/bothy/internal/textcode"
)

// Decode converts text from the encoding that a document declares. If that is nil, the rule for
// plain files applies, and the document's reason says when letters are a guess.
func (w *Writer) Decode(declared encoding.Encoding, text []byte) string {
	if declared != nil {
		decoded, _ := declared.NewDecoder().Bytes(text) // Bad bytes become U+FFFD, not errors.
		return string(decoded)
	}
	decoded, certain := textcode.Decode(text)
	if !certain {
		w.DoubtAll("some text has no known character set and is not UTF-8, so its letters outside ASCII are a guess (Windows-1252)")
	}
	return string(decoded)
}
