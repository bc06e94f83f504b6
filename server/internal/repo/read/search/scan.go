package search

import (
	"bytes"
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
)

// maxHitBytes is how much of a long line a hit shows, and hitLead how much of that precedes the match.
const maxHitBytes, hitLead = 400, 120

// scan is the search of one file.
type scan struct {
	*matcher
	file   File
	wanted int
	// after is the last line to skip: those up to it were on an earlier page, or have been reported.
	after int
	hits  []models.SearchHit
	count int
	doubt string

	// text is the block being searched. The line with the number line starts at offset.
	text               []byte
	offset, line, page int

	// For a search for words, firsts has the first line with each word on this page, and together says that one line had all.
	firsts   []*models.SearchHit
	together bool
}

// block reports whether the scan needs the next block too.
func (s *scan) block(ctx context.Context, b block) bool {
	s.doubt = max(s.doubt, b.doubt)
	s.text, s.offset = b.text, 0
	start := s.line
	for candidate := range s.pattern.candidates(b.text) {
		s.skipTo(start + candidate)
		line := bytes.TrimSuffix(firstLine(s.text[s.offset:]), []byte("\n"))
		isMarker := s.notePage(line)
		switch {
		case isMarker && !s.query.Regex && !bytes.Contains(line, []byte(":")):
			// A reader sees nothing of a marker but a sheet's name.
		case s.words != nil:
			s.findWords(ctx, line)
		case s.pattern.reach > 0:
			s.findPhrase(len(line))
		case s.line > s.after:
			if at := s.pattern.find(ctx, line); at >= 0 {
				s.add(s.hitAt(s.offset+at, s.offset+at))
			}
		}
		if s.isFull() || ctx.Err() != nil {
			return false
		}
	}
	if !b.last {
		s.skipTo(s.line + bytes.Count(s.text[s.offset:], []byte("\n")))
	}
	return true
}

func (s *scan) isFull() bool { return len(s.hits) >= s.wanted && !s.query.Count }

func (s *scan) skipTo(line int) {
	for ; s.line < line; s.line++ {
		skipped := firstLine(s.text[s.offset:])
		s.notePage(skipped)
		s.offset += len(skipped)
	}
}

func (s *scan) notePage(line []byte) (isMarker bool) {
	if !s.file.Document {
		return false
	}
	page, isMarker := artifact.PageNumber(line)
	if isMarker && page != s.page {
		s.endPage()
		s.page = page
	}
	return isMarker
}

func (s *scan) add(hit models.SearchHit) {
	if hit.Line <= s.after {
		return
	}
	s.after = hit.Line
	s.count++
	if len(s.hits) < s.wanted {
		s.hits = append(s.hits, hit)
	}
}

// findPhrase reports each match that touches the current line, at the line where it starts.
func (s *scan) findPhrase(lineBytes int) {
	from, to := runeStart(s.text, max(0, s.offset-s.pattern.reach)), min(len(s.text), s.offset+lineBytes+s.pattern.reach)
	for from < s.offset+lineBytes {
		match := s.pattern.expression.FindIndex(s.text[from:to])
		if match == nil || from+match[0] >= s.offset+lineBytes {
			return
		}
		start, end := from+match[0], from+match[1]
		if end <= s.offset {
			from = start + 1
			continue
		}
		s.add(s.hitAt(start, end-1))
		from = start + len(firstLine(s.text[start:]))
	}
}

func (s *scan) findWords(ctx context.Context, line []byte) {
	if s.firsts == nil {
		s.firsts = make([]*models.SearchHit, len(s.words))
	}
	first, found := len(line), 0
	for i, word := range s.words {
		at := word.find(ctx, line)
		if at < 0 {
			continue
		}
		first, found = min(first, at), found+1
		if s.firsts[i] == nil {
			s.firsts[i] = new(s.hitAt(s.offset+at, s.offset+at))
		}
	}
	if found == len(s.words) {
		s.together = true
		s.add(s.hitAt(s.offset+first, s.offset+first))
	}
}

// endPage reports a page, or a file without pages, that has all the words but never on one line.
func (s *scan) endPage() {
	if !s.together && !slices.Contains(s.firsts, nil) {
		slices.SortStableFunc(s.firsts, func(a, b *models.SearchHit) int { return a.Line - b.Line })
		for _, hit := range s.firsts {
			s.add(*hit)
		}
	}
	s.firsts, s.together = nil, false
}

// hitAt describes the match from one offset to another. A match over several lines shows them as one.
func (s *scan) hitAt(first, last int) models.SearchHit {
	start := bytes.LastIndexByte(s.text[:first], '\n') + 1
	end := last + len(firstLine(s.text[last:]))
	hit := models.SearchHit{
		Path: s.file.Path, Line: s.line - bytes.Count(s.text[min(start, s.offset):s.offset], []byte("\n")), Page: s.page,
		Text: around(bytes.TrimSuffix(s.text[start:end], []byte("\n")), first-start),
	}
	for before := s.text[:start]; len(before) > 0 && len(hit.Before) < s.query.Context; {
		from := bytes.LastIndexByte(before[:len(before)-1], '\n') + 1
		hit.Before, before = slices.Insert(hit.Before, 0, around(before[from:len(before)-1], 0)), before[:from]
	}
	// The lines after a hit count from its first line, so that each has its own number.
	for after := s.text[start+len(firstLine(s.text[start:])):]; len(after) > 0 && len(hit.After) < s.query.Context; {
		line := firstLine(after)
		hit.After, after = append(hit.After, around(bytes.TrimSuffix(line, []byte("\n")), 0)), after[len(line):]
	}
	return hit
}

// around returns a line, or the part of a long one near an offset.
func around(line []byte, at int) string {
	start := runeStart(line, max(0, min(at-hitLead, len(line)-maxHitBytes)))
	end := runeStart(line, min(len(line), start+maxHitBytes))
	if len(line)-end < 4 {
		end = len(line)
	}
	text := string(bytes.ReplaceAll(line[start:end], []byte("\n"), []byte(" ")))
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}
