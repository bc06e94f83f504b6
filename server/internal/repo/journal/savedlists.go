package journal

import (
	"encoding/binary"
	"slices"

	"bothy.example/bothy/server/internal/repo/gitstore"
)

// appendLists writes the long lists of a saved index, each after its length. Gob would take twice as long to read them.
func (x *index) appendLists(to []byte) []byte {
	const roughVersionBytes = 80
	put32, put64 := binary.LittleEndian.AppendUint32, binary.LittleEndian.AppendUint64
	to = put32(slices.Grow(to, roughVersionBytes*len(x.versions)), uint32(len(x.versions)))
	for _, version := range x.versions {
		to = put64(to, uint64(version.offset))
		to = put32(to, version.length)
		to = put32(to, version.actor)
		to = put64(to, uint64(version.unixMicro))
		to = append(to, version.tree[:]...)
		to = put32(to, version.key)
	}
	to = put32(to, uint32(len(x.operations)))
	for i := range x.operations {
		to = put64(put64(to, x.operations[i]), x.commits[i])
	}
	to = put32(to, uint32(len(x.touched)))
	for path, versions := range x.touched {
		to = append(put32(to, uint32(len(path))), path...)
		to = put32(to, uint32(len(versions)))
		for _, version := range versions {
			to = put32(to, version)
		}
	}
	return to
}

// readLists is the reverse of appendLists.
func (x *index) readLists(from listReader) {
	x.versions = make([]slot, from.uint32())
	for i := range x.versions {
		x.versions[i] = slot{
			offset: int64(from.uint64()), length: from.uint32(), actor: from.uint32(),
			unixMicro: int64(from.uint64()), tree: gitstore.ID(from.next(len(gitstore.ID{}))), key: from.uint32(),
		}
	}
	x.operations = make([]uint64, from.uint32())
	x.commits = make([]uint64, len(x.operations))
	for i := range x.operations {
		x.operations[i], x.commits[i] = from.uint64(), from.uint64()
	}
	paths := from.uint32()
	x.touched = make(map[string][]uint32, paths)
	for range paths {
		path := string(from.next(int(from.uint32())))
		versions := make([]uint32, from.uint32())
		for i := range versions {
			versions[i] = from.uint32()
		}
		x.touched[path] = versions
	}
}

// listReader checks no lengths, since it is given only bytes that match their checksum and format.
type listReader struct{ rest []byte }

func (r *listReader) next(length int) (bytes []byte) {
	bytes, r.rest = r.rest[:length], r.rest[length:]
	return bytes
}

func (r *listReader) uint32() uint32 { return binary.LittleEndian.Uint32(r.next(4)) }
func (r *listReader) uint64() uint64 { return binary.LittleEndian.Uint64(r.next(8)) }
