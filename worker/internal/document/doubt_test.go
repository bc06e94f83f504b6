package document

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReasonSaysWhereTextCouldNotBeDecoded(t *testing.T) {
	for want, write := range map[string]func(w *Writer){
		"": func(w *Writer) { w.Line("Паром 😀") },
		"some characters could not be decoded (line 2, line 3)": func(w *Writer) { w.Lines("a\nb\xff\nIL-1\uf062") },
		"some characters could not be decoded (sheet 1)": func(w *Writer) {
			w.Sheet(1, "Q3: costs")
			w.Lines("\ufffd\n\U000f0001")
		},
		"some characters could not be decoded (page 1, page 2, page 3 and later)": func(w *Writer) {
			for page := range 5 {
				w.Page(page + 1)
				w.Undecoded()
			}
		},
		"a part is missing; the letters are a guess": func(w *Writer) {
			w.DoubtAll("the letters are a guess")
			w.Omit("a part is missing")
		},
	} {
		w := NewWriter(io.Discard, Limits{Bytes: 1 << 10, Time: time.Hour})
		write(w)
		summary, err := w.Close()
		require.NoError(t, err)
		assert.Equal(t, want, summary.Reason)
	}
}
