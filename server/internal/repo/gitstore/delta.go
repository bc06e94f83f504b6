package gitstore

import (
	"bytes"
	"encoding/binary"
)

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
		delta = append(append(delta, byte(size)), middle[:size]...)
		middle = middle[size:]
	}
	return appendCopy(delta, len(base)-end, end)
}

func appendCopy(delta []byte, offset, size int) []byte {
	const copyWithAllFields, maxCopy = 0xff, 1<<24 - 1
	for size > 0 {
		part := min(size, maxCopy)
		delta = binary.LittleEndian.AppendUint32(append(delta, copyWithAllFields), uint32(offset))
		delta = append(delta, byte(part), byte(part>>8), byte(part>>16))
		offset = offset + part
		size = size - part
	}
	return delta
}
