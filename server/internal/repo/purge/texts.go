package purge

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"bothy.example/bothy/internal/purgemark"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/problem"
)

const (
	minTextLength, maxTextBytes = 4, 16 << 10
	// minLooseLength is the length from which a text is looked for in documents with any spacing. Shorter ones would match by chance.
	minLooseLength = 8
)

// spellings is the bytes that some texts, and the mark, have in one encoding.
type spellings struct {
	forms [][]byte
	mark  []byte
	// unit is the size of the encoding's code unit, at a multiple of which a match must start.
	unit int
}

// texts is what a purge looks for. It exists only in memory, and no error or log line may show it.
type texts struct {
	narrow, utf16LE, utf16BE spellings
	// all has the forms in every encoding, and loose has those in UTF-8 without white space.
	all, loose [][]byte
}

func newTexts(given []string) (*texts, error) {
	var forms []string
	t := &texts{}
	for i, text := range given {
		if utf8.RuneCountInString(strings.TrimSpace(text)) < minTextLength || len(text) > maxTextBytes || strings.Contains(purgemark.Mark, text) || strings.ContainsRune(text, 0) {
			return nil, problem.New(problem.InvalidRequest, "text %d cannot be purged: a text has %d characters to %d KiB, no NUL, and is no part of %s", i+1, minTextLength, maxTextBytes>>10, purgemark.Mark).
				WithHint("Give enough of it to match nothing else.")
		}
		for _, form := range formsOf(text) {
			forms = append(forms, form)
			if squeezed := withoutSpace([]byte(form)); len(squeezed) >= minLooseLength {
				t.loose = append(t.loose, squeezed)
			}
		}
	}
	t.narrow = spell(forms, 1, unicode.UTF8, charmap.Windows1252)
	t.utf16LE = spell(forms, 2, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM))
	t.utf16BE = spell(forms, 2, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM))
	t.all = slices.Concat(t.narrow.forms, t.utf16LE.forms, t.utf16BE.forms)
	return t, nil
}

func spell(forms []string, unit int, encodings ...encoding.Encoding) spellings {
	s := spellings{unit: unit}
	for _, each := range encodings {
		s.mark, _ = each.NewEncoder().Bytes([]byte(purgemark.Mark)) // Every encoding has its letters.
		for _, form := range forms {
			if encoded, err := each.NewEncoder().Bytes([]byte(form)); err == nil {
				s.forms = append(s.forms, encoded)
			}
		}
	}
	slices.SortFunc(s.forms, bytes.Compare)
	s.forms = slices.CompactFunc(s.forms, bytes.Equal)
	return s
}

// replace returns content with the mark for each match, and how many marks that took. Matches that overlap share one.
func (s spellings) replace(content []byte) (replaced []byte, marks int) {
	var spans [][2]int
	for _, form := range s.forms {
		for from := 0; ; from++ {
			at := bytes.Index(content[from:], form)
			if at < 0 {
				break
			}
			from += at
			if last := len(spans) - 1; from%s.unit != 0 {
				continue
			} else if last >= 0 && spans[last][0] <= from && from < spans[last][1] {
				spans[last][1] = max(spans[last][1], from+len(form))
			} else {
				spans = append(spans, [2]int{from, from + len(form)})
			}
		}
	}
	if len(spans) == 0 {
		return content, 0
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	done := 0
	for _, span := range spans {
		if span[0] >= done {
			replaced = append(append(replaced, content[done:span[0]]...), s.mark...)
			marks++
		}
		done = max(done, span[1])
	}
	return append(replaced, content[done:]...), marks
}

// inFile is replace for a whole text file, in the encoding that it has.
func (t *texts) inFile(content []byte) (replaced []byte, marks int) {
	switch textcode.Of(content[:min(len(content), 2)]) {
	case textcode.UTF16LE:
		return t.utf16LE.replace(content)
	case textcode.UTF16BE:
		return t.utf16BE.replace(content)
	default:
		return t.narrow.replace(content)
	}
}

// masked returns a name or a message with the mark for each match.
func (t *texts) masked(text string) string {
	replaced, marks := t.narrow.replace([]byte(text))
	if marks == 0 {
		return text
	}
	return string(replaced)
}

func (t *texts) areIn(text string) bool { return containsAny([]byte(text), t.narrow.forms) }

func containsAny(content []byte, forms [][]byte) bool {
	return slices.ContainsFunc(forms, func(form []byte) bool { return bytes.Contains(content, form) })
}

func withoutSpace(text []byte) []byte {
	return slices.DeleteFunc(slices.Clone(text), func(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' })
}
