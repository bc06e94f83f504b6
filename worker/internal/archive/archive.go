// Package archive reads the parts of a zipped document and the files of a zip archive, within a budget for decompression.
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

// These limits stop zip bombs. Real XML compresses about 5 to 30 times, and a bomb about 1,000
// times.
const (
	freeBytes    = 64 << 20
	maxRatio     = 100
	maxExpansion = 2 << 30
	// maxFileBytes bounds a file in an archive, which is read into memory.
	maxFileBytes = 128 << 20
	maxFiles     = 10_000
)

const flagEncrypted = 1

// Budget is how many bytes may still be decompressed for one file, including the files nested in
// it.
type Budget struct {
	total, left uint64
	// files counts the files that have been read from archives.
	files int
}

// NewBudget returns the budget for a file of the given size.
func NewBudget(size int64) *Budget {
	total := min(freeBytes+maxRatio*uint64(size), maxExpansion)
	return &Budget{total: total, left: total}
}

// SpendOnFile takes the size of a nested file from the budget, or returns why the file is not to be read.
func (b *Budget) SpendOnFile(size uint64) error {
	if size > maxFileBytes {
		return fmt.Errorf("a file inside another is read only up to %s: submit it by itself", humanize.IBytes(maxFileBytes))
	}
	return b.spend(size)
}

func (b *Budget) spend(size uint64) error {
	if size > b.left {
		return fmt.Errorf("the file expands to more than %s, the limit for its size", humanize.IBytes(b.total))
	}
	b.left -= size
	return nil
}

// Archive is an open zip file. It remembers its first error, after which nothing more is read.
type Archive struct {
	files  []*zip.File
	parts  map[string]*zip.File
	reads  map[*zip.File]int
	budget *Budget
	stop   func() bool
	err    error
}

// Open reads the zip directory. Later reads end early, with no error, once stop returns true.
func Open(file *io.SectionReader, budget *Budget, stop func() bool) (*Archive, error) {
	directory, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, document.ErrCutOff
	} else if err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	a := &Archive{files: directory.File, parts: make(map[string]*zip.File, len(directory.File)), reads: map[*zip.File]int{}, budget: budget, stop: stop}
	for _, part := range directory.File {
		a.parts[normalize(part.Name)] = part
	}
	return a, nil
}

// normalize returns the canonical form of a part's name. Programs differ in letter case, escaping
// and the direction of slashes.
func normalize(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Resolve returns the name of the part that link points to. A relative link starts at the part
// called from.
func Resolve(from, link string) string {
	link, _, _ = strings.Cut(link, "#")
	if strings.HasPrefix(link, "/") {
		return normalize(link)
	}
	return normalize(path.Dir(from) + "/" + link)
}

// Err returns the first error.
func (a *Archive) Err() error { return a.err }

// Has reports whether a part exists.
func (a *Archive) Has(name string) bool { return a.parts[normalize(name)] != nil }

// Require records an error if a part is missing, and reports whether the archive is still free of
// errors. Use it for parts without which the text would be silently incomplete.
func (a *Archive) Require(name string) bool {
	if !a.Has(name) && a.err == nil {
		a.err = fmt.Errorf("the file is damaged: its part %q is missing", strings.TrimPrefix(name, "/"))
	}
	return a.err == nil
}

// Read calls read with a part's content, if there is such a part.
func (a *Archive) Read(name string, read func(io.Reader) error) {
	part := a.parts[normalize(name)]
	if part == nil || a.err != nil || a.stop() {
		return
	}
	if part.Flags&flagEncrypted != 0 {
		a.err = document.ErrEncrypted
		return
	}
	// The declared size can be trusted, since archive/zip refuses to read past it. The minimum
	// accounts for the work of opening a part.
	cost := max(part.UncompressedSize64, 1<<10)
	a.reads[part]++
	if a.reads[part] == 2 {
		cost = 0 // The second read is free, because readers skim a sheet or a main part before they parse it.
	}
	a.err = a.budget.spend(cost)
	if a.err != nil {
		return
	}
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

// Bytes returns a whole part, or nil if it is missing.
func (a *Archive) Bytes(name string) (content []byte) {
	a.Read(name, func(source io.Reader) (err error) {
		content, err = io.ReadAll(source)
		return err
	})
	return content
}

// Nested gives a part that is a file of its own to read, if there is such a part.
func (a *Archive) Nested(name string, read document.Nested) {
	if content := a.Bytes(name); len(content) > 0 && a.err == nil {
		read(content)
	}
}
