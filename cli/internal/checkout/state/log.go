package state

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"
)

// The log is a line that names its format, then frames. A frame is four 32-bit
// numbers (checksum of the rest, entry count, size of the entries, size of the
// header), the entries, and the header as JSON.
const (
	format        = 1
	magic         = "bothy checkout "
	framePrefix   = 16
	maxFormatLine = 32
)

// ErrDamaged means that the state cannot be read.
var ErrDamaged = errors.New("the checkout's state is damaged")

func formatLine() []byte { return fmt.Appendf(nil, "%s%d\n", magic, format) }

// firstFrame returns where the frames start.
func firstFrame(log []byte) (int, error) {
	line, _, whole := bytes.Cut(log[:min(len(log), maxFormatLine)], []byte("\n"))
	number, named := bytes.CutPrefix(line, []byte(magic))
	found, err := strconv.Atoi(string(number))
	if !whole || !named || err != nil {
		return 0, ErrDamaged
	}
	if found != format {
		return 0, fmt.Errorf("this checkout has format %d, and this program reads format %d: upgrade bothy", found, format)
	}
	return len(line) + 1, nil
}

type frame struct {
	sum                        uint32
	count, entryBytes, ownSize int64
}

func parseFrame(prefix []byte) frame {
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint32(prefix[4*i:])) }
	return frame{sum: uint32(field(0)), count: field(1), entryBytes: field(2), ownSize: framePrefix + field(2) + field(3)}
}

func appendFrame(out []byte, header []byte, entries []*Entry) []byte {
	start := len(out)
	out = append(out, make([]byte, framePrefix)...)
	for _, entry := range entries {
		out = appendEntry(out, entry)
	}
	entryBytes := len(out) - start - framePrefix
	out = append(out, header...)
	for i, field := range [...]int{len(entries), entryBytes, len(header)} {
		binary.LittleEndian.PutUint32(out[start+4+4*i:], uint32(field))
	}
	binary.LittleEndian.PutUint32(out[start:], crc32.ChecksumIEEE(out[start+4:]))
	return out
}

// replay loads every whole frame. What follows them is a write that was cut off.
func (s *Store) replay(log []byte) error {
	at, err := firstFrame(log)
	if err != nil {
		return err
	}
	for s.logSize = int64(at); int64(len(log))-s.logSize >= framePrefix; {
		rest := log[s.logSize:]
		next := parseFrame(rest)
		if next.ownSize > int64(len(rest)) || next.count > next.entryBytes || crc32.ChecksumIEEE(rest[4:next.ownSize]) != next.sum {
			break
		}
		if err := s.load(rest[framePrefix:][:next.entryBytes], next.count); err != nil {
			return err
		}
		s.savedHeader = rest[framePrefix+next.entryBytes : next.ownSize]
		s.logSize += next.ownSize
		s.frames++
	}
	if json.Unmarshal(s.savedHeader, &s.Header) != nil {
		return ErrDamaged
	}
	s.savedHeader = bytes.Clone(s.savedHeader)
	return nil
}

func (s *Store) load(encoded []byte, count int64) error {
	if len(s.entries) == 0 {
		s.entries, s.list = make(map[string]*Entry, count), make([]*Entry, 0, count)
	}
	entries, source := make([]Entry, count), decoder{rest: encoded}
	for i := range entries {
		entry := &entries[i]
		source.entry(entry)
		// No path is twice in one frame, so those of the first, which holds most, need no look-up.
		if s.frames == 0 || s.entries[entry.Path] == nil {
			s.insert(entry)
		} else {
			older := s.entries[entry.Path]
			entry.index = older.index
			*older = *entry
		}
	}
	s.records += int(count)
	if source.failed {
		return ErrDamaged
	}
	return nil
}

// ReadHeader returns the latest header in a log. It needs no lock, and reads no entries.
func ReadHeader(logPath string) (Header, error) {
	log, err := os.Open(logPath)
	if err != nil {
		return Header{}, err
	}
	defer log.Close()
	start := make([]byte, maxFormatLine)
	if _, err := log.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return Header{}, err
	}
	first, err := firstFrame(start)
	if err != nil {
		return Header{}, err
	}
	info, err := log.Stat()
	if err != nil {
		return Header{}, err
	}
	var headers []*io.SectionReader
	for at := int64(first); ; {
		if _, err := log.ReadAt(start[:framePrefix], at); err != nil {
			break
		}
		next := parseFrame(start)
		if next.ownSize == framePrefix || at+next.ownSize > info.Size() {
			break
		}
		headers = append(headers, io.NewSectionReader(log, at+framePrefix+next.entryBytes, next.ownSize-framePrefix-next.entryBytes))
		at += next.ownSize
	}
	for i := len(headers) - 1; i >= 0; i-- {
		var header Header
		if json.NewDecoder(headers[i]).Decode(&header) == nil {
			return header, nil
		}
	}
	return Header{}, ErrDamaged
}
