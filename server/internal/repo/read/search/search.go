package search

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
)

const (
	defaultLimit = 100
	// maxHitBytes is how much of a long line a hit shows, and hitLead how much of that precedes the match.
	maxHitBytes = 400
	hitLead     = 120
	// maxBatch is how many files are searched before checking whether the page of results is full.
	maxBatch = 64
)

// Query asks for one page of matching lines.
type Query struct {
	Text              string
	Regex, IgnoreCase bool
	// Limit is 100 if it is zero.
	Limit int
	// AfterPath and AfterLine are those of the last hit on the page before.
	AfterPath string
	AfterLine int
}

// Search returns matching lines by path and line, whether more follow, and what it could not read.
// That includes the files whose letters are a guess only as far as this page has read.
func (e *Engine) Search(ctx context.Context, corpus Corpus, query Query) (hits []models.SearchHit, more bool, unread models.Unread, err error) {
	pattern, err := compile(query)
	if err != nil {
		return nil, false, unread, err
	}
	r, err := e.begin(ctx, corpus)
	if err != nil {
		return nil, false, unread, err
	}
	if query.Limit <= 0 {
		query.Limit = defaultLimit
	}
	first, _ := slices.BinarySearchFunc(r.files, query.AfterPath, func(f File, path string) int { return strings.Compare(f.Path, path) })
	hits = []models.SearchHit{}
	for rest, batch := r.files[first:], 2; len(rest) > 0 && len(hits) <= query.Limit; batch = min(2*batch, maxBatch) {
		batch = min(batch, len(rest))
		found, err := inParallel(ctx, rest[:batch], func(ctx context.Context, file File) (*scan, error) {
			s := &scan{pattern: pattern, file: file, wanted: query.Limit + 1 - len(hits), line: 1}
			if file.Path == query.AfterPath {
				s.after = query.AfterLine
			}
			err := r.read(ctx, file, true, func(b block) bool { return s.block(ctx, b) })
			return s, err
		})
		if err != nil {
			return nil, false, unread, err
		}
		for _, s := range found {
			hits = append(hits, s.hits...)
			if s.guessed {
				r.noteUnread(s.file, textcode.StatusGuessed)
			}
		}
		rest = rest[batch:]
	}
	return hits[:min(len(hits), query.Limit)], len(hits) > query.Limit, r.unread, nil
}

// scan is the search of one file.
type scan struct {
	pattern *pattern
	file    File
	wanted  int
	// after is the last line to skip: those up to it were on an earlier page, or have been reported.
	after      int
	line, page int
	hits       []models.SearchHit
	guessed    bool
}

// block reports whether the scan needs the next block too.
func (s *scan) block(ctx context.Context, b block) bool {
	s.guessed = s.guessed || b.guessed
	rest, start := b.text, s.line
	for candidate := range s.pattern.candidates(b.text) {
		rest = s.skipTo(start+candidate, rest)
		if s.line <= s.after {
			continue
		}
		line := bytes.TrimSuffix(firstLine(rest), []byte("\n"))
		if at := s.pattern.find(ctx, line); at >= 0 {
			s.notePage(line)
			s.hits = append(s.hits, models.SearchHit{Path: s.file.Path, Line: s.line, Page: s.page, Text: around(line, at)})
			s.after = s.line
		}
		if len(s.hits) == s.wanted || ctx.Err() != nil {
			return false
		}
	}
	if !b.last {
		s.skipTo(s.line+bytes.Count(rest, []byte("\n")), rest)
	}
	return true
}

func (s *scan) skipTo(line int, text []byte) []byte {
	for ; s.line < line; s.line++ {
		skipped := firstLine(text)
		s.notePage(skipped)
		text = text[len(skipped):]
	}
	return text
}

func (s *scan) notePage(line []byte) {
	if s.file.Document {
		if page, ok := artifact.PageNumber(line); ok {
			s.page = page
		}
	}
}

// around returns a line, or the part of a long one near an offset.
func around(line []byte, at int) string {
	start := runeStart(line, max(0, min(at-hitLead, len(line)-maxHitBytes)))
	end := runeStart(line, min(len(line), start+maxHitBytes))
	if len(line)-end < 4 {
		end = len(line)
	}
	text := string(line[start:end])
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}
