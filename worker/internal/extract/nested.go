package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/sheet"
)

const (
	// maxNesting bounds files within files.
	maxNesting = 4
	// maxLockedBytes bounds a workbook that is decrypted in memory.
	maxLockedBytes = 128 << 20
)

func inMemory(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// readNested is a document.Nested.
func (r *parseState) readNested(content []byte) {
	r.nest(func() (artifact.Metadata, error) { return r.read(inMemory(content)) })
}

// readEmbedded is a document.Embedded.
func (r *parseState) readEmbedded(name string, content []byte) {
	r.w.Line("[embedded file] " + name)
	r.readNested(content)
}

// readNestedStorage is an ole.Nested.
func (r *parseState) readNestedStorage(storage *ole.File) {
	r.nest(func() (artifact.Metadata, error) { return r.readStorage(storage) })
}

// readEmbeddedStorage is an ole.Nested that also writes a label.
func (r *parseState) readEmbeddedStorage(storage *ole.File) {
	r.w.Line("[embedded file]")
	r.readNestedStorage(storage)
}

// nest reads a file in a file. A bad one is noted, and does not fail the file that holds it.
func (r *parseState) nest(read func() (artifact.Metadata, error)) {
	if r.nesting >= maxNesting {
		r.w.Omit(fmt.Sprintf("files nested more than %d deep are not read", maxNesting))
		return
	}
	r.nesting++
	defer func() { r.nesting-- }()
	r.w.Embed(func() {
		metadata, err := read()
		if !slices.Contains(r.nestedFormats, metadata.Format) {
			r.nestedFormats = append(r.nestedFormats, metadata.Format)
		}
		switch {
		case errors.Is(err, document.ErrMachine):
			r.machineErr = err
		case errors.Is(err, document.ErrUnsupported):
			r.w.Doubt("some files inside this one are in formats that are not read")
			r.w.Line("[not read] " + firstLine(err))
		case err != nil:
			r.w.NotRead(firstLine(err))
		}
	})
}

// readWrapped reads the file that Office has wrapped in a storage in order to embed it.
func (r *parseState) readWrapped(storage *ole.File) (artifact.Metadata, error) {
	var content []byte
	for _, name := range []string{"Package", "package_stream", "EmbeddedOdf", "CONTENTS"} {
		if content == nil {
			content = storage.Stream(name)
		}
	}
	if name, packaged := ole.Unpack(storage.Stream(ole.PackageStream).From(4)); content == nil && name != "" {
		r.w.Line("[file] " + name)
		content = packaged
	}
	if content == nil {
		return artifact.Metadata{}, cmp.Or(storage.Err(), document.ErrUnsupported)
	}
	if sniff(content[:min(len(content), HeadBytes)]) == oleFamily { // Only a wrapper in a wrapper can go on and on.
		r.readNested(content)
		return artifact.Metadata{}, nil
	}
	return r.read(inMemory(content))
}

// readLocked reads an encrypted package, if Excel would open it without asking for a password.
func (r *parseState) readLocked(file *io.SectionReader) (artifact.Metadata, error) {
	if file.Size() > maxLockedBytes {
		return artifact.Metadata{}, document.ErrEncrypted
	}
	content, err := readStart(file, file.Size())
	if err != nil {
		return artifact.Metadata{}, err
	}
	// Another password gives noise, and no error.
	content, err = excelize.Decrypt(content, &excelize.Options{Password: sheet.BuiltInPassword})
	if err != nil || !bytes.HasPrefix(content, []byte(zipSignature)) {
		return artifact.Metadata{}, document.ErrEncrypted
	}
	return r.readZip(inMemory(content))
}
