package worddiff

import (
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/textcode"
)

// side is the removed or the added lines of one change, as words.
type side struct {
	words  [][]byte
	places []models.WordRange
	// gaps has the white space before each word, back to the word before it or the start of its line.
	gaps [][]byte
	// ends has the white space after each word that is the last of its line.
	ends map[int][]byte
	// cells has the first word of each cell, as if the lines were rows of a table, and widths has each row's number of cells.
	cells, widths []int
}

// add takes a line of a patch, with its sign and without its line end.
func (s *side) add(number int, line []byte) {
	first, gap, firstCell := len(s.words), 1, len(s.cells)
	s.cells = append(s.cells, first)
	for at, column := 1, 1; at < len(line); {
		r, size := utf8.DecodeRune(line[at:])
		if separatesCells(line, at) {
			s.cells = append(s.cells, len(s.words))
		}
		if r == ' ' || r == '\t' || r == '\r' {
			at, column = at+size, column+1
			continue
		}
		end := wordEnd(line, at)
		length := utf8.RuneCount(line[at:end])
		s.words = append(s.words, line[at:end])
		s.places = append(s.places, models.WordRange{Line: number, Start: column, End: column + length})
		s.gaps = append(s.gaps, line[gap:at])
		at, gap, column = end, end, column+length
	}
	s.widths = append(s.widths, len(s.cells)-firstCell)
	if last := len(s.words) - 1; last >= first {
		s.ends[last] = line[gap:]
	}
}

// separatesCells tells the separators of a table from the punctuation of prose, and from indentation.
func separatesCells(line []byte, at int) bool {
	switch line[at] {
	case ',', ';':
		return at+1 < len(line) && line[at+1] != ' '
	case '\t':
		return at > 1 && line[at-1] != '\t'
	}
	return line[at] == '|'
}

func (s *side) startsLine(word int) bool {
	return word == 0 || s.places[word-1].Line != s.places[word].Line
}

// wordEnd returns where the word that starts at an offset ends. Each character that is not part of a
// word counts as one, and so does each character of a script that puts no spaces between its words.
func wordEnd(line []byte, at int) int {
	last, _ := utf8.DecodeRune(line[at:])
	end := characterEnd(line, at)
	for inWord(last) && end < len(line) {
		next, _ := utf8.DecodeRune(line[end:])
		// A comma is not part of a number, since it may be between two cells.
		decimalPoint := next == '.' && unicode.IsDigit(last) && end+1 < len(line) && unicode.IsDigit(rune(line[end+1]))
		if inWord(next) {
			last = next
		} else if !decimalPoint {
			break
		}
		end = characterEnd(line, end)
	}
	return end
}

func characterEnd(line []byte, at int) int {
	at++
	for !textcode.IsBoundary(line, at) {
		at++
	}
	return at
}

func inWord(r rune) bool {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan) {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
}
