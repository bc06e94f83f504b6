package search

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/internal/artifact"
)

const (
	// maxIndexedBytes is how much of one file explore reads.
	maxIndexedBytes = 32 << 20
	// A passage is a page, or this much of a longer page or of a text file.
	maxPassageBytes  = 6000
	textPassageBytes = 2000
	// The opening of a file usually says what it is.
	openingWords = 160
	openingBytes = 4000
	// headlineWords is the part of the opening that can be taken for a title.
	headlineWords = 40
)

// passage is the unit that explore ranks.
type passage struct {
	// start and end are offsets in the file's blocks, laid end to end.
	start, end int32
	line, page int32
	words      int32
}

// posting packs a term, a passage's number and how often the passage has the term, so that postings sort in that order.
type posting uint64

func newPosting(t term, passage int) posting { return posting(t)<<32 | posting(passage)<<8 }
func (p posting) passage() int               { return int(uint32(p) >> 8) }
func (p posting) count() int                 { return int(uint8(p)) }

// index is what explore knows about a text, whatever its path.
type index struct {
	passages []passage
	postings []posting
	opening  *opening
	// partial is set if the text goes on past maxIndexedBytes.
	partial bool
	// guessed is set if some of the text was not UTF-8.
	guessed bool
}

func (x *index) postingsOf(t term) []posting {
	start, _ := slices.BinarySearch(x.postings, newPosting(t, 0))
	// No term has more postings than there are passages.
	count, _ := slices.BinarySearch(x.postings[start:min(len(x.postings), start+len(x.passages))], newPosting(t, 1<<24-1))
	return x.postings[start : start+count]
}

func (x *index) size() int64 {
	return int64(20*cap(x.passages) + 8*cap(x.postings) + 2*len(x.opening.text) + filterBits/8 + entryOverhead)
}

func (r *request) index(ctx context.Context, file File) (*index, error) {
	key := cacheKey{file.ContentID, true, file.Document}
	if cached, ok := r.cache.get(key).(*index); ok {
		return cached, nil
	}
	if file.Size > blockSize {
		if err := r.indexers.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer r.indexers.Release(1)
		if cached, ok := r.cache.get(key).(*index); ok {
			return cached, nil // Another request built it meanwhile.
		}
	}
	b := indexer{index: &index{}, document: file.Document, open: passage{line: 1}, line: 1}
	// The text is not cached, because it would evict the indexes of the other files.
	if err := r.read(ctx, file, false, b.addBlock); err != nil {
		return nil, err
	}
	b.closePassage()
	slices.Sort(b.postings)
	b.postings = slices.Clone(b.postings)
	b.index.opening = newOpening(b.opening.String())
	r.cache.put(key, file, b.index, b.size(), r.began)
	return b.index, nil
}

type indexer struct {
	*index
	document bool
	opening  strings.Builder
	line     int32
	// open is the passage being read, and terms are its words so far.
	open  passage
	terms []term
	plain []byte
}

func (b *indexer) addBlock(next block) bool {
	limit := textPassageBytes
	if b.document {
		limit = maxPassageBytes
	}
	for rest := next.text; len(rest) > 0; {
		line := firstLine(rest[:min(len(rest), limit)])
		if len(line) == limit && line[limit-1] != '\n' {
			line = rest[:wordStart(rest, limit)]
		}
		rest = rest[len(line):]
		page, marker := artifact.PageNumber(line)
		marker = marker && b.document
		if marker || int(b.open.end-b.open.start)+len(line) > limit {
			b.closePassage()
		}
		b.open.end += int32(len(line))
		if line[len(line)-1] == '\n' {
			b.line++
		}
		if marker {
			b.open.page = int32(page)
			// Only a sheet's marker has words worth finding: its name.
			_, line, _ = bytes.Cut(line, []byte(":"))
			if line == nil {
				b.open.start = b.open.end
				b.open.line = b.line
			}
		}
		b.addWords(line)
	}
	b.closePassage()
	b.partial = !next.last
	b.guessed = b.guessed || next.guessed
	return b.open.end < maxIndexedBytes
}

// wordStart finds a place shortly before an offset at which to cut a line.
func wordStart(text []byte, at int) int {
	if space := bytes.LastIndexByte(text[:at], ' '); space > at/2 {
		return space + 1
	}
	return runeStart(text, at)
}

func (b *indexer) addWords(line []byte) {
	if room := openingBytes - b.opening.Len(); room > 0 {
		b.opening.Write(line[:min(room, len(line))])
	}
	for t := range tokens(line) {
		b.open.words++
		b.add(line[t.start:t.end])
		// One ideograph can be a word.
		if _, size := utf8.DecodeRune(line[t.start:]); t.class == ideograph && t.start+size < t.end {
			b.add(line[t.start : t.start+size])
			b.add(line[t.start+size : t.end])
		}
	}
}

func (b *indexer) add(word []byte) {
	b.plain = appendPlain(b.plain[:0], word)
	b.terms = append(b.terms, termOf(b.plain))
}

func (b *indexer) closePassage() {
	slices.Sort(b.terms)
	for i, t := range b.terms {
		if i == 0 || t != b.terms[i-1] {
			b.postings = append(b.postings, newPosting(t, len(b.passages)))
		}
		if last := &b.postings[len(b.postings)-1]; last.count() < 255 {
			*last++
		}
	}
	if len(b.terms) > 0 {
		b.passages = append(b.passages, b.open)
	}
	b.open = passage{start: b.open.end, end: b.open.end, line: b.line, page: b.open.page}
	b.terms = b.terms[:0]
}
