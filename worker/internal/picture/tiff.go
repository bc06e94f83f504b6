package picture

import (
	"bytes"
	"encoding/binary"
	"io"
)

const (
	tiffHeaderBytes = 8
	entryBytes      = 12
	maxPages        = 10_000

	subfileTag     = 254
	orientationTag = 274
	// firstSideways is the first orientation in which the rows of pixels are the picture's columns.
	firstSideways = 5
)

// directories reads the structure of a TIFF file, which EXIF shares.
type directories struct {
	file   io.ReaderAt
	header []byte
	order  binary.ByteOrder
}

func openDirectories(file io.ReaderAt) directories {
	d := directories{file: file, order: binary.LittleEndian}
	d.header = d.bytes(0, tiffHeaderBytes)
	if d.header[0] == 'M' {
		d.order = binary.BigEndian
	}
	return d
}

// bytes gives zeros past the end of the file, which ends every list.
func (d directories) bytes(at int64, count int) []byte {
	read := make([]byte, count)
	_, _ = d.file.ReadAt(read, at)
	return read
}

func (d directories) first() int64 { return int64(d.order.Uint32(d.header[4:])) }

// read returns a directory's entries, and where the next directory is.
func (d directories) read(at int64) (entries []byte, next int64) {
	size := entryBytes * int(d.order.Uint16(d.bytes(at, 2)))
	entries = d.bytes(at+2, size+4)
	return entries[:size], int64(d.order.Uint32(entries[size:]))
}

// number returns a tag's value, or 0.
func (d directories) number(entries []byte, tag uint16) int {
	const short = 3
	for ; len(entries) > 0; entries = entries[entryBytes:] {
		if d.order.Uint16(entries) != tag {
			continue
		}
		if d.order.Uint16(entries[2:]) == short {
			return int(d.order.Uint16(entries[8:]))
		}
		return int(d.order.Uint32(entries[8:]))
	}
	return 0
}

// Pages returns a file for each page of an image. Only a TIFF, as from a scanner or a fax, has several.
// The decoder reads only the page that the header names, so each gets a header of its own.
func Pages(file *io.SectionReader, format string) (pages []*io.SectionReader) {
	if format != "tiff" {
		return []*io.SectionReader{file}
	}
	d := openDirectories(file)
	seen := map[int64]bool{0: true}
	for at := d.first(); !seen[at] && at < file.Size() && len(seen) <= maxPages; {
		seen[at] = true
		entries, next := d.read(at)
		if isThumbnail := d.number(entries, subfileTag)&1 != 0; !isThumbnail || len(pages) == 0 {
			header := bytes.Clone(d.header)
			d.order.PutUint32(header[4:], uint32(at))
			pages = append(pages, io.NewSectionReader(withHeader{file, header}, 0, file.Size()))
		}
		at = next
	}
	if len(pages) == 0 {
		return []*io.SectionReader{file}
	}
	return pages
}

// withHeader is a file with its first bytes replaced.
type withHeader struct {
	file   io.ReaderAt
	header []byte
}

func (f withHeader) ReadAt(into []byte, at int64) (int, error) {
	read, err := f.file.ReadAt(into, at)
	if at < int64(len(f.header)) {
		copy(into[:read], f.header[at:])
	}
	return read, err
}

// orientationOf reads how the camera or the scanner was held.
func orientationOf(page *io.SectionReader, format string) int {
	d := openDirectories(page)
	if format == "jpg" {
		_, exif, _ := bytes.Cut(d.bytes(0, 128<<10), []byte("Exif\x00\x00"))
		d = openDirectories(bytes.NewReader(exif))
	} else if format != "tiff" {
		return 1
	}
	entries, _ := d.read(d.first())
	if orientation := d.number(entries, orientationTag); 1 <= orientation && orientation <= 8 {
		return orientation
	}
	return 1
}
