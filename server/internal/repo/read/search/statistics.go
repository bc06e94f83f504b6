package search

import "math"

// spread is how one term is spread over the corpus.
type spread struct {
	// passages and documents count those that have the term.
	passages, documents float64
	name, opening       group
}

// group is the documents that have a term in their name, or in their opening.
type group struct {
	// members is the sum of the documents' credits for the term, and best is the highest credit.
	members, best float64
	// passages counts all passages of these documents, and with counts those that have the term.
	passages, with float64
}

func (g *group) add(credit float64, d *document, m match) {
	if credit > 0 {
		g.members = g.members + credit
		g.best = max(g.best, credit)
		g.passages = g.passages + float64(len(d.passages))
		g.with = g.with + float64(len(m.postings))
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
			t.passages += float64(len(m.postings))
			t.documents += float64(min(len(m.postings), 1))
			t.name.add(m.name, d, m)
			t.opening.add(m.opening, d, m)
		}
	}
	s.meanWords /= max(1, s.passages)
	return s
}

// rarity is BM25's inverse document frequency, for a term that occurs in "with" of "all" passages.
func rarity(with, all float64) float64 { return math.Log(1 + (all-with+0.5)/(with+0.5)) }

// saturation is BM25's measure of how often a passage has a term.
func (s statistics) saturation(count int, p passage) float64 {
	const k1, b = 1.2, 0.6
	return float64(count) * (k1 + 1) / (float64(count) + k1*(1-b+b*float64(p.words)/s.meanWords))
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
