package search

import (
	"context"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

const (
	defaultBudget = 16 << 10
	maxBudget     = 1 << 20
)

// Explore returns the passages most likely to answer a question, best first, in at
// most budgetBytes of excerpts; 0 means 16 KiB.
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
	documents, err := r.examineAll(ctx, q)
	if err != nil {
		return models.Exploration{}, err
	}
	s := measure(q, documents)
	names := s.valueNames(q)
	chosen := s.rank(q, names, documents)
	var anchors []anchor
	if len(chosen) > 0 {
		anchors, chosen, err = (&exploration{r, q, s, budgetBytes}).anchors(ctx, names, chosen)
	}
	items := excerpts(anchors, budgetBytes)
	return models.Exploration{Items: items, Unmatched: s.unmatched(q, chosen, items), Unread: r.unread}, err
}

func (r *request) examineAll(ctx context.Context, q *question) ([]*document, error) {
	documents, err := inParallel(ctx, r.files, func(ctx context.Context, file File) (*document, error) { return r.examine(ctx, q, file) })
	if err != nil {
		return nil, err
	}
	for _, d := range documents {
		if d.partial && !d.file.Truncated && !d.file.HasUnreadScans {
			r.noteUnread(d.file, statusTruncated)
		} else if d.doubt != "" {
			r.noteUnread(d.file, d.doubt)
		}
	}
	return documents, nil
}
