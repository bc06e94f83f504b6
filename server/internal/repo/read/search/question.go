package search

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/server/internal/problem"
)

const (
	maxQuestionRunes = 4000
	maxQuestionWords = 400
	maxMentionWords  = 4

	// These weigh a term when passages are ranked. An ordinary word of the question weighs 1.
	dateWeight      = 0.3
	variantWeight   = 0.6
	characterWeight = 0.3
)

// question is a parsed question.
type question struct {
	terms []questionTerm
	// places maps a term to its index in terms, which this package calls its place.
	places map[term]int
	// pairs holds the places of terms that follow each other in the question, ignoring stop words.
	pairs map[[2]int]bool
	// acronyms are the words that a text may spell out.
	acronyms []string
	mentions []mention
	names    []name
	// unmarked are the words that may be names though no capital shows it: the first, and all in a question without capitals.
	unmarked []name
	period   period
	kinds    kinds
	// ahead is set if the question asks about a forecast.
	ahead bool
	// asksWho is set if the question may be about who signed.
	asksWho bool
}

// name is a run of capitalized words.
type name struct {
	text       string
	places     []int
	possessive bool
}

type questionTerm struct {
	// stems has the word's term in each language.
	stems  [languageCount]term
	weight float64
	// proper is set for a word that is capitalized like a name, and generic for one that names a kind of document.
	proper, generic bool
	dated           bool
}

func parseQuestion(text string) (*question, error) {
	if utf8.RuneCountInString(text) > maxQuestionRunes {
		return nil, problem.New(problem.InvalidRequest, "the question is longer than %d characters", maxQuestionRunes).WithHint("Ask one thing at a time.")
	}
	words := wordsOf(norm.NFC.String(text), maxQuestionWords)
	words = slices.DeleteFunc(words, func(w word) bool { return w.plain == "" })
	if len(words) == 0 {
		return nil, problem.New(problem.InvalidRequest, "the question has no words").WithHint("Ask in plain words, or use search to find symbols.")
	}
	q := &question{places: map[term]int{}, pairs: map[[2]int]bool{}, period: periodOf(words)}
	q.asksWho = slices.ContainsFunc(words, func(w word) bool { return w.plain == "who" || strings.HasPrefix(w.plain, "sign") })
	q.kinds, _ = kindsIn(words)
	places := q.addWords(words)
	for first := range words {
		for last := first; last < min(len(words), first+maxMentionWords) && !words[last].dated; last++ {
			q.addMention(words[first:last+1], places[first:last+1])
		}
	}
	q.addNames(words, places)
	q.addVariants(words)
	return q, nil
}

func (q *question) add(plain string, weight float64) int {
	t := termOf(plain)
	place, known := q.places[t]
	if !known {
		place = len(q.terms)
		q.places[t] = place
		q.terms = append(q.terms, questionTerm{})
		for l := range language(languageCount) {
			q.terms[place].stems[l] = l.term(plain)
		}
	}
	q.terms[place].weight = max(q.terms[place].weight, weight)
	return place
}

// addWords adds the words as terms. It returns each word's place among the terms, or -1 for a stop word.
func (q *question) addWords(words []word) []int {
	onlyStopWords := !slices.ContainsFunc(words, func(w word) bool { return !isStopWord(w.plain) })
	places, previous := slices.Repeat([]int{-1}, len(words)), -1
	for i, w := range words {
		// In capitals, "IT" and "US" are not stop words.
		if isStopWord(w.plain) && !onlyStopWords && (len(w.raw) != 2 || capitals(w.raw) != 2) {
			continue
		}
		weight := 1.0
		if w.dated || len(w.plain) == 1 {
			weight = dateWeight
		}
		place := q.add(w.plain, weight)
		t := &q.terms[place]
		t.dated = w.dated
		t.generic = kindNamed(w.plain)|kindHinted(w.plain) != 0
		t.proper = t.proper || isProper(words, i)
		if previous >= 0 && !w.dated {
			q.pairs[[2]int{previous, place}] = true
		}
		places[i] = place
		previous = place
		q.ahead = q.ahead || looksAhead(w.plain)
	}
	return places
}

// isProper reports whether a word has a capital that the start of a sentence does not explain.
func isProper(words []word, i int) bool {
	w := words[i]
	return w.capitalized() && (i > 0 && !strings.ContainsAny(w.gap, ".?!:") || w.possessive)
}

