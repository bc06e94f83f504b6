package rename

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// The number of words in a phrase. A short text has few phrases, and one edit would spoil most
// long ones. A repetitive text, such as a table of small numbers, shares its short ones with any other.
const (
	shortPhrase      = 2
	usualPhrase      = 3
	repetitivePhrase = 12

	shortText = 30
)

// These are the constants of the FNV-1a hash.
const (
	hashStart = 14695981039346656037
	hashPrime = 1099511628211
)

// wordsOf returns a hash of each word. Spacing and punctuation are left out, so
// that wrapping and formatting do not count. In scripts without spaces, each character is a word.
func wordsOf(text []byte) []uint64 {
	var words []uint64
	word := uint64(hashStart)
	end := func() {
		if word != hashStart {
			words = append(words, word)
		}
		word = hashStart
	}
	for _, r := range string(text) {
		switch {
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			end()
			word = (word ^ uint64(r)) * hashPrime
			end()
		case unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
			word = (word ^ uint64(r)) * hashPrime
		default:
			end()
		}
	}
	end()
	return words
}

// phraseLength returns the length of the phrases by which a text is best recognised.
func phraseLength(words []uint64) int {
	switch {
	case len(words) <= shortText:
		return shortPhrase
	case 2*len(slices.Compact(sortedRuns(words, usualPhrase))) < len(words):
		return repetitivePhrase
	}
	return usualPhrase
}

// phrasesOf returns a different hash for each phrase of a text, even for one that is repeated.
// Short phrases include the single words, and the two ends of the text.
func phrasesOf(words []uint64, length int) []uint64 {
	var phrases []uint64
	if length == shortPhrase && len(words) > 0 {
		phrases = append(sortedRuns(words, 1), sortedRuns(slices.Concat([]uint64{0}, words, []uint64{0}), length)...)
	} else {
		phrases = sortedRuns(words, length)
	}
	var previous, repeats uint64
	for i, phrase := range phrases {
		repeats++
		if phrase != previous {
			previous, repeats = phrase, 0
		}
		phrases[i] += repeats
	}
	return phrases
}

func sortedRuns(words []uint64, length int) []uint64 {
	runs := make([]uint64, max(0, len(words)-length+1))
	for i := range runs {
		hash := hashStart + uint64(length)
		for _, word := range words[i : i+length] {
			hash = (hash ^ hash>>29 ^ word) * hashPrime
		}
		runs[i] = hash
	}
	slices.Sort(runs)
	return runs
}
