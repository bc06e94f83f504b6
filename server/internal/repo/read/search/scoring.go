package search

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// pairWeight is the bonus for two adjacent words in the question's order, as a share of their separate scores.
	pairWeight = 0.6
	// labelWeight rewards a heading or a table row whose label consists of the question's words.
	labelWeight = 1.0
	// maxLabelWords is the most words, numbers aside, of such a line.
	maxLabelWords = 10
	// spelledOutWorth is the value of an acronym that a line spells out.
	spelledOutWorth = 3.0

	// A term counts for this share in the setting of a unit, and for fading less with each unit between, up to reach.
	settingShare = 0.7
	fading       = 0.6
	reach        = 4
	// passageShare is what a unit gains from the BM25 score of its whole passage.
	passageShare = 0.6

	// contentsShare is what is left of the score of a table of contents.
	contentsShare = 0.3
)

// scorer scores the units of one document.
type scorer struct {
	question *question
	stemmer  *stemmer
	// places maps the question's terms, in the document's language, to their places. values says what each is worth.
	places map[term]int
	values []float64
	// subject marks the terms that a unit must have one of. A name or a date alone is on every signature page.
	subject []bool
	// passages has the BM25 score of each passage.
	passages []float64
	// settings caches the places in a line of a setting, by the line's number.
	settings map[int][]int
}

// score sets the score of each unit that has a term of the question's subject.
func (r *scorer) score(s *stretch) {
	for i := range s.units {
		u := &s.units[i]
		var label rowLabel
		u.places, u.own, label = r.read(s.textOf(u))
		if u.kind != proseLine {
			spelled := label.spelledOut(r.question.acronyms)
			u.own, u.spellsOut = u.own+label.score()+spelled, spelled > 0
		}
	}
	share := 1.0
	if s.document.file.Document && isContents(s) {
		share = contentsShare
	}
	presence := make([]float64, len(r.values))
	for i := range s.units {
		u := &s.units[i]
		if !u.spellsOut && !slices.ContainsFunc(u.places, func(place int) bool { return r.subject[place] }) {
			continue
		}
		if r.isSignature(s, i) {
			continue
		}
		r.measurePresence(presence, s, i)
		for place, value := range r.values {
			u.score += value * presence[place]
		}
		u.score = share * (u.score + u.own + passageShare*r.passages[u.passage])
	}
}

// measurePresence says how near each term is to a unit, from 0 to 1.
func (r *scorer) measurePresence(presence []float64, s *stretch, at int) {
	clear(presence)
	raise := func(places []int, share float64) {
		for _, place := range places {
			presence[place] = max(presence[place], share)
		}
	}
	for distance, share := 0, 1.0; distance <= reach; distance, share = distance+1, share*fading {
		for _, i := range [...]int{at - distance, at + distance} {
			if i >= 0 && i < len(s.units) {
				raise(s.units[i].places, share)
			}
		}
	}
	for _, line := range s.units[at].setting.lines() {
		if _, known := r.settings[line.number]; !known {
			r.settings[line.number], _, _ = r.read(line.text)
		}
		raise(r.settings[line.number], settingShare)
	}
}

// read returns the places of the question's terms in a text, and a score for what the index
// does not record: words in the question's order. It also sums the text up, in case it is a label.
func (r *scorer) read(text []byte) (places []int, score float64, label rowLabel) {
	var pairs [][2]int
	previous := -1
	for t := range tokens(text) {
		place, asked := r.places[r.stemmer.read(text[t.start:t.end], t.class)]
		if t.class == ideograph {
			places = r.addIdeographs(places, text[t.start:t.end])
		}
		if len(r.stemmer.plain) == 0 || t.class != digit && !label.add(r.stemmer.plain, asked) {
			continue
		}
		if !asked {
			previous = -1
			continue
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
			label.worth += r.values[place]
		}
		if pair := [2]int{previous, place}; r.question.pairs[pair] && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
			score += pairWeight * min(r.values[previous], r.values[place])
		}
		previous = place
	}
	return places, score, label
}

// addIdeographs adds the places of a pair's single characters, each of which can be a word.
func (r *scorer) addIdeographs(places []int, pair []byte) []int {
	_, size := utf8.DecodeRune(pair)
	for _, character := range [...][]byte{pair[:size], pair[size:]} {
		if place, asked := r.places[hash(character)]; asked && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// rowLabel sums up the words of a heading, or those before the figures of a row.
type rowLabel struct {
	matched               int
	worth                 float64
	initials, allInitials []byte
}

// add reports whether the word counts, which a stop word does not.
func (l *rowLabel) add(plain []byte, asked bool) bool {
	l.allInitials = append(l.allInitials, plain[0])
	if !asked && isStopWord(string(plain)) {
		return false
	}
	l.initials = append(l.initials, plain[0])
	if asked {
		l.matched++
	}
	return true
}

// score is higher the less the label says besides the question's words.
func (l *rowLabel) score() float64 {
	if words := len(l.initials); words > 0 && words <= maxLabelWords {
		return labelWeight * l.worth * float64(l.matched) / float64(words)
	}
	return 0
}

// spelledOut is the worth of a label that spells out an acronym, as "Earnings per share" does.
func (l *rowLabel) spelledOut(acronyms []string) float64 {
	for _, acronym := range acronyms {
		for _, initials := range [][]byte{l.initials, l.allInitials} {
			if len(initials) <= len(acronym)+1 && bytes.Contains(initials, []byte(acronym)) {
				return spelledOutWorth * float64(len(acronym))
			}
		}
	}
	return 0
}

// isContents reports whether most lines end in a page number, each no lower than the one before.
func isContents(s *stretch) bool {
	entries, lines := 0, 0
	var last []byte
	for line := range bytes.Lines(s.text) {
		line = bytes.TrimSpace(line)
		title := bytes.TrimRight(line, "0123456789")
		number := line[len(title):]
		title = bytes.TrimRight(title, " |.")
		lines++
		if len(number) == 0 || len(number) > 3 || len(title) == 0 || isDigit(title[len(title)-1]) || bytes.HasSuffix(title, []byte(",")) {
			continue
		}
		if len(number) > len(last) || len(number) == len(last) && bytes.Compare(number, last) >= 0 {
			entries++
		}
		last = number
	}
	return entries >= 5 && 3*entries > 2*lines
}

// isSignature reports whether a unit is the mark of a typed signature, or the name or title below one. A question may be about just that.
func (r *scorer) isSignature(s *stretch, at int) bool {
	const linesBelow = 3
	if !bytes.Contains(s.text[s.units[max(at-linesBelow, 0)].start:s.units[at].end], []byte("/s/ ")) {
		return false
	}
	return s.document.file.Document && !r.question.asksWho
}
