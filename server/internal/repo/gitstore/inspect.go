package gitstore

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// These limits apply to one push. They are needed because a small pack can expand to far more than its own size.
const (
	MaxPushBytes     = 2 << 30
	maxPushObjects   = 1_000_000
	maxInflatedBytes = 8 << 30
	// maxEntryOverhead is far more than the header and the compression of one entry add to its content.
	maxEntryOverhead = 256
)

// PackError says why a pushed pack is refused.
type PackError struct{ Reason string }

func (e *PackError) Error() string { return "the pushed pack " + e.Reason }

// inspectPack reads a pack to its end in constant memory, and refuses one that would cost Git too much to
// unpack. It returns the pack's weight: the most content that Git could hold in memory at once.
func inspectPack(stream io.Reader) (weight int64, _ error) {
	limited := &io.LimitedReader{R: stream, N: MaxPushBytes}
	scanner := packfile.NewScanner(limited)
	_, count, err := scanner.Header()
	if count > maxPushObjects {
		return 0, &PackError{fmt.Sprintf("has %d objects, and the limit is %d", count, maxPushObjects)}
	}
	var inflated, bases int64
	unpadded := int64(maxEntryOverhead)
	for ; count > 0 && err == nil && inflated <= maxInflatedBytes; count-- {
		var header *packfile.ObjectHeader
		header, err = scanner.NextObjectHeader()
		if err != nil {
			break
		}
		inflated += min(header.Length, maxInflatedBytes+1)
		if inflated > maxInflatedBytes {
			break
		}
		unpadded += maxEntryOverhead + 2*header.Length
		content := entryStart{allowed: header.Length}
		_, _, err = scanner.NextObject(&content)
		if header.Type.IsDelta() {
			size := deltaResultSize(content.start)
			if max(size, header.Length) > MaxObjectSize {
				return 0, &PackError{fmt.Sprintf("has a file of over %d MiB outside LFS", MaxObjectSize>>20)}
			}
			base, _ := binary.Uvarint(content.start)
			inflated = inflated + size
			bases = bases + int64(min(base, maxInflatedBytes))
		}
	}
	switch {
	case inflated > maxInflatedBytes:
		return 0, &PackError{fmt.Sprintf("unpacks to more than %d GiB", maxInflatedBytes>>30)}
	case err == nil:
		_, err = io.Copy(io.Discard, limited)
	}
	if limited.N == 0 {
		return 0, &PackError{fmt.Sprintf("is larger than %d GiB", MaxPushBytes>>30)}
	} else if err != nil {
		return 0, &PackError{fmt.Sprintf("is damaged or was cut off (%v)", err)}
	} else if MaxPushBytes-limited.N > unpadded {
		return 0, &PackError{"is padded with bytes that belong to no object"}
	}
	return inflated + bases, nil
}

// entryStart is a writer that keeps the first bytes of an entry, where a delta states
// its sizes. It accepts no more bytes than the entry declared.
type entryStart struct {
	start   []byte
	allowed int64
}

func (e *entryStart) Write(p []byte) (int, error) {
	e.allowed -= int64(len(p))
	if e.allowed < 0 {
		return 0, io.ErrShortWrite
	}
	e.start = append(e.start, p[:min(len(p), 2*binary.MaxVarintLen64-len(e.start))]...)
	return len(p), nil
}
