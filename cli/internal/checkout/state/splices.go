package state

import (
	"encoding/binary"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/splice"
)

// maxSpliceDepth bounds the reads that one blob takes. After so many splices, a file is stored whole again.
const maxSpliceDepth = 100

// spliceHeader starts a splice in the pack, and the bytes that are not kept follow it.
// A Blob that is stored as a splice has the header's offset, negated.
type spliceHeader struct {
	EarlierOffset, EarlierSize int64
	splice.Kept
	Depth int64
}

const spliceHeaderSize = 5 * 8

// AddSplice is Add for data that keeps some of a committed blob. It stores only the rest.
func (s *Store) AddSplice(content worktree.Content, data []byte, earlier Blob, kept splice.Kept, known ...Blob) (Blob, error) {
	if blob, found := reuse(content, append(known, earlier)); found {
		return blob, nil
	}
	header := spliceHeader{EarlierOffset: earlier.Offset, EarlierSize: earlier.Size, Kept: kept}
	if !kept.IsZero() && earlier.Offset < 0 {
		below, err := s.pack.readHeader(earlier.Offset)
		if err != nil {
			return Blob{}, err
		}
		header.Depth = below.Depth + 1
	}
	if kept.IsZero() || header.Depth >= maxSpliceDepth {
		return s.Add(content, data)
	}
	encoded, _ := binary.Append(nil, binary.LittleEndian, header) // Its size is fixed.
	offset, err := s.pack.add(append(encoded, kept.Middle(data)...))
	return Blob{content, -offset}, err
}

func (p *pack) readHeader(offset int64) (header spliceHeader, err error) {
	var encoded [spliceHeaderSize]byte
	if err := p.readAt(encoded[:], -offset); err != nil {
		return header, err
	}
	_, err = binary.Decode(encoded[:], binary.LittleEndian, &header)
	return header, err
}

// fill reads a part of the content that has an offset and a size. The part starts at the content's byte from.
// A splice there must be less deep than depth, so that a damaged pack cannot lead in circles.
func (p *pack) fill(part []byte, offset, size, from, depth int64) error {
	if len(part) == 0 {
		return nil
	}
	if offset >= 0 {
		return p.readAt(part, offset+from)
	}
	header, err := p.readHeader(offset)
	if err != nil {
		return err
	}
	if header.Depth < 0 || header.Depth >= depth || !header.Fits(min(size, header.EarlierSize)) {
		return ErrDamaged
	}
	inPart := func(at int64) int64 { return min(max(at-from, 0), int64(len(part))) }
	middle, end := inPart(header.Start), inPart(size-header.End)
	if err := p.fill(part[:middle], header.EarlierOffset, header.EarlierSize, from, header.Depth); err != nil {
		return err
	}
	if err := p.readAt(part[middle:end], -offset+spliceHeaderSize+from+middle-header.Start); err != nil {
		return err
	}
	return p.fill(part[end:], header.EarlierOffset, header.EarlierSize, from+end+header.EarlierSize-size, header.Depth)
}
