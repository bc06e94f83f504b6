package search

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// The weights of the evidence about a document. A name outweighs a date, and a
// date the small differences between the texts of similar documents.
const (
	nameWeight    = 4.0
	titleShare    = 0.8
	openingShare  = 0.7
	passageWeight = 4.0
	subjectWeight = 1.0
	// spareWordCost makes "Acme" prefer Acme's report to that of Acme Foods.
	spareWordCost = 0.3
	// namedWeight is what remains, in choosing a page, of a word that chose the document.
	namedWeight = 0.15
)

// document is a file with the evidence that it answers one question.
type document struct {
	file File
	// matches are those of the question's terms that the file has anywhere, in order.
	matches  []match
	passages []passage
	partial  bool
	year     int
	// fitness is what its dates, kind and spare words add to its score.
	fitness float64
	score   float64
}

// match is how a document has one of the question's terms.
type match struct {
	place    int
	postings []posting
	// name and opening are credits from 0 to 1.
	name, opening float64
}

// examine keeps only what concerns the question, so that a corpus's indexes need not all fit in memory.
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
		inName, inOpening := max(inPath, titleShare*m.creditInName(title, titleWords)), m.creditInOpening(x.opening, firstWords)
		for _, place := range m.terms {
			matches[place].name, matches[place].opening = max(matches[place].name, inName), max(matches[place].opening, inOpening)
		}
		if inPath > 0 {
			explained = max(explained, len(m.text))
		}
	}
	d := &document{file: file, passages: x.passages, partial: x.partial}
	d.fitness, d.year = q.fitness(name, title, x.opening)
	if explained > 0 {
		d.fitness -= spareWordCost * min(2, float64(max(0, len(name.text)-explained))/10)
	}
	for place, m := range matches {
		if m.place, m.postings = place, slices.Clone(x.postingsOf(q.terms[place].term)); len(m.postings) > 0 || m.name+m.opening > 0 {
			d.matches = append(d.matches, m)
		}
	}
	return d, nil
}

// spread is how one term is spread over the corpus.
type spread struct {
	// inBody counts documents, and passages the passages in them.
	inBody, passages float64
	name, opening    group
}

// group is the documents that have a term in their name, or in their opening.
type group struct {
	// members is the sum of their credits.
	members float64
	// passages counts all of theirs, and with those that have the term.
	passages, with float64
}

func (g *group) add(credit float64, d *document, m match) {
	if credit > 0 {
		g.members, g.passages, g.with = g.members+credit, g.passages+float64(len(d.passages)), g.with+float64(len(m.postings))
	}
}

// statistics describe the corpus, as far as one question needs.
type statistics struct {
	documents, passages, meanWords float64
	terms                          []spread
}

func measure(q *question, documents []*document) statistics {
	s := statistics{documents: float64(len(documents)), terms: make([]spread, len(q.terms))}
	for _, d := range documents {
		s.passages += float64(len(d.passages))
		for _, p := range d.passages {
			s.meanWords += float64(p.words)
		}
		for _, m := range d.matches {
			t := &s.terms[m.place]
			t.inBody, t.passages = t.inBody+min(1, float64(len(m.postings))), t.passages+float64(len(m.postings))
			t.name.add(m.name, d, m)
			t.opening.add(m.opening, d, m)
		}
	}
	s.meanWords /= max(1, s.passages)
	return s
}

// rarity is BM25's inverse frequency.
func rarity(with, all float64) float64 { return math.Log(1 + (all-with+0.5)/(with+0.5)) }

// saturation is BM25's measure of how often a passage has a term.
func (s statistics) saturation(count int, p passage) float64 {
	const k1, b = 1.2, 0.6
	return float64(count) * (k1 + 1) / (float64(count) + k1*(1-b+b*float64(p.words)/s.meanWords))
}

// nameValue is what it is worth to be in a term's group. A true name is far more common in the
// documents that bear it than in the rest; an ordinary word that some file is named after is not.
func (s statistics) nameValue(t questionTerm, all spread, g group) float64 {
	likeness := 1.0
	if elsewhere := all.passages - g.with; elsewhere > 0 {
		ratio := (g.with + 0.5) / (g.passages + 0.5) / (elsewhere / (s.passages - g.passages))
		likeness = min(1, (math.Log2(ratio)-1.5)/2.5)
	}
	if t.proper {
		likeness = max(likeness, 0.6)
	}
	if t.generic {
		likeness = 0
	}
	return max(likeness, 0.12) * min(3.5, math.Log(1+s.documents/max(1, g.members)))
}

// weightIn is what a term counts for in choosing among a document's passages.
func (q *question) weightIn(m match) float64 {
	if t := q.terms[m.place]; !t.proper && m.name < 1 || t.generic {
		return t.weight
	}
	return q.terms[m.place].weight * (1 - (1-namedWeight)*m.name)
}

// passageScores is BM25 for each passage of a document, given the value of each match.
func (s statistics) passageScores(d *document, value func(match) float64) []float64 {
	scores := make([]float64, len(d.passages))
	for _, m := range d.matches {
		worth := value(m)
		for _, p := range m.postings {
			scores[p.passage()] += worth * s.saturation(p.count(), d.passages[p.passage()])
		}
	}
	return scores
}

// rank returns the documents that have something to do with the question, best first.
func (s statistics) rank(q *question, documents []*document) []*document {
	onlyDates := !slices.ContainsFunc(q.terms, func(t questionTerm) bool { return !t.dated })
	documents = slices.DeleteFunc(slices.Clone(documents), func(d *document) bool {
		related := slices.ContainsFunc(d.matches, func(m match) bool { return onlyDates || !q.terms[m.place].dated })
		return len(d.passages) == 0 || !related
	})
	best, subject := make([]float64, len(documents)), make([]float64, len(documents))
	for i, d := range documents {
		best[i] = slices.Max(s.passageScores(d, func(m match) float64 { return q.weightIn(m) * rarity(s.terms[m.place].passages, s.passages) }))
		d.score = d.fitness
		for _, m := range d.matches {
			t, all := q.terms[m.place], s.terms[m.place]
			d.score += nameWeight * max(m.name*s.nameValue(t, all, all.name), openingShare*m.opening*s.nameValue(t, all, all.opening))
			subject[i] += t.weight * rarity(all.passages, s.passages) * math.Sqrt(float64(len(m.postings))/float64(len(d.passages)+3))
		}
	}
	q.preferRecent(documents)
	addScaled(documents, best, passageWeight)
	addScaled(documents, subject, subjectWeight)
	slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Compare(b.score, a.score) })
	return documents
}

// addScaled adds to each document's score, so that the highest value adds weight.
func addScaled(documents []*document, values []float64, weight float64) {
	highest := slices.Max(append(values, math.SmallestNonzeroFloat32))
	for i, d := range documents {
		d.score += weight * values[i] / highest
	}
}
