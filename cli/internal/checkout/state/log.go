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
// Format 2 only adds to format 1: an entry may have refreshes, a conflict more facts, and the pack splices.
const (
	format        = 2
	magic         = "bothy checkout "
	framePrefix   = 16
	maxFormatLine = 32
)

// ErrDamaged means that the state cannot be read.
var ErrDamaged = errors.New("the checkout's state is damaged")

func formatLine() []byte { return fmt.Appendf(nil, "%s%d\n", magic, format) }

// upgradeFormat renames the log's format before a frame is added, so that an older program refuses what it would misread.
func (s *Store) upgradeFormat() error {
	if s.format == format {
		return nil
	}
	if _, err := s.log.WriteAt(formatLine(), 0); err != nil {
		return err
	}
	s.format = format
	return nil
}

// firstFrame returns where the frames start, and their format.
func firstFrame(log []byte) (at, found int, err error) {
	line, _, whole := bytes.Cut(log[:min(len(log), maxFormatLine)], []byte("\n"))
	number, named := bytes.CutPrefix(line, []byte(magic))
	found, err = strconv.Atoi(string(number))
	if !whole || !named || err != nil || found < 1 {
		return 0, 0, ErrDamaged
	}
	if found > format {
		return 0, 0, fmt.Errorf("this checkout has format %d, and this program reads format %d: upgrade bothy", found, format)
	}
	return len(line) + 1, found, nil
}

type frame struct {
	sum                           uint32
	count, entryBytes, totalBytes int64
}

func parseFrame(prefix []byte) frame {
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint32(prefix[4*i:])) }
	return frame{sum: uint32(field(0)), count: field(1), entryBytes: field(2), totalBytes: framePrefix + field(2) + field(3)}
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

// replay loads every complete frame. Anything after them is an interrupted write, and is ignored.
func (s *Store) replay(log []byte) error {
	at, found, err := firstFrame(log)
	if err != nil {
		return err
	}
	s.format = found
	s.logSize = int64(at)
	for int64(len(log))-s.logSize >= framePrefix {
		rest := log[s.logSize:]
		next := parseFrame(rest)
		if next.totalBytes > int64(len(rest)) || next.count > next.entryBytes || crc32.ChecksumIEEE(rest[4:next.totalBytes]) != next.sum {
			break
		}
		if err := s.load(rest[framePrefix:][:next.entryBytes], next.count); err != nil {
			return err
		}
		s.savedHeader = rest[framePrefix+next.entryBytes : next.totalBytes]
		s.logSize += next.totalBytes
		s.frames++
	}
	if json.Unmarshal(s.savedHeader, &s.Header) != nil {
		return ErrDamaged
	}
	return nil
}

func (s *Store) load(encoded []byte, count int64) error {
	if s.frames == 0 {
		return s.loadFirst(encoded, count)
	}
	source := decoder{rest: encoded}
	for range count {
		var entry Entry
		source.entry(&entry)
		older := s.entryOrNew(entry.Path)
		entry.index = older.index
		*older = entry
	}
	s.laterRecords += int(count)
	return source.err()
}

// ReadOrigin returns the Origin of a checkout. It needs no lock, and reads only the header of a log's first frame.
func ReadOrigin(logPath string) (origin Origin, _ error) {
	log, err := os.Open(logPath)
	if err != nil {
		return Origin{}, err
	}
	defer log.Close()
	start := make([]byte, maxFormatLine+framePrefix)
	if _, err := log.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return Origin{}, err
	}
	at, _, err := firstFrame(start)
	if err != nil {
		return Origin{}, err
	}
	first := parseFrame(start[at:])
	text := io.NewSectionReader(log, int64(at)+framePrefix+first.entryBytes, first.totalBytes-framePrefix-first.entryBytes)
	if json.NewDecoder(text).Decode(&origin) != nil {
		return Origin{}, ErrDamaged
	}
	return origin, nil
}
