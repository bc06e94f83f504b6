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

// index is what explore knows about a text, whatever its path.
type index struct {
	passages []passage
	postings postings
	language language
	opening  *opening
	// partial is set if the text goes on past maxIndexedBytes.
	partial bool
	// doubt is the status of a text that cannot be read for certain.
	doubt string
}

func (x *index) size() int64 {
	return int64(20*cap(x.passages) + x.postings.size() + 2*len(x.opening.text) + filterBits/8 + entryOverhead)
}

func (r *request) index(ctx context.Context, file File) (*index, error) {
	key := cacheKey{file.ContentID, true, file.Document}
	if cached, ok := r.cache.get(key).(*index); ok {
		return cached, nil
	}
	if stored := r.loadIndex(ctx, file); stored != nil {
		r.cache.put(key, file, stored, stored.size(), r.began)
		return stored, nil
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
	done := func() {}
	err := r.read(ctx, file, false, func(next block) bool {
		if b.stemmer == nil {
			b.language = languageOf(next.text)
			b.stemmer, done = r.stemmerFor(b.language)
		}
		return b.addBlock(next)
	})
	done()
	if err != nil {
		return nil, err
	}
	b.closePassage()
	b.postings = packPostings(b.unpacked)
	b.index.opening = newOpening(b.opening.String())
	r.storeIndex(ctx, file, b.index, b.opening.String())
	r.cache.put(key, file, b.index, b.size(), r.began)
	return b.index, nil
}

type indexer struct {
	*index
	document bool
	opening  strings.Builder
	line     int32
	// open is the passage being read, and terms are its words so far.
	open     passage
	terms    []term
	unpacked []posting
	stemmer  *stemmer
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
	b.doubt = max(b.doubt, next.doubt)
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
		b.add(line[t.start:t.end], t.class)
		// One ideograph can be a word.
		if _, size := utf8.DecodeRune(line[t.start:]); t.class == ideograph && t.start+size < t.end {
			b.add(line[t.start:t.start+size], t.class)
			b.add(line[t.start+size:t.end], t.class)
		}
	}
}

func (b *indexer) add(word []byte, kind class) { b.terms = append(b.terms, b.stemmer.read(word, kind)) }

func (b *indexer) closePassage() {
	slices.Sort(b.terms)
	for first, end := 0, 1; first < len(b.terms); end++ {
		if end == len(b.terms) || b.terms[end] != b.terms[first] {
			b.unpacked = append(b.unpacked, newPosting(b.terms[first], len(b.passages), end-first))
			first = end
		}
	}
	if len(b.terms) > 0 {
		b.passages = append(b.passages, b.open)
	}
	b.open = passage{start: b.open.end, end: b.open.end, line: b.line, page: b.open.page}
	b.terms = b.terms[:0]
}
