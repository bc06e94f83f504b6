package gitstore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"sort"
)

// The layout of a version 2 pack index.
const (
	indexMagic   = "\xfftOc\x00\x00\x00\x02"
	fanoutStart  = len(indexMagic)
	idsStart     = fanoutStart + 256*4
	idSize       = len(ID{})
	indexTrailer = 2 * idSize
	largeOffset  = 1 << 31
)

// pack searches an index as it lies on disk. Unlike go-git's, it is safe for concurrent use.
type pack struct {
	// path has no extension.
	path  string
	index []byte
	count int
}

func loadPack(path string) (*pack, error) {
	index, err := os.ReadFile(path + ".idx")
	if err != nil {
		return nil, err
	}
	return newPack(path, index)
}

func newPack(path string, index []byte) (*pack, error) {
	loaded := &pack{path: path, index: index}
	if len(index) >= idsStart && bytes.HasPrefix(index, []byte(indexMagic)) {
		loaded.count = loaded.fanout(255)
		if len(index) >= loaded.offsetsStart()+4*loaded.count+indexTrailer {
			return loaded, nil
		}
	}
	return nil, fmt.Errorf("%s.idx is damaged", path)
}

func (p *pack) fanout(firstByte int) int {
	if firstByte < 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(p.index[fanoutStart+4*firstByte:]))
}

// offsetsStart lies after the ids and their checksums.
func (p *pack) offsetsStart() int { return idsStart + (idSize+4)*p.count }

func (p *pack) id(i int) []byte { return p.index[idsStart+i*idSize:][:idSize] }

func (p *pack) offset(i int) int64 {
	offset := binary.BigEndian.Uint32(p.index[p.offsetsStart()+4*i:])
	if offset < largeOffset {
		return int64(offset)
	}
	return int64(binary.BigEndian.Uint64(p.index[p.offsetsStart()+4*p.count+8*int(offset-largeOffset):]))
}

func (p *pack) find(id ID) (offset int64, ok bool) {
	first, end := p.fanout(int(id[0])-1), min(p.fanout(int(id[0])), p.count)
	i, ok := sort.Find(end-first, func(i int) int { return bytes.Compare(id[:], p.id(first+i)) })
	if !ok {
		return 0, false
	}
	return p.offset(first + i), true
}
