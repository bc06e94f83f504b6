package document

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxDoubts and maxPlaces keep a reason short enough for a manifest.
	maxDoubts = 3
	maxPlaces = 3

	undecodedCharacters = "some characters could not be decoded"
)

// doubt is a reason why text that was written may be wrong, and the places where it applies.
type doubt struct {
	cause  string
	places []string
	more   bool
}

// Doubt records that text at the current place is missing its true letters or may be wrong. The
// document stays ready, and its reason names the cause and the page, slide, sheet or line.
func (w *Writer) Doubt(cause string) {
	d := w.doubtFor(cause)
	if d == nil || d.more {
		return
	}
	place := w.place
	if place == "" {
		place = fmt.Sprintf("line %d", w.lines+1)
	}
	switch {
	case slices.Contains(d.places, place):
	case len(d.places) == maxPlaces:
		d.more = true
	default:
		d.places = append(d.places, place)
	}
}

// DoubtAll is Doubt for a cause that has no one place.
func (w *Writer) DoubtAll(cause string) { w.doubtFor(cause) }

// Undecoded is Doubt for characters that a reader had to leave out. A reader need not call it for
// U+FFFD or a private-use character that it writes.
func (w *Writer) Undecoded() { w.Doubt(undecodedCharacters) }

func (w *Writer) doubtFor(cause string) *doubt {
	for _, d := range w.doubts {
		if d.cause == cause {
			return d
		}
	}
	if len(w.doubts) == maxDoubts {
		return nil
	}
	d := &doubt{cause: cause}
	w.doubts = append(w.doubts, d)
	return d
}

func (d *doubt) String() string {
	if len(d.places) == 0 {
		return d.cause
	}
	places := strings.Join(d.places, ", ")
	if d.more {
		places += " and later"
	}
	return d.cause + " (" + places + ")"
}

// isUndecoded reports whether r shows nothing to a reader who lacks the document's font or encoding.
func isUndecoded(r rune) bool {
	return r >= 0xe000 && (r == utf8.RuneError || unicode.Is(unicode.Co, r))
}
