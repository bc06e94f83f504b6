package gitstore

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"slices"
	"sort"

	"bothy.example/bothy/server/internal/storage/fence"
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

// pack looks objects up in the raw bytes of a pack index. Unlike go-git's index, it is safe for concurrent use.
type pack struct {
	// path has no extension, unless this stands for an object log, which has no index either.
	path  string
	index []byte
	count int
	// bytes is the size of both files.
	bytes int64
	// replaced maps an object to the object of an earlier pack that it replaces.
	// It is known only for packs that this process wrote.
	replaced map[ID]ID
}

func loadPack(path string) (*pack, error) {
	index, err := os.ReadFile(path + ".idx")
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path + ".pack")
	if err != nil {
		return nil, err
	}
	return newPack(path, index, info.Size())
}

func newPack(path string, index []byte, packBytes int64) (*pack, error) {
	loaded := &pack{path: path, index: index, bytes: packBytes + int64(len(index))}
	if len(index) >= idsStart && bytes.HasPrefix(index, []byte(indexMagic)) {
		loaded.count = loaded.fanout(255)
		if len(index) >= loaded.offsetsStart()+4*loaded.count+indexTrailer {
			return loaded, nil
		}
	}
	return nil, fmt.Errorf("%s.idx is damaged", path)
}

// file returns the path of the file that has the entries.
func (p *pack) file() string {
	if p.index == nil {
		return p.path
	}
	return p.path + ".pack"
}

// isRemoved explains a failed read: on NFS, an erasure empties the files that it cannot delete.
func (p *pack) isRemoved() bool {
	_, err := os.Stat(p.file())
	return fence.IsGone(err)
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

func (p *pack) crc(i int) uint32 {
	return binary.BigEndian.Uint32(p.index[idsStart+idSize*p.count+4*i:])
}

func (p *pack) offset(i int) int64 {
	offset := binary.BigEndian.Uint32(p.index[p.offsetsStart()+4*i:])
	if offset < largeOffset {
		return int64(offset)
	}
	return int64(binary.BigEndian.Uint64(p.index[p.offsetsStart()+4*p.count+8*int(offset-largeOffset):]))
}

func (p *pack) find(id ID) (offset int64, ok bool) {
	if p.count == 0 {
		return 0, false
	}
	first, end := p.fanout(int(id[0])-1), min(p.fanout(int(id[0])), p.count)
	i, ok := sort.Find(end-first, func(i int) int { return bytes.Compare(id[:], p.id(first+i)) })
	if !ok {
		return 0, false
	}
	return p.offset(first + i), true
}

func (p *pack) has(id ID) bool {
	_, ok := p.find(id)
	return ok
}

// encodeIndex writes a pack index. It takes a tenth of the time of go-git's
// encoder, which writes each number by reflection.
func encodeIndex(placed map[ID]placement, packChecksum []byte) []byte {
	ids := slices.AppendSeq(make([]ID, 0, len(placed)), maps.Keys(placed))
	slices.SortFunc(ids, func(a, b ID) int { return bytes.Compare(a[:], b[:]) })
	index := make([]byte, idsStart+(idSize+8)*len(ids), idsStart+(idSize+8)*len(ids)+indexTrailer)
	copy(index, indexMagic)
	for firstByte, below := 0, 0; firstByte < 256; firstByte++ {
		for below < len(ids) && int(ids[below][0]) == firstByte {
			below++
		}
		binary.BigEndian.PutUint32(index[fanoutStart+4*firstByte:], uint32(below))
	}
	crcs, offsets := index[idsStart+idSize*len(ids):], index[idsStart+(idSize+4)*len(ids):]
	var large []byte
	for i, id := range ids {
		place := placed[id]
		if place.offset >= largeOffset {
			slot := int64(len(large) / 8)
			large = binary.BigEndian.AppendUint64(large, uint64(place.offset))
			place.offset = largeOffset + slot
		}
		copy(index[idsStart+idSize*i:], id[:])
		binary.BigEndian.PutUint32(crcs[4*i:], place.crc)
		binary.BigEndian.PutUint32(offsets[4*i:], uint32(place.offset))
	}
	index = append(append(index, large...), packChecksum...)
	sum := sha1.Sum(index)
	return append(index, sum[:]...)
}
