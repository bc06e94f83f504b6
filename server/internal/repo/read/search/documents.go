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
	partial  bool
	guessed  bool
	year     int
	// fitness is what the document's dates, its kind and the unmatched words of its name add to its score.
	fitness float64
	score   float64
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
	d := &document{file: file, passages: x.passages, partial: x.partial, guessed: x.guessed}
	d.fitness, d.year = q.fitness(name, title, x.opening.label)
	if explained > 0 {
		d.fitness -= spareWordCost * min(2, float64(max(0, len(name.text)-explained))/10)
	}
	for place, m := range matches {
		m.place = place
		m.postings = slices.Clone(x.postingsOf(q.terms[place].term))
		if len(m.postings) > 0 || m.name+m.opening > 0 {
			d.matches = append(d.matches, m)
		}
	}
	return d, nil
}

// rank returns the documents that have something to do with the question, best first.
func (s statistics) rank(q *question, documents []*document) []*document {
	onlyDates := !slices.ContainsFunc(q.terms, func(t questionTerm) bool { return !t.dated })
	documents = slices.DeleteFunc(slices.Clone(documents), func(d *document) bool {
		related := slices.ContainsFunc(d.matches, func(m match) bool { return onlyDates || !q.terms[m.place].dated })
		return len(d.passages) == 0 || !related
	})
	names := s.valueNames(q)
	best, subject := make([]float64, len(documents)), make([]float64, len(documents))
	for i, d := range documents {
		best[i] = slices.Max(s.passageScores(d, func(m match) float64 { return q.weightIn(m) * rarity(s.terms[m.place].passages, s.passages) }))
		d.score = d.fitness + nameWeight*names.score(d)
		for _, m := range d.matches {
			t, all := q.terms[m.place], s.terms[m.place]
			subject[i] += t.weight * rarity(all.passages, s.passages) * math.Sqrt(float64(len(m.postings))/float64(len(d.passages)+3))
		}
	}
	q.preferRecent(documents)
	addScaled(documents, best, passageWeight)
	addScaled(documents, subject, subjectWeight)
	slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Compare(b.score, a.score) })
	return documents
}

// addScaled adds each value to its document's score, scaled so that the highest value adds exactly weight.
func addScaled(documents []*document, values []float64, weight float64) {
	highest := slices.Max(append(values, math.SmallestNonzeroFloat32))
	for i, d := range documents {
		d.score += weight * values[i] / highest
	}
}
