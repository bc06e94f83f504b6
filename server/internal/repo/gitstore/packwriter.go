package gitstore

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math"

	"github.com/go-git/go-git/v5/plumbing"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	"github.com/klauspost/compress/zlib"
)

const (
	// maxWrittenDepth is the longest chain of deltas written, and Git's default.
	maxWrittenDepth = 50
	// Setting up a compressor pays off only from these sizes on. New files have a threshold of their own:
	// repacking turns most versions of a rewritten file into deltas, but keeps a new file as it is.
	minCompressedNew     = 1 << 10
	minCompressedRewrite = 16 << 10
	packHeaderSize       = 12
	// A delta that restarts a chain holds all the changes since the chain's root, so it must be this many times smaller than its object.
	restartSaving = 16
)

// packWriter writes a pack, and favours speed over size. go-git's encoder is slower, because
// it searches for deltas and compresses trees, which are mostly hashes.
type packWriter struct {
	load func(ID) (object, error)

	file     io.Writer
	checksum hash.Hash
	// Write errors are not checked one by one: buffered keeps its first error for
	// finish to report, and writes to memory cannot fail.
	buffered *bufio.Writer
	// out is buffered, or the frame of a log.
	out        io.Writer
	entry      bytes.Buffer
	compressor *zlib.Writer
	offset     int64
	deltaChains
	// refusesSecondCopy has add return errSecondCopy.
	refusesSecondCopy bool
}

// deltaChains is what a writer knows of the objects that later deltas may build on.
type deltaChains struct {
	placed map[ID]placement
	// roots maps each large object to the whole one that its chain starts from.
	roots map[ID]ID
}

func newDeltaChains(objects int) deltaChains {
	return deltaChains{placed: make(map[ID]placement, objects), roots: map[ID]ID{}}
}

// placement is where an object is in the pack, and how many deltas lead to it.
type placement struct {
	offset int64
	crc    uint32
	depth  int32
}

func newPackWriter(file io.Writer, objects int, load func(ID) (object, error)) *packWriter {
	w := &packWriter{load: load, file: file, checksum: sha1.New(), offset: packHeaderSize, deltaChains: newDeltaChains(objects)}
	w.buffered = bufio.NewWriterSize(io.MultiWriter(file, w.checksum), min(objects<<10, 256<<10))
	w.out = w.buffered
	_, _ = w.out.Write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(objects)))
	return w
}

// finish returns the pack's index.
func (w *packWriter) finish() ([]byte, error) {
	if err := w.buffered.Flush(); err != nil {
		return nil, err
	}
	sum := w.checksum.Sum(nil)
	_, err := w.file.Write(sum)
	return encodeIndex(w.placed, sum), err
}

// asBase reports whether the pack has an object that one more delta may build on.
func (w *packWriter) asBase(id ID) (placement, bool) {
	base, ok := w.placed[id]
	return base, ok && base.depth < maxWrittenDepth
}

// add writes an object. It writes a delta if the object that it replaces is in this pack and is similar enough.
func (w *packWriter) add(id, previous ID) error {
	content, err := w.load(id)
	if err != nil {
		return err
	}
	kind, data := content.kind, content.data
	baseID, largest, root := previous, len(data)/2, id
	if _, chained := w.asBase(previous); !chained {
		// This spares a long log a whole copy each time that its chain is full.
		baseID, largest = w.roots[previous], len(data)/restartSaving
	}
	base, chained := w.asBase(baseID)
	if chained && baseID != id {
		before, err := w.load(baseID)
		if err != nil {
			return err
		}
		if delta := spliceDelta(before.data, data); before.kind == kind && len(delta) < largest {
			kind, data, root = plumbing.OFSDeltaObject, delta, w.roots[baseID]
		}
	}
	if _, replaces := w.placed[previous]; replaces && w.refusesSecondCopy && !kind.IsDelta() && len(data) > largeEntry {
		return errSecondCopy
	}
	if len(content.data) >= minCompressedRewrite {
		w.roots[id] = root
	}
	depth := w.begin(kind, int64(len(data)), base)
	if content.kind == plumbing.TreeObject || len(data) < minCompressedNew || !previous.IsZero() && len(data) < minCompressedRewrite {
		w.store(data)
	} else {
		w.compress(data)
	}
	w.end(id, depth)
	return nil
}

// begin writes an entry's header, and returns the length of its delta chain. base is used only for a delta.
func (w *packWriter) begin(kind plumbing.ObjectType, size int64, base placement) (depth int32) {
	header := append(w.entry.AvailableBuffer(), byte(kind)<<4|byte(size&15))
	if size > 15 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(size>>4))
	}
	w.entry.Write(header)
	if kind != plumbing.OFSDeltaObject {
		return 0
	}
	_ = gitbinary.WriteVariableWidthInt(&w.entry, w.offset-base.offset)
	return base.depth + 1
}

func (w *packWriter) end(id ID, depth int32) {
	w.placed[id] = placement{w.offset, crc32.ChecksumIEEE(w.entry.Bytes()), depth}
	w.offset += int64(w.entry.Len())
	_, _ = w.entry.WriteTo(w.out)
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
