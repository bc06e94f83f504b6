package gitstore

import (
	"bufio"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	gitsync "github.com/go-git/go-git/v5/utils/sync"
)

const (
	// MaxObjectSize bounds what is ever inflated into memory.
	MaxObjectSize = 64 << 20
	// maxDeltaDepth is Git's own limit.
	maxDeltaDepth = 4095
	// maxOpenPacks bounds the files that one reader holds.
	maxOpenPacks = 16
)

// ErrTooLarge means that an object, or one it is a delta of, is over MaxObjectSize.
var ErrTooLarge = fmt.Errorf("a Git object is larger than %d MiB", MaxObjectSize>>20)

// packReader decodes the entries of packs, for one goroutine.
type packReader struct {
	cache  *Cache
	files  map[*pack]*os.File
	buffer *bufio.Reader
}

// packEntry is an entry's header. A delta's size is that of its instructions.
type packEntry struct {
	kind plumbing.ObjectType
	size int64
	base int64
}

func (r *packReader) close() {
	for _, file := range r.files {
		_ = file.Close()
	}
	clear(r.files)
}

func (r *packReader) open(p *pack) (*os.File, error) {
	if file, ok := r.files[p]; ok {
		return file, nil
	}
	if r.files == nil {
		r.files = map[*pack]*os.File{}
		r.buffer = bufio.NewReaderSize(nil, 2048)
	} else if len(r.files) >= maxOpenPacks {
		r.close()
	}
	file, err := os.Open(p.file())
	if err == nil {
		r.files[p] = file
	}
	return file, err
}

// seek reads the header at offset and leaves the buffer at the entry's data.
func (r *packReader) seek(p *pack, offset int64) (packEntry, error) {
	file, err := r.open(p)
	if err != nil {
		return packEntry{}, err
	}
	r.buffer.Reset(io.NewSectionReader(file, offset, math.MaxInt64-offset))
	return readHeader(r.buffer, p, offset)
}

func readHeader(from flate.Reader, p *pack, offset int64) (packEntry, error) {
	first, err := from.ReadByte()
	entry := packEntry{kind: plumbing.ObjectType(first >> 4 & 7), size: int64(first & 15)}
	if err == nil && first&0x80 != 0 {
		var high uint64
		high, err = binary.ReadUvarint(from)
		entry.size |= int64(min(high, 1<<58)) << 4
	}
	if err != nil {
		return entry, err
	}
	switch entry.kind {
	case plumbing.OFSDeltaObject:
		var distance int64
		distance, err = gitbinary.ReadVariableWidthInt(from)
		entry.base = offset - distance
	case plumbing.REFDeltaObject:
		// A stored pack is never thin, so the base is in it.
		var base ID
		_, err = io.ReadFull(from, base[:])
		entry.base, _ = p.find(base)
	default:
		return entry, nil
	}
	if err == nil && entry.base <= 0 {
		err = errors.New("a delta has no base")
	}
	return entry, err
}

// inflate returns the first size bytes of the entry that seek stopped at.
func (r *packReader) inflate(size int64) ([]byte, error) {
	if size > MaxObjectSize {
		return nil, ErrTooLarge
	}
	inflater, err := gitsync.GetZlibReader(r.buffer)
	if err != nil {
		return nil, err
	}
	defer gitsync.PutZlibReader(inflater)
	data := make([]byte, size)
	_, err = io.ReadFull(inflater.Reader, data)
	return data, err
}

// size returns an object's length without inflating it.
func (r *packReader) size(p *pack, offset int64) (int64, error) {
	entry, err := r.seek(p, offset)
	if err != nil || !entry.kind.IsDelta() {
		return entry.size, err
	}
	delta, err := r.inflate(min(entry.size, 2*binary.MaxVarintLen64))
	return deltaResultSize(delta), err
}

func (r *packReader) read(p *pack, offset int64) (object, error) {
	type link struct {
		offset int64
		delta  []byte
	}
	var chain []link
	result, known := r.cache.Get(cacheKey{owner: p.path, offset: offset})
	for pending := 0; !known; {
		entry, err := r.seek(p, offset)
		if err != nil {
			return object{}, err
		}
		data, err := r.inflate(entry.size)
		if err != nil {
			return object{}, err
		}
		if !entry.kind.IsDelta() {
			result = object{kind: entry.kind, data: data}
			break
		}
		pending += len(data)
		if pending > 4*MaxObjectSize || deltaResultSize(data) > MaxObjectSize || len(chain) > maxDeltaDepth {
			return object{}, ErrTooLarge
		}
		chain = append(chain, link{offset, data})
		offset = entry.base
		result, known = r.cache.Get(cacheKey{owner: p.path, offset: offset})
	}
	for _, next := range slices.Backward(chain) {
		// Cache each step, because neighbouring versions of a file share most of their delta chain.
		r.cache.Add(cacheKey{owner: p.path, offset: offset}, result, len(result.data))
		data, err := packfile.PatchDelta(result.data, next.delta)
		if err != nil {
			return object{}, err
		}
		result = object{kind: result.kind, data: data}
		offset = next.offset
	}
	return result, nil
}

func deltaResultSize(delta []byte) int64 {
	_, skip := binary.Uvarint(delta)
	size, _ := binary.Uvarint(delta[max(skip, 0):])
	return int64(min(size, math.MaxInt64))
}
