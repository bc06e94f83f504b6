package gitstore

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	"github.com/klauspost/compress/zlib"
)

const (
	// maxWrittenDepth is the longest chain of deltas written, and Git's default.
	maxWrittenDepth = 50
	// A compressor earns its setup from these sizes on. Repacking turns most
	// versions of a rewritten file into deltas, but keeps a new one as it is.
	minCompressedNew     = 1 << 10
	minCompressedRewrite = 16 << 10
	packHeaderSize       = 12
)

// packWriter favours speed over size, since repacking soon follows. go-git's
// encoder searches for deltas and compresses trees, which are mostly hashes.
type packWriter struct {
	compressor *zlib.Writer
	entry      bytes.Buffer
	offset     int64
	written    map[ID]writtenObject
}

type writtenObject struct {
	object
	offset int64
	depth  int
}

func writePack(w io.Writer, objects []*draftObject, load func(ID) (object, error)) (index []byte, err error) {
	checksum := sha1.New()
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriterSize(io.MultiWriter(w, checksum), 32<<10)
	_, _ = out.Write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(objects))))

	writer := packWriter{offset: packHeaderSize, written: make(map[ID]writtenObject, len(objects))}
	var indexer idxfile.Writer
	for _, drafted := range objects {
		content, err := load(drafted.id)
		if err != nil {
			return nil, err
		}
		depth := writer.encode(content, drafted.previous)
		if !drafted.adopted {
			writer.written[drafted.id] = writtenObject{content, writer.offset, depth}
		}
		indexer.Add(plumbing.Hash(drafted.id), uint64(writer.offset), crc32.ChecksumIEEE(writer.entry.Bytes()))
		writer.offset += int64(writer.entry.Len())
		_, _ = writer.entry.WriteTo(out)
	}
	if err := out.Flush(); err != nil {
		return nil, err
	}
	sum := checksum.Sum(nil)
	if _, err := w.Write(sum); err != nil {
		return nil, err
	}
	return encodeIndex(&indexer, plumbing.Hash(sum))
}

func encodeIndex(indexer *idxfile.Writer, packChecksum plumbing.Hash) ([]byte, error) {
	if err := indexer.OnFooter(packChecksum); err != nil {
		return nil, err
	}
	index, err := indexer.Index()
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	_, err = idxfile.NewEncoder(&encoded).Encode(index)
	return encoded.Bytes(), err
}

// encode fills the entry buffer, whose writes cannot fail, and returns the entry's depth.
func (w *packWriter) encode(content object, previous ID) (depth int) {
	kind, data := content.kind, content.data
	base, chained := w.written[previous]
	if chained && base.kind == kind && base.depth < maxWrittenDepth {
		if delta := spliceDelta(base.data, data); len(delta) < len(data)/2 {
			kind, data, depth = plumbing.OFSDeltaObject, delta, base.depth+1
		}
	}
	header := []byte{byte(kind)<<4 | byte(len(data)&15)}
	if len(data) > 15 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(len(data)>>4))
	}
	w.entry.Write(header)
	if depth > 0 {
		_ = gitbinary.WriteVariableWidthInt(&w.entry, w.offset-base.offset)
	}
	if content.kind == plumbing.TreeObject || len(data) < minCompressedNew || !previous.IsZero() && len(data) < minCompressedRewrite {
		w.store(data)
	} else {
		w.compress(data)
	}
	return depth
}

func (w *packWriter) compress(data []byte) {
	if w.compressor == nil {
		w.compressor, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)
	}
	w.compressor.Reset(&w.entry)
	_, _ = w.compressor.Write(data)
	_ = w.compressor.Close()
}

// store writes a zlib stream of uncompressed blocks, without the megabyte of
// tables that a compressor allocates.
func (w *packWriter) store(data []byte) {
	w.entry.WriteString("\x78\x01")
	for rest, last := data, byte(0); last == 0; {
		size := min(len(rest), math.MaxUint16)
		if size == len(rest) {
			last = 1
		}
		w.entry.Write([]byte{last, byte(size), byte(size >> 8), ^byte(size), ^byte(size >> 8)})
		w.entry.Write(rest[:size])
		rest = rest[size:]
	}
	w.entry.Write(binary.BigEndian.AppendUint32(nil, adler32.Checksum(data)))
}

// spliceDelta copies the start and end that target shares with base, and inserts
// what lies between. That fits one changed entry of a tree, and an append.
func spliceDelta(base, target []byte) []byte {
	const stride, maxInsert = 256, 127
	limit := min(len(base), len(target))
	start, end := 0, 0
	for _, step := range []int{stride, 1} {
		for start+step <= limit && bytes.Equal(base[start:start+step], target[start:start+step]) {
			start += step
		}
	}
	for _, step := range []int{stride, 1} {
		for start+end+step <= limit && bytes.Equal(base[len(base)-end-step:][:step], target[len(target)-end-step:][:step]) {
			end += step
		}
	}
	delta := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(base))), uint64(len(target)))
	delta = appendCopy(delta, 0, start)
	for middle := target[start : len(target)-end]; len(middle) > 0; {
		size := min(len(middle), maxInsert)
		delta, middle = append(append(delta, byte(size)), middle[:size]...), middle[size:]
	}
	return appendCopy(delta, len(base)-end, end)
}

func appendCopy(delta []byte, offset, size int) []byte {
	const copyWithAllFields, maxCopy = 0xff, 1<<24 - 1
	for size > 0 {
		part := min(size, maxCopy)
		delta = binary.LittleEndian.AppendUint32(append(delta, copyWithAllFields), uint32(offset))
		delta = append(delta, byte(part), byte(part>>8), byte(part>>16))
		offset, size = offset+part, size-part
	}
	return delta
}
