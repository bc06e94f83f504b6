package search

import (
	"cmp"
	"context"
	"slices"
)

const (
	// maxDocuments bounds the documents whose text is read and scored line by line. closePassages is how many passages of
	// the best document are scored so. The second document gets half as many, the third a third, and so on.
	maxDocuments  = 24
	closePassages = 240
	// maxLag is how far behind the best document another may score and still be shown.
	maxLag = 6.0
	// pageWeight is what a document's best page adds to the document's score. It decides whether
	// a document's weaker pages rank above the next document's best page.
	pageWeight = 3.0
	// Where no document is named, the best passages of all are read: one for each bytesPerPassage of the budget. A document's text
	// as a whole then adds subjectShare of its score, and its name and date only break ties.
	bytesPerPassage, minPassages = 300, 15
	subjectShare                 = 0.3
	priorShare                   = 0.01
	// A passage outside the named documents is shown if it has this share of their best score, and of the question.
	rivalShare, rivalCoverage = 0.85, 0.4
	// samePageShare is what is left of a score once a better unit stands on its page.
	samePageShare  = 0.6
	neighbourShare = 0.7
	// minShare is the part of the best score below which a unit is not worth a reader's time.
	minShare = 0.25
)

// exploration is one question, asked of a corpus that has been measured for it.
type exploration struct {
	*request
	q      *question
	s      statistics
	budget int
}

// anchors returns the units to show, best first, and the documents that they were chosen from. If the question names
// documents, those are ranked first and then their pages. Otherwise every passage competes with every other.
func (x *exploration) anchors(ctx context.Context, names nameValues, ranked []*document) ([]anchor, []*document, error) {
	families := x.s.families(x.q, names, ranked)
	if len(families) == 0 {
		anchors, err := x.plainAnchors(ctx, ranked, max(x.budget/bytesPerPassage, minPassages))
		return anchors, ranked, err
	}
	var lists [][]anchor
	var chosen []*document
	for _, f := range families {
		documents := f.documents
		if len(families) == 1 {
			documents = ranked
		}
		list, err := x.namedAnchors(ctx, shortlist(documents))
		if err != nil {
			return nil, nil, err
		}
		lists, chosen = append(lists, list), append(chosen, f.documents...)
	}
	anchors := inTurn(lists)
	// Names never remove a strong passage.
	rival := rivalOf(families[0], ranked)
	if rival == nil || rival.best < rivalShare*ranked[0].best || rival.coverage < rivalCoverage || len(anchors) == 0 ||
		slices.ContainsFunc(anchors[:min(len(anchors), len(lists))], func(a anchor) bool { return a.stretch.document == rival }) {
		return anchors, chosen, nil
	}
	strong, err := x.plainAnchors(ctx, []*document{rival}, 1)
	anchors = slices.DeleteFunc(anchors, func(a anchor) bool { return a.stretch.document == rival })
	return slices.Insert(anchors, min(len(anchors), len(lists)), strong[:min(len(strong), 1)]...), chosen, err
}

// inTurn takes one from each list in turn, so that the names of a question share the budget.
func inTurn(lists [][]anchor) (merged []anchor) {
	for i := 0; slices.ContainsFunc(lists, func(list []anchor) bool { return i < len(list) }); i++ {
		for _, list := range lists {
			merged = append(merged, list[min(i, len(list)):min(i+1, len(list))]...)
		}
	}
	return merged
}

func (x *exploration) namedAnchors(ctx context.Context, documents []*document) ([]anchor, error) {
	found, err := inParallel(ctx, documents, func(ctx context.Context, d *document) ([]anchor, error) {
		// A word that is on every page of this document cannot choose between them, however rare it is elsewhere.
		values := make([]float64, len(x.q.terms))
		for _, m := range d.matches {
			here := rarity(float64(len(m.postings)), float64(len(d.passages)))
			values[m.place] = x.q.weightIn(m) * (here + rarity(x.s.terms[m.place].passages, x.s.passages)) / 2
		}
		scores := x.s.passageScores(d, func(m match) float64 { return values[m.place] })
		anchors, err := x.anchorsIn(ctx, d, values, scores, d.choose(scores, closePassages/(1+slices.Index(documents, d)), 0))
		anchors = worthReading(anchors)
		for i := len(anchors) - 1; i >= 0; i-- {
			anchors[i].score = d.score + pageWeight*anchors[i].score/anchors[0].score
		}
		return anchors, err
	})
	anchors := slices.Concat(found...)
	slices.SortStableFunc(anchors, byScore)
	return anchors, err
}

