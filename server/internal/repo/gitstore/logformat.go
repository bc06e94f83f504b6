package gitstore

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// An object log is a list of frames, one for each batch. All numbers have 32 bits, and are big-endian.
//
//	header    the length of the entries, and their count
//	entries   as in a pack. A delta's base is an earlier entry of the same log
//	table     for each entry: its object's id, its offset in the frame and its CRC-32
//	checksum  the CRC-32 of all the above
const (
	frameHeaderSize   = 8
	frameRowSize      = idSize + 8
	frameChecksumSize = 4
)

// logEntry is an entry of a log, and how long it is.
type logEntry struct {
	listedEntry
	length int
}

// encodeFrame returns a draft's objects as the next frame of the log that chains describes.
func (d *Draft) encodeFrame(start int64, chains deltaChains) ([]byte, error) {
	frame := bytes.NewBuffer(make([]byte, frameHeaderSize, 2<<10))
	writer := &packWriter{load: d.readAny, out: frame, offset: start + frameHeaderSize, deltaChains: chains, refusesSecondCopy: start > 0}
	var table []byte
	for _, drafted := range d.order {
		if err := writer.add(drafted.id, drafted.previous); err != nil {
			return nil, err
		}
		place := writer.placed[drafted.id]
		table = binary.BigEndian.AppendUint32(append(table, drafted.id[:]...), uint32(place.offset-start))
		table = binary.BigEndian.AppendUint32(table, place.crc)
	}
	binary.BigEndian.PutUint32(frame.Bytes(), uint32(frame.Len()-frameHeaderSize))
	binary.BigEndian.PutUint32(frame.Bytes()[4:], uint32(len(d.order)))
	frame.Write(table)
	return binary.BigEndian.AppendUint32(frame.Bytes(), crc32.ChecksumIEEE(frame.Bytes())), nil
}

// decodeFrames reads the part of a log from start on, up to a frame that is not whole. It returns the length of
// the whole frames. A writer leaves a log after a failure, so a bad frame that is not the last means damage.
func decodeFrames(content []byte, start int64) (entries []logEntry, length int, damaged bool) {
	for rest := content; len(rest) >= frameHeaderSize; rest = content[length:] {
		entriesSize, count := int(binary.BigEndian.Uint32(rest)), int(binary.BigEndian.Uint32(rest[4:]))
		tableStart := frameHeaderSize + entriesSize
		tableEnd := tableStart + count*frameRowSize
		if entriesSize == 0 || count == 0 || tableEnd+frameChecksumSize > len(rest) {
			break
		}
		if crc32.ChecksumIEEE(rest[:tableEnd]) != binary.BigEndian.Uint32(rest[tableEnd:]) {
			return entries, length, tableEnd+frameChecksumSize < len(rest)
		}
		for table := rest[tableStart:tableEnd]; len(table) > 0; table = table[frameRowSize:] {
			from, to := int(binary.BigEndian.Uint32(table[idSize:])), tableStart
			if len(table) > frameRowSize {
				to = int(binary.BigEndian.Uint32(table[frameRowSize+idSize:]))
			}
			entries = append(entries, logEntry{listedEntry{start + int64(length+from), ID(table), binary.BigEndian.Uint32(table[idSize+4:])}, to - from})
		}
		length += tableEnd + frameChecksumSize
	}
	return entries, length, false
}
