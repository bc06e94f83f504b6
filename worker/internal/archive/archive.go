// Package archive reads the parts of a zipped document, within a budget for decompression.
package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

// Real XML shrinks about 5 to 30 times, and a bomb about 1,000.
const (
	freeBytes    = 64 << 20
	maxRatio     = 100
	maxExpansion = 2 << 30
)

// Budget is how much may still be decompressed for one file, the files inside it included.
type Budget struct{ total, left uint64 }

// NewBudget is for a file of the given size.
func NewBudget(size int64) *Budget {
	total := min(freeBytes+maxRatio*uint64(size), maxExpansion)
	return &Budget{total: total, left: total}
}

// Archive remembers its first error, after which nothing more is read.
type Archive struct {
	parts  map[string]*zip.File
	reads  map[*zip.File]int
	budget *Budget
	stop   func() bool
	err    error
}

// Open reads the directory. Reading ends early, with no error, once stop returns true.
func Open(file *io.SectionReader, budget *Budget, stop func() bool) (*Archive, error) {
	directory, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, document.ErrCutOff
	} else if err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	a := &Archive{parts: make(map[string]*zip.File, len(directory.File)), reads: map[*zip.File]int{}, budget: budget, stop: stop}
	for _, part := range directory.File {
		a.parts[fold(part.Name)] = part
	}
	return a, nil
}

// fold makes equal the ways that programs spell one part's name.
func fold(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Resolve returns the name of the part that a link in the part called from leads to.
func Resolve(from, link string) string {
	link, _, _ = strings.Cut(link, "#")
	if strings.HasPrefix(link, "/") {
		return fold(link)
	}
	return fold(path.Dir(from) + "/" + link)
}

// Err returns the first error.
func (a *Archive) Err() error { return a.err }

// Has reports whether a part exists.
func (a *Archive) Has(name string) bool { return a.parts[fold(name)] != nil }

// Require is for parts without which the text would be silently incomplete.
func (a *Archive) Require(name string) bool {
	if !a.Has(name) && a.err == nil {
		a.err = fmt.Errorf("the file is damaged: its part %q is missing", strings.TrimPrefix(name, "/"))
	}
	return a.err == nil
}

// Read gives a part's bytes to read, if there is such a part.
func (a *Archive) Read(name string, read func(io.Reader) error) {
	part := a.parts[fold(name)]
	if part == nil || a.err != nil || a.stop() {
		return
	}
	if part.Flags&1 != 0 {
		a.err = document.ErrEncrypted
		return
	}
	// The size can be trusted: archive/zip refuses to read past it. Opening a part costs too.
	cost := max(part.UncompressedSize64, 1<<10)
	if a.reads[part]++; a.reads[part] == 2 {
		cost = 0 // Readers skim a sheet or a main part before they read it.
	}
	if cost > a.budget.left {
		a.err = fmt.Errorf("the file expands to more than %s, the limit for its size", humanize.IBytes(a.budget.total))
		return
	}
	a.budget.left -= cost
	content, err := part.Open()
	if err == nil {
		defer content.Close()
		err = read(content)
	}
	if err != nil && a.err == nil {
		a.err = fmt.Errorf("the file is damaged: %s: %w", part.Name, err)
	}
}

// XML gives a part's root element to visit, if there is such a part and it is not empty.
func (a *Archive) XML(name string, visit func(root markup.Element)) {
	a.Read(name, func(content io.Reader) error {
		if err := markup.Read(content, a.stop, visit); !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	})
}

// Bytes returns a whole part, or nothing.
func (a *Archive) Bytes(name string) (content []byte) {
	a.Read(name, func(source io.Reader) (err error) {
		content, err = io.ReadAll(source)
		return err
	})
	return content
}
