package keepalive

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// gzipHeader says that deflate blocks follow, and gives no name, time or system (RFC 1952).
const gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

// AcceptsGzip reports whether a request allows a reply with Content-Encoding: gzip.
func AcceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ToLower(strings.Join(r.Header.Values("Accept-Encoding"), ",")), ",") {
		if coding, weight, weighted := strings.Cut(offer, ";"); strings.TrimSpace(coding) == "gzip" {
			quality, _ := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(weight), "q="), 64)
			return !weighted || quality > 0
		}
	}
	return false
}

// Gzip wraps a body in gzip without compressing it. An empty block decodes to nothing, so it is a keepalive
// for a body that has none of its own. compress/gzip would cost most of a megabyte for each waiting request.
type Gzip struct {
	w         io.Writer
	begun     bool
	sum, size uint32
}

// NewGzip returns a writer that must be closed for its body to be complete.
func NewGzip(w io.Writer) *Gzip { return &Gzip{w: w} }

// Pad writes an empty block.
func (g *Gzip) Pad() error { return g.block(0, nil) }

func (g *Gzip) Write(p []byte) (written int, _ error) {
	for part := range slices.Chunk(p, math.MaxUint16) {
		if err := g.block(0, part); err != nil {
			return written, err
		}
		written += len(part)
	}
	return written, nil
}

// Close writes the last block and the checksum.
func (g *Gzip) Close() error {
	if err := g.block(1, nil); err != nil {
		return err
	}
	return binary.Write(g.w, binary.LittleEndian, [2]uint32{g.sum, g.size})
}

// block writes a stored block (RFC 1951, section 3.2.4). last is 1 for the final one.
func (g *Gzip) block(last byte, content []byte) error {
	var head []byte
	if !g.begun {
		g.begun = true
		head = []byte(gzipHeader)
	}
	length := uint16(len(content))
	head = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(append(head, last), length), ^length)
	g.sum = crc32.Update(g.sum, crc32.IEEETable, content)
	g.size += uint32(length)
	if _, err := g.w.Write(head); err != nil {
		return err
	}
	_, err := g.w.Write(content)
	return err
}