func (x *exploration) plainAnchors(ctx context.Context, documents []*document, limit int) ([]anchor, error) {
	documents = slices.Clone(documents)
	slices.SortStableFunc(documents, func(a, b *document) int {
		return cmp.Compare(b.best+subjectShare*b.subject, a.best+subjectShare*a.subject)
	})
	documents = distinct(documents)
	scores := map[*document][]float64{}
	var all []float64
	for _, d := range documents {
		scores[d] = x.s.plainScores(x.q, d)
		for _, score := range scores[d] {
			all = append(all, score+subjectShare*d.subject)
		}
	}
	slices.Sort(all)
	least := all[max(0, len(all)-limit)]
	values := make([]float64, len(x.q.terms))
	for place := range values {
		values[place] = x.s.value(x.q, place)
	}
	found, err := inParallel(ctx, documents, func(ctx context.Context, d *document) ([]anchor, error) {
		count := 0
		for _, score := range scores[d] {
			if score+subjectShare*d.subject >= least {
				count++
			}
		}
		anchors, err := x.anchorsIn(ctx, d, values, scores[d], d.choose(scores[d], min(count, limit), neighbourShare*documents[0].best))
		for i := range anchors {
			anchors[i].score = (anchors[i].score + subjectShare*d.subject) * (1 + priorShare*d.prior)
		}
		return anchors, err
	})
	anchors := slices.Concat(found...)
	slices.SortStableFunc(anchors, byScore)
	return worthReading(anchors), err
}

// choose returns the numbers of the best passages, in the order of the text. It adds the neighbours
// of the first few that score at least strong, since an excerpt may need to go on into them.
func (d *document) choose(scores []float64, limit int, strong float64) []int {
	numbers := make([]int, len(scores))
	for i := range numbers {
		numbers[i] = i
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	numbers = numbers[:min(limit, len(numbers))]
	for len(numbers) > 1 && scores[numbers[len(numbers)-1]] == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	for _, number := range numbers[:min(len(numbers), 3)] {
		for _, beside := range []int{max(number-1, 0), min(number+1, len(scores)-1)} {
			if scores[number] >= strong && d.passages[beside].page == d.passages[number].page {
				numbers = append(numbers, beside)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// anchorsIn reads some passages of a document, and returns their units that have the question's words, best first.
func (x *exploration) anchorsIn(ctx context.Context, d *document, values, passages []float64, wanted []int) ([]anchor, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	stretches, err := x.stretches(ctx, d, wanted)
	stemmer, done := x.stemmerFor(d.language)
	defer done()
	units := scorer{question: x.q, stemmer: stemmer, places: x.q.placesIn(d.language), values: values, passages: passages,
		subject: x.q.subjectIn(d), settings: map[int][]int{}}
	var anchors []anchor
	for _, s := range stretches {
		units.score(s)
		for i, u := range s.units {
			if u.score > 0 {
				anchors = append(anchors, anchor{s, i, u.score})
			}
		}
	}
	if len(anchors) == 0 && len(stretches) > 0 && len(stretches[0].units) > 0 {
		// Only the document's name matched, so its start represents it.
		anchors = append(anchors, anchor{stretches[0], 0, max(passages[wanted[0]], 0.01)})
	}
	slices.SortStableFunc(anchors, byScore)
	// Another page tells a reader more than more of a page that they already know to read.
	seen := map[int]bool{}
	for i, a := range anchors {
		if page := a.stretch.page; seen[page] && page > 0 {
			anchors[i].score *= samePageShare
		}
		seen[a.stretch.page] = true
	}
	slices.SortStableFunc(anchors, byScore)
	return anchors, err
}

func byScore(a, b anchor) int { return cmp.Compare(b.score, a.score) }

// worthReading cuts off the weak end of a list that is in order.
func worthReading(anchors []anchor) []anchor {
	if weak := slices.IndexFunc(anchors, func(a anchor) bool { return a.score < minShare*anchors[0].score }); weak >= 0 {
		return anchors[:weak]
	}
	return anchors
}

// shortlist keeps the documents that are not far behind the first.
func shortlist(ranked []*document) []*document {
	if far := slices.IndexFunc(ranked, func(d *document) bool { return d.score < ranked[0].score-maxLag }); far >= 0 {
		ranked = ranked[:far]
	}
	return distinct(ranked)
}

// distinct keeps the first maxDocuments. Of several with the same content, it keeps the first.
func distinct(documents []*document) (kept []*document) {
	for _, d := range documents {
		if len(kept) == maxDocuments {
			break
		}
		if !slices.ContainsFunc(kept, func(other *document) bool { return other.file.ContentID == d.file.ContentID }) {
			kept = append(kept, d)
		}
	}
	return kept
}
