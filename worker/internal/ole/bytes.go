package ole

import (
	"encoding/binary"
	"math"
	"strings"
	"time"
	"unicode/utf16"

	"bothy.example/bothy/worker/internal/document"
)

// Bytes reads little-endian fields at offsets that come from an untrusted file. Anything out of
// range reads as zero or as empty, so no offset can cause a panic.
type Bytes []byte

// Slice returns up to length bytes from offset.
func (b Bytes) Slice(offset, length int) Bytes {
	if offset < 0 || offset > len(b) || length < 0 {
		return nil
	}
	return b[offset : offset+min(length, len(b)-offset)]
}

// From returns the bytes from offset on.
func (b Bytes) From(offset int) Bytes { return b.Slice(offset, len(b)) }

// U8 reads a byte.
func (b Bytes) U8(offset int) int { return int(b.unsigned(offset, 1)) }

// U16 reads two bytes.
func (b Bytes) U16(offset int) int { return int(b.unsigned(offset, 2)) }

// U32 reads four bytes.
func (b Bytes) U32(offset int) int { return int(b.unsigned(offset, 4)) }

// Float reads a double.
func (b Bytes) Float(offset int) float64 { return math.Float64frombits(b.unsigned(offset, 8)) }

// Time reads a FILETIME, which counts tenths of microseconds from 1601.
func (b Bytes) Time(offset int) time.Time {
	const secondsTo1970 = 11644473600
	return time.Unix(int64(b.unsigned(offset, 8)/1e7)-secondsTo1970, 0)
}

func (b Bytes) unsigned(offset, size int) uint64 {
	var field [8]byte
	copy(field[:], b.Slice(offset, size))
	return binary.LittleEndian.Uint64(field[:])
}

// Units returns the bytes as UTF-16 code units: pairs of bytes if wide, else one byte each.
func (b Bytes) Units(wide bool) []uint16 {
	width := 1
	if wide {
		width = 2
	}
	units := make([]uint16, len(b)/width)
	for i := range units {
		units[i] = uint16(b.unsigned(i*width, width))
	}
	return units
}

// Text decodes Units.
func (b Bytes) Text(wide bool) string { return string(utf16.Decode(b.Units(wide))) }

// Terminated is Text up to the first NUL.
func (b Bytes) Terminated(wide bool) string {
	text, _, _ := strings.Cut(b.Text(wide), "\x00")
	return text
}

// Script reads the number by which Word and Excel store superscript and subscript.
func Script(value int) document.Shift {
	return map[int]document.Shift{1: document.Raised, 2: document.Lowered}[value]
}
