// Package ole opens the compound files that hold Office 97-2003 documents and Outlook messages.
package ole

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

// File is an open compound file, or a storage in one. It remembers its first error, after which
// streams read as empty.
type File struct {
	node *node
	// budget is how many more bytes may be read. It ties the total to the file's size, since a
	// crafted file could make many streams share the same sectors.
	budget *int64
	err    error
}

// Nested writes the text of a storage that is a file of its own, whatever its format.
type Nested func(storage *File)

// node is a stream, or a storage whose children are keyed by their names in lower case.
type node struct {
	stream   *mscfb.File
	children map[string]*node
}

func (n *node) add(name string) *node {
	name = strings.ToLower(name)
	if n.children[name] == nil {
		n.children[name] = &node{children: map[string]*node{}}
	}
	return n.children[name]
}

// Open reads the directory.
func Open(file *io.SectionReader) (*File, error) {
	header := make(Bytes, 512)
	if _, err := file.ReadAt(header, 0); err != nil {
		return nil, document.ErrCutOff
	}
	// Check the header's sector counts first, since mscfb allocates its tables from them.
	for _, offset := range []int{40, 44, 64, 72} {
		if int64(header.U32(offset)) > file.Size()/512 {
			return nil, document.ErrCutOff
		}
	}
	directory, err := mscfb.New(file)
	if err != nil {
		return nil, damaged(err)
	}
	f := &File{node: &node{children: map[string]*node{}}, budget: new(2 * file.Size())}
	for _, entry := range directory.File {
		parent := f.node
		for _, name := range entry.Path {
			parent = parent.add(name)
		}
		parent.add(entry.Name).stream = entry
	}
	return f, nil
}

func damaged(err error) error { return fmt.Errorf("the file is cut off or damaged: %w", err) }

// Err returns the first error.
func (f *File) Err() error { return f.err }

// Has reports whether a stream or a storage exists.
func (f *File) Has(name string) bool { return f.node.children[strings.ToLower(name)] != nil }

// Storage opens a storage, which is empty if it is missing. Its errors are its own.
func (f *File) Storage(name string) *File {
	return &File{node: cmp.Or(f.node.children[strings.ToLower(name)], &node{}), budget: f.budget}
}

// Storages opens the storages whose names start with a prefix in lower case, in the order of their names.
func (f *File) Storages(prefix string) (found []*File) {
	for _, name := range slices.Sorted(maps.Keys(f.node.children)) {
		if strings.HasPrefix(name, prefix) && len(f.node.children[name].children) > 0 {
			found = append(found, f.Storage(name))
		}
	}
	return found
}

// Stream returns a whole stream, or nil if it is missing or cannot be read.
func (f *File) Stream(name string) Bytes {
	entry := f.Storage(name).node.stream
	if entry == nil || entry.Size <= 0 || f.err != nil {
		return nil
	}
	*f.budget -= entry.Size
	if *f.budget < 0 {
		f.err = document.ErrCutOff
		return nil
	}
	content := make(Bytes, entry.Size)
	if read, err := entry.ReadAt(content, 0); read < len(content) {
		f.err = damaged(err)
		return nil
	}
	return content
}

// The ids of summary properties.
const (
	propertyCodePage = 1
	propertyTitle    = 2
	propertyAuthor   = 4
	propertyCreated  = 12
	propertySaved    = 13
	propertyPages    = 14
)

// Metadata reads the summary that Office documents share.
func (f *File) Metadata(format string) artifact.Metadata {
	stream := f.Stream("SummaryInformation")
	set := stream.From(stream.U32(44))
	values := map[int]Bytes{} // Each is a type of four bytes, then the value.
	for i := range min(set.U32(4), 100) {
		values[set.U32(8+8*i)] = set.From(set.U32(12 + 8*i))
	}
	text := func(id int) string {
		const wideString = 0x1f
		value := values[id]
		if value.U16(0) == wideString {
			return value.Slice(8, 2*value.U32(4)).Text(true)
		}
		decoded, _, _ := strings.Cut(codepage.Decode(values[propertyCodePage].U16(4), value.Slice(8, value.U32(4))), "\x00")
		return decoded
	}
	return artifact.Metadata{
		Format: format, Title: text(propertyTitle), Author: text(propertyAuthor), Pages: values[propertyPages].U16(4),
		Created: document.Timestamp(values[propertyCreated].Time(4)), Modified: document.Timestamp(values[propertySaved].Time(4)),
	}
}
