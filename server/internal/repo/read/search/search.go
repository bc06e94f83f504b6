package search

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

const (
	defaultLimit = 100
	// maxBatch is how many files are searched before checking whether the page of results is full.
	maxBatch = 64
	maxWords = 20
	// maxPageLines bounds a page of results, with its lines of context.
	maxPageLines = 3000
)

// Query asks for one page of matching lines.
type Query struct {
	Text              string
	Regex, IgnoreCase bool
	// Words looks for all the words of Text, in any order and letter case. Names looks in paths, and not in files.
	Words, Names bool
	// FilesOnly gives only each file's first hit. So does Count, which also counts the file's hits.
	FilesOnly, Count bool
	// Context is how many lines to give before and after each hit.
	Context int
	// Limit is 100 if it is zero.
	Limit int
	// AfterPath and AfterLine are those of the last hit on the page before.
	AfterPath string
	AfterLine int
}

// matcher is a compiled query.
type matcher struct {
	query Query
	// pattern is the query or, in a search for words, any of them.
	pattern *pattern
	words   []*pattern
}

func newMatcher(query Query) (_ *matcher, err error) {
	m := &matcher{query: query}
	words := strings.Fields(query.Text)
	if !query.Words || len(words) == 0 {
		m.pattern, err = compile(query)
		return m, err
	}
	if len(words) > maxWords {
		return nil, problem.New(problem.InvalidRequest, "the query has more than %d words", maxWords).WithHint("Keep the most telling ones, or use explore.")
	}
	for i, word := range words {
		compiled, err := compile(Query{Text: word, Regex: query.Regex, IgnoreCase: true})
		if err != nil {
			return nil, err
		}
		m.words, words[i] = append(m.words, compiled), "(?:"+compiled.expression.String()+")"
	}
	m.pattern, err = compileExpression(strings.Join(words, "|"), true, maxProgram)
	return m, err
}

// Search returns matching lines by path and line, whether more follow, and what it could not read.
// That includes the text files that it could not read for certain only as far as this page has read.
func (e *Engine) Search(ctx context.Context, corpus Corpus, query Query) (hits []models.SearchHit, more bool, unread models.Unread, err error) {
	if query.Limit <= 0 {
		query.Limit = defaultLimit
	}
	query.Limit = min(query.Limit, maxPageLines/(1+2*query.Context))
	m, err := newMatcher(query)
	if err != nil {
		return nil, false, unread, err
	}
	if query.Names {
		hits, err = m.searchNames(ctx, corpus)
		unread.Items = []models.UnreadDocument{}
	} else {
		hits, unread, err = e.searchFiles(ctx, corpus, m)
	}
	return hits[:min(len(hits), query.Limit)], len(hits) > query.Limit, unread, err
}

func (m *matcher) searchNames(ctx context.Context, corpus Corpus) ([]models.SearchHit, error) {
	files, err := corpus.Files(ctx)
	hits, needed := []models.SearchHit{}, m.words
	if needed == nil {
		needed = []*pattern{m.pattern}
	}
	for _, file := range files {
		name := []byte(norm.NFC.String(file.Path))
		if file.Path > m.query.AfterPath && len(hits) <= m.query.Limit && !slices.ContainsFunc(needed, func(p *pattern) bool { return p.find(ctx, name) < 0 }) {
			hits = append(hits, models.SearchHit{Path: file.Path, Text: file.Path})
		}
	}
	return hits, err
}

func (e *Engine) searchFiles(ctx context.Context, corpus Corpus, m *matcher) ([]models.SearchHit, models.Unread, error) {
	r, err := e.begin(ctx, corpus)
	if err != nil {
		return nil, models.Unread{}, err
	}
	onePerFile := m.query.FilesOnly || m.query.Count
	first, resumes := slices.BinarySearchFunc(r.files, m.query.AfterPath, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if resumes && onePerFile {
		first++
	}
	hits := []models.SearchHit{}
	for rest, batch := r.files[first:], 2; len(rest) > 0 && len(hits) <= m.query.Limit; batch = min(2*batch, maxBatch) {
		batch = min(batch, len(rest))
		wanted := m.query.Limit + 1 - len(hits)
		if onePerFile {
			wanted = 1
		}
		found, err := inParallel(ctx, rest[:batch], func(ctx context.Context, file File) (*scan, error) { return r.scan(ctx, m, file, wanted) })
		if err != nil {
			return nil, models.Unread{}, err
		}
		for _, s := range found {
			hits = append(hits, s.hits...)
			if s.doubt != "" {
				r.noteUnread(s.file, s.doubt)
			}
		}
		rest = rest[batch:]
	}
	return hits, r.unread, nil
}

func (r *request) scan(ctx context.Context, m *matcher, file File, wanted int) (*scan, error) {
	s := &scan{matcher: m, file: file, wanted: wanted, line: 1}
	if file.Path == m.query.AfterPath {
		s.after = m.query.AfterLine
	}
	err := r.read(ctx, file, true, func(b block) bool { return s.block(ctx, b) })
	s.endPage()
	s.text = nil
	if m.query.Count && s.count > 0 {
		s.hits[0].Count = s.count
	}
	return s, err
}