func (q *question) addNames(words []word, places []int) {
	open := false
	for i, w := range words {
		if places[i] < 0 || w.dated || !isProper(words, i) || q.terms[places[i]].generic {
			open = false
			continue
		}
		if !open || strings.Trim(w.gap, " -&.") != "" {
			q.names = append(q.names, name{})
			w.gap = ""
		}
		last := &q.names[len(q.names)-1]
		last.text, last.places, last.possessive = last.text+w.gap+w.raw, append(last.places, places[i]), w.possessive
		open = !w.possessive
	}
	for i, w := range words {
		if places[i] >= 0 && w.class == letter && (i == 0 || len(q.names) == 0) {
			q.unmarked = append(q.unmarked, name{text: w.raw, places: places[i : i+1], possessive: w.possessive})
		}
	}
}

// placesIn maps the question's terms in a language to their places.
func (q *question) placesIn(l language) map[term]int {
	places := make(map[term]int, len(q.terms))
	for place, t := range slices.Backward(q.terms) {
		places[t.stems[l]] = place
	}
	return places
}

func capitals(text string) (count int) {
	for _, r := range text {
		if unicode.IsUpper(r) {
			count++
		}
	}
	return count
}

func (q *question) addMention(words []word, places []int) {
	var m mention
	upper, oneWord, titled := 0, true, true
	for i, w := range words {
		if w.plain != "and" {
			m.text += w.plain
		}
		if places[i] >= 0 {
			m.terms = append(m.terms, places[i])
			m.initials = m.initials + w.plain[:1]
			titled = titled && w.capitalized()
		}
		upper += capitals(w.raw)
		oneWord = oneWord && w.class == letter && (i == 0 || w.gap == "&" || w.gap == ".")
	}
	loose := func(i int) bool { return places[i] < 0 && (len(words[i].raw) > 1 || !words[i].capitalized()) }
	if len(m.terms) == 0 || len(m.text) < 2 || loose(0) || loose(len(words)-1) {
		return
	}
	if !titled || len(m.initials) < 2 {
		m.initials = ""
	}
	switch {
	case !oneWord || len(m.text) > 6:
	case upper >= 2 || len(words) > 1:
		m.abbreviation = 0.8
		if len(m.text) >= 3 {
			q.acronyms = append(q.acronyms, m.text)
		}
	case len(m.text) >= 3:
		m.abbreviation = 0.5
	}
	if !slices.ContainsFunc(q.mentions, func(known mention) bool { return known.text == m.text }) {
		q.mentions = append(q.mentions, m)
	}
}

// addVariants adds other ways to write the question's words: apart, together, in full, or as synonyms.
func (q *question) addVariants(words []word) {
	var said []term
	for i, w := range words {
		said = append(said, termOf(w.plain))
		for _, character := range w.raw {
			if unicode.Is(unicode.Han, character) && !isStopWord(string(character)) {
				q.add(string(character), characterWeight)
			}
		}
		if spaced := spaceCamelCase(w.raw); spaced != w.raw && len(w.raw) > 5 {
			q.addPhrase(strings.ToLower(spaced))
		}
		if i > 0 && w.class == letter && words[i-1].class == letter && !isStopWord(w.plain) && !isStopWord(words[i-1].plain) {
			q.add(words[i-1].plain+w.plain, variantWeight)
		}
	}
	for _, year := range q.period.years {
		q.terms[q.add(strconv.Itoa(year), dateWeight)].dated = true
	}
	for _, set := range synonyms() {
		if slices.ContainsFunc(set, func(phrase string) bool { return hasPhrase(said, phrase) }) {
			for _, phrase := range set {
				q.addPhrase(phrase)
			}
		}
	}
}

func (q *question) addPhrase(phrase string) {
	previous := -1
	for plain := range strings.FieldsSeq(phrase) {
		if len(plain) > 1 && !isStopWord(plain) {
			place := q.add(plain, variantWeight)
			if previous >= 0 {
				q.pairs[[2]int{previous, place}] = true
			}
			previous = place
		}
	}
}

func hasPhrase(said []term, phrase string) bool {
	var wanted []term
	for plain := range strings.FieldsSeq(phrase) {
		wanted = append(wanted, termOf(plain))
	}
	for ; len(said) >= len(wanted); said = said[1:] {
		if slices.Equal(said[:len(wanted)], wanted) {
			return true
		}
	}
	return false
}
