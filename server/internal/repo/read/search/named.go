package search

import (
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/gen/models"
)

const (
	// minNameScore is the score from which a word is a document's name, and not just one of its words.
	minNameScore = 0.35
	// An opening names a document only if so many passages follow, which may not repeat the name.
	minNamedPassages = 2
	maxNames         = 4

	// A passage elsewhere overrules the names if it has this share of the question, and leads the named document by this factor.
	strongCoverage, strongLead = 0.6, 1.15
	// nameSaturation is what a term in a document's name counts for in each of its passages, on BM25's scale.
	nameSaturation = 1.3
)

// family is the documents that one name in the question refers to, best first.
type family struct {
	places    []int
	documents []*document
}

// naming returns the places of the terms that name a document.
func (v nameValues) naming(q *question, d *document) (places []int) {
	for _, m := range d.matches {
		t := q.terms[m.place]
		inName := m.name >= 0.7 && v.nameLikeness[m.place] >= properLikeness
		inOpening := m.opening >= 0.7 && len(d.passages) >= minNamedPassages && (m.opening*v.opening[m.place] >= minNameScore && (d.file.Document || t.proper) ||
			m.opening >= 0.9 && t.proper && d.file.Document)
		if !t.dated && !t.generic && (inName || inOpening) {
			places = append(places, m.place)
		}
	}
	return places
}

// families returns the documents that the question names, from ranked ones. There are none if it names none, or
// if a passage elsewhere fits it far better: its words then only happen to be in some file's name.
func (s statistics) families(q *question, v nameValues, ranked []*document) []family {
	places := v.naming(q, ranked[0])
	if len(places) == 0 {
		return nil
	}
	found := []family{familyOf(places, ranked)}
	hasItsYear := slices.Contains(q.period.years, ranked[0].year)
	if rival := rivalOf(found[0], ranked); !hasItsYear && rival != nil && rival.coverage >= strongCoverage && rival.best >= strongLead*ranked[0].best {
		return nil
	}
	taken := slices.Clone(places)
	for _, name := range slices.Concat(q.names, q.unmarked) {
		if len(found) == maxNames || slices.ContainsFunc(name.places, func(place int) bool { return slices.Contains(taken, place) }) {
			continue
		}
		at := slices.IndexFunc(ranked, func(d *document) bool { return v.isCalled(q, d, name) })
		if at >= 0 && !slices.Contains(found[0].documents, ranked[at]) {
			found = append(found, familyOf(name.places, ranked[at:]))
			taken = append(taken, name.places...)
		}
	}
	// A capital proves little, since every German noun has one. A dated document may well be named after a common word.
	if isDated := hasItsYear || ranked[0].file.Document && ranked[0].year > 0; !isDated && !slices.ContainsFunc(taken, s.behavesLikeName) {
		return nil
	}
	return found
}

func (s statistics) behavesLikeName(place int) bool {
	t := s.terms[place]
	return max(s.likeness(t, t.name), s.likeness(t, t.opening)) >= properLikeness
}

// isCalled is strict, since a false second name would take half of the budget.
func (v nameValues) isCalled(q *question, d *document, name name) bool {
	naming, matched := v.naming(q, d), 0
	for _, m := range d.matches {
		isSure := m.name >= 0.9 || name.possessive && max(m.name, m.opening) >= 0.7 || m.opening >= 0.9 && v.openingLikeness[m.place] >= 0.8
		if isSure && slices.Contains(name.places, m.place) && slices.Contains(naming, m.place) {
			matched++
		}
	}
	return 2*matched > len(name.places)
}

// familyOf returns the first document, and the others that these terms name about as well.
func familyOf(places []int, ranked []*document) family {
	credit := func(d *document) (sum float64) {
		for _, m := range d.matches {
			if slices.Contains(places, m.place) {
				sum += max(m.name, openingShare*m.opening)
			}
		}
		return sum
	}
	f := family{places: places}
	for _, d := range ranked {
		if credit(d) > 0.55*credit(ranked[0]) {
			f.documents = append(f.documents, d)
		}
	}
	return f
}

// rivalOf returns the document outside a family with the best passage, if that passage has a word of the family's name.
func rivalOf(f family, ranked []*document) (rival *document) {
	members := map[*document]bool{}
	for _, d := range f.documents {
		members[d] = true
	}
	for _, d := range ranked {
		mentions := slices.ContainsFunc(d.matches, func(m match) bool {
			return slices.Contains(f.places, m.place) && slices.ContainsFunc(m.postings, func(p posting) bool { return p.passage() == d.bestPassage })
		})
		if !members[d] && mentions && (rival == nil || d.best > rival.best) {
			rival = d
		}
	}
	return rival
}

// unmatched returns the question's names that no file has, and its years that neither the chosen documents nor the excerpts have.
func (s statistics) unmatched(q *question, chosen []*document, items []models.Excerpt) (missing []string) {
	for _, name := range q.names {
		isAbsent := func(place int) bool {
			t := s.terms[place]
			return t.passages == 0 && t.name.best < 0.7 && t.opening.best < 0.7
		}
		// A reader may spell out an acronym, and may add "Inc." to a name.
		if isAbsent(name.places[0]) && (name.possessive || !slices.Contains(q.acronyms, strings.ToLower(name.text))) {
			missing = append(missing, name.text)
		}
	}
	for _, year := range q.period.years {
		text := strconv.Itoa(year)
		if !slices.ContainsFunc(chosen, func(d *document) bool { return d.year == year }) && !slices.Contains(missing, text) &&
			!slices.ContainsFunc(items, func(item models.Excerpt) bool { return strings.Contains(item.Path+item.Excerpt, text) }) {
			missing = append(missing, text)
		}
	}
	return missing
}
