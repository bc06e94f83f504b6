package search

import (
	"bytes"
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/problem"
)

const (
	defaultBudget = 16 << 10
	maxBudget     = 1 << 20
	// minExcerpt is the room that each excerpt gets at least, if the budget has it.
	minExcerpt = 600
	// maxLineBytes is the size of the pieces into which a long line is cut. An excerpt includes a piece whole or not at all.
	maxLineBytes = 200
	// maxDocuments bounds the documents whose text is read and scored line by line. closePassages is how many passages of
	// the best document are scored so. The second document gets half as many, the third a third, and so on.
	maxDocuments  = 24
	closePassages = 240
	// maxLag is how far behind the best document another may score and still be shown.
	maxLag = 6.0
	// pageWeight is what a document's best page adds to the document's score. It decides whether
	// a document's weaker pages rank above the next document's best page.
	pageWeight = 3.0
)

// Explore returns the passages most likely to answer a question, best first, in at
// most budgetBytes of excerpts; 0 means 16 KiB. It ranks documents, and then their pages.
func (e *Engine) Explore(ctx context.Context, corpus Corpus, question string, budgetBytes int) (models.Exploration, error) {
	if budgetBytes < 0 || budgetBytes > maxBudget {
		return models.Exploration{}, problem.New(problem.InvalidRequest, "a budget of %d bytes is out of range", budgetBytes).
			WithHint("Give from 1 to %d.", maxBudget)
	}
	if budgetBytes == 0 {
		budgetBytes = defaultBudget
	}
	q, err := parseQuestion(question)
	if err != nil {
		return models.Exploration{}, err
	}
	r, err := e.begin(ctx, corpus)
	if err != nil {
		return models.Exploration{}, err
	}
	candidates, err := r.bestPassages(ctx, q)
	if err != nil {
		return models.Exploration{}, err
	}
	return models.Exploration{Items: excerpts(candidates, budgetBytes), Unread: r.unread}, nil
}

func (r *request) bestPassages(ctx context.Context, q *question) ([]*candidate, error) {
	documents, err := inParallel(ctx, r.files, func(ctx context.Context, file File) (*document, error) { return r.examine(ctx, q, file) })
	if err != nil {
		return nil, err
	}
	for _, d := range documents {
		if d.partial && !d.file.Truncated && !d.file.HasUnreadScans {
			r.noteUnread(d.file, statusTruncated)
		} else if d.guessed {
			r.noteUnread(d.file, textcode.StatusGuessed)
		}
	}
	s := measure(q, documents)
	documents = shortlist(s.rank(q, documents))
	found, err := inParallel(ctx, documents, func(ctx context.Context, d *document) ([]*candidate, error) {
		candidates, err := r.scorePassages(ctx, q, s, d, closePassages/(1+slices.Index(documents, d)))
		best := candidates[0].score
		if best == 0 {
			// Only the document's name matched, so its first passage represents it.
			candidates[0].score = d.score + pageWeight
			return candidates[:1], err
		}
		candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.score == 0 })
		for _, c := range candidates {
			c.score = d.score + pageWeight*c.score/best
		}
		return candidates, err
	})
	candidates := slices.Concat(found...)
	slices.SortStableFunc(candidates, byScore)
	return candidates, err
}

// shortlist keeps the best documents. Of several with the same content, it keeps the first.
func shortlist(ranked []*document) []*document {
	var kept []*document
	for _, d := range ranked {
		if len(kept) == maxDocuments || d.score < ranked[0].score-maxLag {
			break
		}
		if !slices.ContainsFunc(kept, func(other *document) bool { return other.file.ContentID == d.file.ContentID }) {
			kept = append(kept, d)
		}
	}
	return kept
}

// excerpts gives the first passages the most room, and the rest enough to judge them by.
func excerpts(candidates []*candidate, budget int) []models.Excerpt {
	items, left := []models.Excerpt{}, budget
	for rank, c := range candidates {
		if rank > 0 && left < maxLineBytes {
			break
		}
		room := max(minExcerpt, budget/(6+3*rank), left/(len(candidates)-rank))
		if item := c.excerpt(min(left, room)); item.Excerpt != "" {
			items = append(items, item)
			left = left - len(item.Excerpt)
		}
	}
	return items
}

// excerpt returns the best run of lines that fits, with its matches near the middle.
func (c *candidate) excerpt(room int) models.Excerpt {
	if len(c.lines) == 0 {
		return models.Excerpt{}
	}
	peak := 0
	for i, line := range c.lines {
		if line.score > c.lines[peak].score {
			peak = i
		}
	}
	first, last := peak, peak
	for {
		up := first > 0 && c.lines[last].end-c.lines[first-1].start <= room
		down := last+1 < len(c.lines) && c.lines[last+1].end-c.lines[first].start <= room
		if !up && !down {
			break
		}
		// What follows a match is more often the answer than what precedes it.
		if up && (!down || c.scoreOf(first-3, first)+float64(last-peak) > c.scoreOf(last+1, last+4)+2*float64(peak-first)) {
			first--
		} else {
			last++
		}
	}
	text := bytes.TrimLeft(c.text[c.lines[first].start:c.lines[last].end], "\n")
	line := int(c.line) + bytes.Count(c.text[:c.lines[last].end-len(text)], []byte("\n"))
	text = bytes.ToValidUTF8(bytes.TrimRight(text, "\n "), []byte("\ufffd"))
	text = text[:runeStart(text, min(room, len(text)))]
	return models.Excerpt{Path: c.document.file.Path, Page: int(c.page), Line: line, Excerpt: string(text)}
}

func (c *candidate) scoreOf(first, end int) (sum float64) {
	for _, line := range c.lines[max(0, first):min(end, len(c.lines))] {
		sum += line.score
	}
	return sum
}
