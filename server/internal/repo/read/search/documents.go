package search

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// These weigh the evidence about a document. A matching name outweighs a matching date, and a date
// outweighs the small differences between the texts of similar documents.
const (
	nameWeight    = 4.0
	titleShare    = 0.8
	openingShare  = 0.7
	passageWeight = 4.0
	subjectWeight = 1.0
	// spareWordCost is the penalty for words of a file's name that the question does not
	// have. It makes "Acme" prefer Acme's report to that of Acme Foods.
	spareWordCost = 0.3
)

// document is a file with the evidence that it answers one question.
type document struct {
	file File
	// matches are those of the question's terms that the file has anywhere, in order.
	matches  []match
	passages []passage
	language language
	partial  bool
	doubt    string
	year     int
	// fitness is what the document's dates, its kind and the unmatched words of its name add to its score.
	fitness float64
	// score says how well the document fits the question, by its name above all. prior is the part that does not come from its text.
	score, prior float64
	// subject is BM25 for the document as a whole.
	subject float64
	// best is the score of its best passage, with the terms of its name counted in, and coverage is that passage's share of the question.
	best, coverage float64
	bestPassage    int
}

// match records where a document has one of the question's terms.
type match struct {
	place    int
	postings []posting
	// name and opening say how well the term matches the file's name and its first words, from 0 to 1.
	name, opening float64
}

// examine matches one file against the question. It keeps only the postings of the question's
// terms, so that the indexes of a whole corpus need not fit in memory at once.
func (r *request) examine(ctx context.Context, q *question, file File) (*document, error) {
	x, err := r.index(ctx, file)
	if err != nil {
		return nil, err
	}
	name, title := pathLabel(file.Path), nameLabel(file.Title)
	name.learnBreaks(x.opening)
	nameWords, titleWords, firstWords := name.words(maxNameWords), title.words(maxNameWords), x.opening.words(8)
	matches := make([]match, len(q.terms))
	explained := 0
	for _, m := range q.mentions {
		inPath := m.creditInName(name, nameWords)
		inName, inOpening := inPath, m.creditInOpening(x.opening, firstWords)
		if title.text != "" {
			inName = max(inPath, titleShare*m.creditInName(title, titleWords))
		}
		for _, place := range m.terms {
			matches[place].name = max(matches[place].name, inName)
			matches[place].opening = max(matches[place].opening, inOpening)
		}
		if inPath > 0 {
			explained = max(explained, len(m.text))
		}
	}
	d := &document{file: file, passages: x.passages, language: x.language, partial: x.partial, doubt: x.doubt}
	d.fitness, d.year = q.fitness(name, title, x.opening.label)
	if explained > 0 {
		d.fitness -= spareWordCost * min(2, float64(max(0, len(name.text)-explained))/10)
	}
	for place, m := range matches {
		m.place = place
		m.postings = x.postings.of(q.terms[place].stems[x.language])
		if len(m.postings) > 0 || m.name+m.opening > 0 {
			d.matches = append(d.matches, m)
		}
	}
	return d, nil
}

// rank returns the documents that have something to do with the question, best first.
func (s statistics) rank(q *question, names nameValues, documents []*document) []*document {
	onlyDates := !slices.ContainsFunc(q.terms, func(t questionTerm) bool { return !t.dated })
	documents = slices.DeleteFunc(slices.Clone(documents), func(d *document) bool {
		related := slices.ContainsFunc(d.matches, func(m match) bool { return onlyDates || !q.terms[m.place].dated })
		return len(d.passages) == 0 || !related
	})
	best, subject := make([]float64, len(documents)), make([]float64, len(documents))
	for i, d := range documents {
		best[i] = slices.Max(s.passageScores(d, func(m match) float64 { return q.weightIn(m) * rarity(s.terms[m.place].passages, s.passages) }))
		d.score = d.fitness + nameWeight*names.score(d)
		s.weighText(q, d)
		for _, m := range d.matches {
			t, all := q.terms[m.place], s.terms[m.place]
			subject[i] += t.weight * rarity(all.passages, s.passages) * math.Sqrt(float64(len(m.postings))/float64(len(d.passages)+3))
		}
	}
	q.preferRecent(documents)
	for _, d := range documents {
		d.prior = d.score
	}
	addScaled(documents, best, passageWeight)
	addScaled(documents, subject, subjectWeight)
	slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Compare(b.score, a.score) })
	return documents
}

// value is what a term is worth wherever it stands.
func (s statistics) value(q *question, place int) float64 {
	return q.terms[place].weight * rarity(s.terms[place].passages, s.passages)
}

// plainScores is BM25 for each passage, in which every passage also has the words of the document's name.
func (s statistics) plainScores(q *question, d *document) []float64 {
	scores := make([]float64, len(d.passages))
	everywhere := 0.0
	for _, m := range d.matches {
		value, named := s.value(q, m.place), 0.0
		if m.name >= 0.7 {
			named = nameSaturation * m.name
		}
		everywhere += value * named
		for _, p := range m.postings {
			scores[p.passage()] += value * max(0, s.saturation(p.count(), d.passages[p.passage()])-named)
		}
	}
	for i := range scores {
		scores[i] += everywhere
	}
	return scores
}

// weighText measures a document as a plain search would, whatever it is called.
func (s statistics) weighText(q *question, d *document) {
	scores := s.plainScores(q, d)
	d.best = slices.Max(scores)
	d.bestPassage = slices.Index(scores, d.best)
	var whole float64
	for place, t := range q.terms {
		if t.weight == 1 && s.terms[place].passages > 0 {
			whole += s.value(q, place)
		}
	}
	for _, m := range d.matches {
		t, count := q.terms[m.place], float64(len(m.postings))
		d.subject += t.weight * rarity(s.terms[m.place].documents, s.documents) * 2.2 * count / (count + 0.6 + 0.6*float64(len(d.passages))*s.documents/s.passages)
		if t.weight == 1 && slices.ContainsFunc(m.postings, func(p posting) bool { return p.passage() == d.bestPassage }) {
			d.coverage += s.value(q, m.place) / whole
		}
	}
}

// addScaled adds each value to its document's score, scaled so that the highest value adds exactly weight.
func addScaled(documents []*document, values []float64, weight float64) {
	highest := slices.Max(append(values, math.SmallestNonzeroFloat32))
	for i, d := range documents {
		d.score += weight * values[i] / highest
	}
}
