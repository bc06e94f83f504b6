package search

import (
	"bytes"
	"cmp"
	"context"
	"slices"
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
)

// candidate is a passage whose text has been read and scored line by line.
type candidate struct {
	passage
	document *document
	text     []byte
	lines    []scoredLine
	score    float64
}

// scoredLine is a line of a passage, or a piece of a long one.
type scoredLine struct {
	start, end int
	score      float64
}

// scorePassages returns up to limit of a document's best passages. It reads their text, to score
// what the index does not record: word pairs, labels and spelled-out acronyms.
func (r *request) scorePassages(ctx context.Context, q *question, s statistics, d *document, limit int) ([]*candidate, error) {
	// A word that is on every page of this document cannot choose between them, however rare it is elsewhere.
	values := make([]float64, len(q.terms))
	for _, m := range d.matches {
		here := rarity(float64(len(m.postings)), float64(len(d.passages)))
		values[m.place] = q.weightIn(m) * (here + rarity(s.terms[m.place].passages, s.passages)) / 2
	}
	scores := s.passageScores(d, func(m match) float64 { return values[m.place] })
	candidates := make([]*candidate, len(scores))
	for i, score := range scores {
		candidates[i] = &candidate{passage: d.passages[i], document: d, score: score}
	}
	slices.SortStableFunc(candidates, byScore)
	candidates = candidates[:min(limit, len(candidates))]

	offset, end := int32(0), slices.MaxFunc(candidates, func(a, b *candidate) int { return int(a.end - b.end) }).end
	err := r.read(ctx, d.file, true, func(b block) bool {
		for _, c := range candidates {
			if c.start >= offset && int(c.end-offset) <= len(b.text) {
				c.text = bytes.Clone(b.text[c.start-offset : c.end-offset])
			}
		}
		offset += int32(len(b.text))
		return offset < end
	})
	reader := lineReader{question: q, values: values, pairs: map[[2]int]bool{}}
	for _, c := range candidates {
		reader.score(c)
	}
	slices.SortStableFunc(candidates, byScore)
	return candidates, err
}

func byScore(a, b *candidate) int { return cmp.Compare(b.score, a.score) }

// lineReader scores the lines of one document's passages.
type lineReader struct {
	question *question
	values   []float64
	// pairs holds the word pairs already counted in this passage. previous is
	// the last word's index in the question's terms, or -1.
	pairs    map[[2]int]bool
	previous int
	// The rest is scratch space for a line.
	plain, initials, allInitials []byte
	seen                         []int
}

func (r *lineReader) score(c *candidate) {
	clear(r.pairs)
	r.previous = -1
	var bestLabel, secondLabel float64
	for start := 0; start < len(c.text); {
		line := firstLine(c.text[start:])
		if len(line) > maxLineBytes {
			line = line[:wordStart(line, maxLineBytes)]
		}
		worth, pairs, label := r.read(line)
		c.score += pairs
		secondLabel = max(secondLabel, min(bestLabel, label))
		bestLabel = max(bestLabel, label)
		c.lines = append(c.lines, scoredLine{start, start + len(line), worth + pairs + label})
		start += len(line)
	}
	c.score += bestLabel + secondLabel/2
}

// read returns three scores for a line: for its words, for those of its word pairs
// that are new to the passage, and for the line as a label.
func (r *lineReader) read(line []byte) (worth, pairs, label float64) {
	r.seen = r.seen[:0]
	r.initials = r.initials[:0]
	r.allInitials = r.allInitials[:0]
	words, matched := 0, 0
	for t := range tokens(line) {
		r.plain = appendPlain(r.plain[:0], line[t.start:t.end])
		if len(r.plain) == 0 {
			continue
		}
		place, asked := r.question.places[termOf(r.plain)]
		if t.class != digit {
			r.allInitials = append(r.allInitials, r.plain[0])
			if !asked && isStopWord(string(r.plain)) {
				continue
			}
			r.initials = append(r.initials, r.plain[0])
			words++
		}
		if !asked {
			r.previous = -1
			continue
		}
		if t.class != digit {
			matched++
		}
		if !slices.Contains(r.seen, place) {
			r.seen = append(r.seen, place)
			worth = worth + r.values[place]
		}
		if pair := [2]int{r.previous, place}; r.question.pairs[pair] && !r.pairs[pair] {
			r.pairs[pair] = true
			pairs += pairWeight * (r.values[r.previous] + r.values[place])
		}
		r.previous = place
	}
	if words == 0 || words > maxLabelWords {
		return worth, pairs, 0
	}
	return worth, pairs, labelWeight*worth*float64(matched)/float64(words) + r.spelledOut()
}

// spelledOut is the worth of a line that opens by spelling out an acronym, as "Earnings per share" does.
func (r *lineReader) spelledOut() float64 {
	for _, acronym := range r.question.acronyms {
		for _, initials := range [][]byte{r.initials, r.allInitials} {
			if len(initials) <= len(acronym)+1 && bytes.Contains(initials, []byte(acronym)) {
				return spelledOutWorth * float64(len(acronym))
			}
		}
	}
	return 0
}
