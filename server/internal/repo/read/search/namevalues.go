package search

import (
	"math"
	"slices"
)

const (
	// ordinaryLikeness is the least that a word in a file's name counts for, and properLikeness the least if it is capitalized.
	ordinaryLikeness = 0.12
	properLikeness   = 0.6
	// namedWeight scales a word down, when pages are ranked, if the word already served to choose the document.
	namedWeight = 0.15
)

// nameValues holds, for each term, the score for finding it in a file's name and in a file's first words.
type nameValues struct {
	name, opening []float64
	// The likenesses say how much each term behaves like a proper name there.
	nameLikeness, openingLikeness []float64
}

func (s statistics) valueNames(q *question) nameValues {
	zeros := func() []float64 { return make([]float64, len(q.terms)) }
	v := nameValues{zeros(), zeros(), zeros(), zeros()}
	// settled is how sure we are that a path or a title has the name that the question is about.
	settled := 0.0
	for place, t := range q.terms {
		all := s.terms[place]
		inName, inOpening := max(ordinaryLikeness, s.likeness(all, all.name)), s.likeness(all, all.opening)
		switch {
		case t.generic:
			inName = ordinaryLikeness
			inOpening = 0
		case t.proper:
			inName = max(inName, properLikeness)
			inOpening = max(inOpening, properLikeness/2)
		}
		v.nameLikeness[place], v.openingLikeness[place] = inName, inOpening
		settled = max(settled, inName*inName*all.name.best)
		v.name[place] = inName * s.selectivity(all.name.members)
		v.opening[place] = openingShare * inOpening * s.selectivity(max(all.name.members, all.opening.members))
	}
	// If the name is settled, the other words are the question's subject. Any short
	// document may happen to start with them, so they count for less there.
	for place := range q.terms {
		if s.terms[place].name.best < 0.7 {
			v.opening[place] *= 1 - 0.9*settled
		}
	}
	return v
}

// likeness says how much a term behaves like a proper name, from 0 to 1. A proper name is far more common in the
// documents that are named after it than in the rest. An ordinary word is not, even if some file is named after it.
func (s statistics) likeness(all spread, g group) float64 {
	const doubt = 4 // This prior, in passages, keeps one short file from proving much.
	if all.passages == g.with {
		return 1
	}
	elsewhere := (all.passages - g.with) / (s.passages - g.passages)
	within := (g.with + doubt*elsewhere) / (g.passages + doubt)
	return min(1, max(0, (math.Log2(within/elsewhere)-1.5)/2.5))
}

func (s statistics) selectivity(members float64) float64 {
	return min(3.5, math.Log(1+s.documents/max(1, members)))
}

// score sums the values of the terms in a document's name. Among the terms in its
// first words, which are many, the best one counts most.
func (v nameValues) score(d *document) float64 {
	var inName, inOpening, best float64
	for _, m := range d.matches {
		name, opening := m.name*v.name[m.place], m.opening*v.opening[m.place]
		if m.name >= 0.7 || name >= opening {
			inName += name
		} else {
			inOpening = inOpening + opening
			best = max(best, opening)
		}
	}
	return inName + best + min(best, (inOpening-best)/2)
}

// subjectIn marks the terms that say what is asked about a document, and not which document it is.
// In a text file, which has no signature pages, or if there are no such terms, all count.
func (q *question) subjectIn(d *document) []bool {
	subject := make([]bool, len(q.terms))
	for _, m := range d.matches {
		subject[m.place] = len(m.postings) > 0 && !q.terms[m.place].generic && q.weightIn(m) >= variantWeight
	}
	if !d.file.Document || !slices.Contains(subject, true) {
		return slices.Repeat([]bool{true}, len(subject))
	}
	return subject
}

// weightIn is what a term counts for in choosing among a document's passages.
func (q *question) weightIn(m match) float64 {
	t := q.terms[m.place]
	if !t.generic && (m.name == 1 || t.proper && (m.name >= 0.7 || m.opening >= 0.9)) {
		return t.weight * namedWeight
	}
	return t.weight
}
