package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

// language is a position in latinLanguages. A file has one, and a question is stemmed in each, so that
// the same word always matches itself, even where the language was told wrongly.
type language uint8

const inEnglish language = 0

const (
	languageCount = 14

	// maxKnownWords bounds a stemmer's memory, and maxStemmedBytes its time for one word.
	maxKnownWords   = 30_000
	maxStemmedBytes = 60
	// prefixLetters stand in for a stem in an alphabet that has no stemmer.
	prefixLetters = 5
)

type latinLanguage struct {
	stem func(*snowballstem.Env) bool
	// commonest are words that tell the language from the others, without their accents.
	commonest string
}

// latinLanguages are those that share the Latin alphabet. Stored indexes hold positions in this list.
func latinLanguages() [languageCount]latinLanguage {
	return [...]latinLanguage{
		{english.Stem, "the and of to that with was"},
		{german.Stem, "der die und das mit von ist nicht"},
		{spanish.Stem, "el los las del que por una y"},
		{french.Stem, "le les des est et une dans du"},
		{italian.Stem, "il di che della per non sono gli"},
		{portuguese.Stem, "os do da que nao uma em com"},
		{dutch.Stem, "het een van en niet zijn voor dat"},
		{swedish.Stem, "och att som av ar inte till med"},
		{danish.Stem, "og af til ikke er som med blev"},
		{norwegian.Stem, "og av til ikke er som med ble"},
		{finnish.Stem, "ja oli etta ei joka myos ovat"},
		{hungarian.Stem, "az hogy nem egy es volt meg"},
		{romanian.Stem, "si cu din este pentru fost care"},
		{turkish.Stem, "ve bir bu ile icin olarak olan"},
	}
}

// languageOf counts common words in the start of a text. That is far quicker than a detection
// library, which matters for a first question over many thousands of files.
func languageOf(text []byte) language {
	counts := map[string]int{}
	for _, w := range wordsOf(string(text[:min(len(text), openingBytes)]), 300) {
		counts[w.plain]++
	}
	scores := make([]int, languageCount)
	for i, l := range latinLanguages() {
		for common := range strings.FieldsSeq(l.commonest) {
			scores[i] += min(counts[common], 5)
		}
	}
	return language(slices.Index(scores, slices.Max(scores)))
}

// term is the hash of a word's stem, so all forms of the word share it.
type term uint32

// termOf is the term of a plain word in English.
func termOf(plain string) term { return inEnglish.term(plain) }

func (l language) term(plain string) term {
	first, _ := utf8.DecodeRuneInString(plain)
	var stem func(*snowballstem.Env) bool
	switch {
	case len(plain) > maxStemmedBytes || !unicode.IsLetter(first) || unspaced(first):
		return hash(plain)
	case unicode.Is(unicode.Latin, first):
		stem = latinLanguages()[l].stem
	case unicode.Is(unicode.Cyrillic, first):
		stem = russian.Stem
	case unicode.Is(unicode.Arabic, first):
		stem = arabic.Stem
	case unicode.Is(unicode.Tamil, first):
		stem = tamil.Stem
	default:
		letters := []rune(plain)
		return hash(string(letters[:min(len(letters), prefixLetters)]))
	}
	word := snowballstem.NewEnv(plain)
	stem(word)
	return hash(word.Current())
}

// stemmer remembers the terms of words, since a text repeats its words and stemming is slow.
type stemmer struct {
	language language
	known    map[string]term
	plain    []byte
}

// stemmerFor lends a stemmer until done is called.
func (e *Engine) stemmerFor(l language) (s *stemmer, done func()) {
	s, ok := e.stemmers[l].Get().(*stemmer)
	if !ok {
		s = &stemmer{language: l, known: map[string]term{}}
	}
	return s, func() { e.stemmers[l].Put(s) }
}

// read returns a word's term, and leaves its plain form in s.plain.
func (s *stemmer) read(word []byte, kind class) term {
	s.plain = appendPlain(s.plain[:0], word)
	if kind != letter || len(s.plain) > maxStemmedBytes {
		return hash(s.plain)
	}
	t, ok := s.known[string(s.plain)]
	if !ok {
		if len(s.known) == maxKnownWords {
			clear(s.known)
		}
		t = s.language.term(string(s.plain))
		s.known[string(s.plain)] = t
	}
	return t
}
