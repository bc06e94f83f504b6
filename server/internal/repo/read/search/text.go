package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/textcode"
)

const (
	// blockSize is how much of a file is in memory at once, and so the longest line that is seen whole.
	blockSize = 4 << 20
	// lineOverlap is how much of a longer line is repeated in the next block, so that a match across the cut is still found.
	lineOverlap = 16 << 10
	// cacheShare keeps one file from taking over the cache: its text may fill at most 1/cacheShare of it.
	cacheShare = 4
)

// block is whole lines of a file in NFC, with LF line ends. Only the file's
// last line and the pieces of a line longer than blockSize have no line end.
type block struct {
	text []byte
	last bool
	// doubt is the status of a file that cannot be read for certain.
	doubt string
}

// read calls visit with each block of a file until it returns false. A binary file has one, with no text.
// With keep, text that was read to its end is cached.
func (r *request) read(ctx context.Context, file File, keep bool, visit func(block) bool) error {
	key := cacheKey{contentID: file.ContentID}
	if blocks, cached := r.cache.get(key).([]block); cached {
		for _, b := range blocks {
			if !visit(b) {
				break
			}
		}
		return ctx.Err()
	}
	source, err := r.corpus.Open(ctx, file)
	if err != nil {
		return fmt.Errorf("open %s: %w", file.Path, err)
	}
	defer source.Close()

	var kept []block
	size, whole := int64(0), keep
	err = readBlocks(ctx, source, file.Size, func(b block) bool {
		size += int64(cap(b.text))
		if whole && max(size, file.Size) <= r.cache.limit/cacheShare {
			kept = append(kept, b)
		} else {
			kept = nil
			whole = false
		}
		more := visit(b)
		whole = whole && (more || b.last)
		return more
	})
	if err != nil {
		return fmt.Errorf("read %s: %w", file.Path, err)
	}
	if whole {
		r.cache.put(key, file, kept, size, r.began)
	}
	return nil
}

func readBlocks(ctx context.Context, source io.Reader, size int64, visit func(block) bool) error {
	source = textcode.NewReader(source)
	var carried []byte
	endsInCR := false
	for first := true; ; first = false {
		buffer := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), blockSize)+bytes.MinRead))
		buffer.Write(carried)
		_, err := io.CopyN(buffer, source, int64(blockSize-len(carried)))
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		text := buffer.Bytes()
		if first && isBinary(text) {
			visit(block{last: true, doubt: statusBinary})
			return nil
		}
		endsInCR = endsInCR || first && EndsInCR(text)
		if endsInCR {
			text = WithLF(text, true)
		}
		if !last {
			text, carried = cutBlock(text)
		}
		text = WithLF(text, false)
		text, certain := textcode.DecodeLines(text)
		next := block{text: norm.NFC.Bytes(text), last: last}
		if !certain {
			next.doubt = textcode.StatusGuessed
		}
		if !visit(next) || last || ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// EndsInCR reports whether a text's lines end in CR alone. A stray CR among lines that end in LF, as from a progress bar, ends no line.
func EndsInCR(text []byte) bool {
	return bytes.Count(text, []byte("\r")) > 2*bytes.Count(text, []byte("\n"))
}

// WithLF returns text with the line ends that search counts by.
func WithLF(text []byte, endsInCR bool) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if endsInCR {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text
}

// isBinary takes a text with a stray NUL, as a crash or a paste leaves, for text.
func isBinary(content []byte) bool {
	start := content[:min(len(content), lfs.SniffSize)]
	nuls := bytes.Count(start, []byte{0})
	isStray := nuls <= 1+len(start)/100 && len(start) > 1 && !bytes.ContainsAny(start, "\x01\x02\x03\x04\x05\x06")
	return nuls > 0 && !isStray
}

func cutBlock(text []byte) (lines, carried []byte) {
	if end := bytes.LastIndexByte(text, '\n') + 1; end > 0 {
		return text[:end], text[end:]
	}
	// The last character may be incomplete, and the overlap repeats it.
	return text[:runeStart(text, len(text)-1)], text[runeStart(text, len(text)-lineOverlap):]
}

// runeStart moves an offset back to the start of the character that it is in.
func runeStart(text []byte, at int) int {
	for i := at; i >= 0 && i > at-utf8.UTFMax; i-- {
		if i == len(text) || utf8.RuneStart(text[i]) {
			return i
		}
	}
	return at
}

// firstLine returns text up to and including its first line end.
func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}
