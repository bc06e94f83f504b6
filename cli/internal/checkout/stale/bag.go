package stale

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/internal/linediff"
)

// bag counts words or lines.
type bag map[string]int

// wordChange is the words that an edit adds and removes, whatever their order.
type wordChange struct{ gained, lost bag }

func changeOf(before, after [][]byte) wordChange {
	old, now := countWords(before), countWords(after)
	return wordChange{gained: now.minus(old), lost: old.minus(now)}
}

func linesOf(text []byte) bag { return countLines(linediff.Split(text)) }

// countLines leaves out blank lines.
func countLines(lines [][]byte) bag {
	counts := bag{}
	for _, line := range lines {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			counts[string(line)]++
		}
	}
	return counts
}

// gainedLines returns the lines that after has beyond those of before. It passes over
// what both start and end with, which is nearly all of a long log.
func gainedLines(before, after [][]byte) bag {
	for len(before) > 0 && len(after) > 0 && bytes.Equal(before[0], after[0]) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && bytes.Equal(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return countLines(after).minus(countLines(before))
}

// countWords ignores case. A punctuation mark is a word, as is each character of a script without spaces.
func countWords(lines [][]byte) bag {
	counts := bag{}
	for _, line := range lines {
		for field := range strings.FieldsSeq(strings.ToLower(string(line))) {
			for field != "" {
				end := strings.IndexFunc(field, standsAlone)
				if end == 0 {
					_, end = utf8.DecodeRuneInString(field)
				} else if end < 0 {
					end = len(field)
				}
				counts[field[:end]]++
				field = field[end:]
			}
		}
	}
	return counts
}

func standsAlone(r rune) bool {
	return !isWordPart(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func (b bag) add(other bag) {
	for item, count := range other {
		b[item] += count
	}
}

func (b bag) minus(other bag) bag {
	return b.each(func(item string) int { return b[item] - other[item] })
}

func (b bag) common(other bag) bag {
	return b.each(func(item string) int { return min(b[item], other[item]) })
}

// without leaves out every item that other has at all.
func (b bag) without(other bag) bag {
	return b.each(func(item string) int {
		if other[item] > 0 {
			return 0
		}
		return b[item]
	})
}

// each returns the items of b for which count is positive, with that count.
func (b bag) each(count func(item string) int) bag {
	counts := bag{}
	for item := range b {
		if n := count(item); n > 0 {
			counts[item] = n
		}
	}
	return counts
}

// weight is the number of characters.
func (b bag) weight() (characters int) {
	for item, count := range b {
		characters += count * utf8.RuneCountInString(item)
	}
	return characters
}

// words counts the items that are not punctuation.
func (b bag) words() (words int) {
	for item, count := range b {
		if strings.ContainsFunc(item, isWordPart) {
			words += count
		}
	}
	return words
}
