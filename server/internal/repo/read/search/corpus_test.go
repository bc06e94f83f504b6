package search

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"
)

// memoryCorpus takes every .pdf for a parsed document.
type memoryCorpus struct {
	files []File
	texts map[string]string
	opens atomic.Int64
}

func corpusOf(texts map[string]string) *memoryCorpus {
	c := &memoryCorpus{texts: texts}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		id := fmt.Sprintf("%x", sha256.Sum256([]byte(texts[name])))
		c.files = append(c.files, File{Path: name, ContentID: id, Document: path.Ext(name) == ".pdf", Size: int64(len(texts[name]))})
	}
	return c
}

func (c *memoryCorpus) Files(context.Context) ([]File, error) { return c.files, nil }

func (c *memoryCorpus) Open(_ context.Context, file File) (io.ReadCloser, error) {
	c.opens.Add(1)
	text, found := c.texts[file.Path]
	if !found {
		return nil, io.ErrUnexpectedEOF
	}
	return io.NopCloser(strings.NewReader(text)), nil
}

func paged(pages ...string) string {
	var text strings.Builder
	for i, page := range pages {
		fmt.Fprintf(&text, "--- page %d ---\n%s\n", i+1, page)
	}
	return text.String()
}
