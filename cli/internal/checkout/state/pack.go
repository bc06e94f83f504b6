package state

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

const (
	packPrefix = "base."
	// packMagic has a NUL, so that grep takes the pack for binary and prints none of it.
	packMagic      = "bothy base\x00"
	packBufferSize = 256 << 10
)

// pack is a file of concatenated content. The log has the offset and size of each piece.
type pack struct {
	file *os.File
	// The first durable bytes are synced to disk. The rest may still be in the buffer, added.
	size, durable int64
	added         *bufio.Writer
	// failure is never cleared, since an fsync that follows a failed one may succeed although content was lost.
	failure error
}

func packPath(number int) string {
	return fmt.Sprintf("%s/%s%d", pathrule.StateDir, packPrefix, number)
}

func openPack(tree *worktree.Tree, number, flags int) (*pack, error) {
	file, err := openUnshared(tree, packPath(number), os.O_RDWR|os.O_APPEND|flags)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size == 0 {
		size = int64(len(packMagic))
		_, err = file.WriteString(packMagic)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &pack{file: file, size: size, durable: size}, nil
}

func (p *pack) add(data []byte) (offset int64, err error) {
	if p.added == nil {
		p.added = bufio.NewWriterSize(p.file, packBufferSize)
	}
	offset = p.size
	p.size += int64(len(data))
	_, err = p.added.Write(data)
	return offset, err
}

// read returns a blob's bytes, unchecked.
func (p *pack) read(blob Blob) ([]byte, error) {
	// No splice is larger than the pack, since it uses no byte twice.
	if blob.Size < 0 || blob.Size > p.size {
		return nil, ErrDamaged
	}
	data := make([]byte, blob.Size)
	return data, p.fill(data, blob.Offset, blob.Size, 0, maxSpliceDepth)
}

func (p *pack) readAt(data []byte, offset int64) error {
	if len(data) == 0 {
		return nil
	}
	_, err := p.file.ReadAt(data, offset)
	if errors.Is(err, io.EOF) || offset < 0 {
		return ErrDamaged
	}
	return err
}

func (p *pack) flush() error {
	if p.failure != nil || p.durable == p.size {
		return p.failure
	}
	p.failure = p.added.Flush()
	if p.failure == nil {
		p.failure = p.file.Sync()
	}
	if p.failure == nil {
		p.durable = p.size
	}
	return p.failure
}

// close frees the space of content that was never committed, such as half a snapshot.
func (p *pack) close() {
	if p.durable < p.size {
		_ = p.file.Truncate(p.durable) // Otherwise it goes when the pack is next rewritten.
	}
	p.file.Close()
}

// Add appends data, which content describes, to the pack, unless one of the known blobs has the same bytes.
// The data can be read after the next Commit.
func (s *Store) Add(content worktree.Content, data []byte, known ...Blob) (Blob, error) {
	if blob, found := reuse(content, known); found {
		return blob, nil
	}
	offset, err := s.pack.add(data)
	return Blob{content, offset}, err
}

// reuse returns a blob for content that needs no new bytes in the pack.
func reuse(content worktree.Content, known []Blob) (_ Blob, found bool) {
	if content.Pointer {
		return Blob{Content: content}, true
	}
	for _, blob := range known {
		if blob.Sum == content.Sum && !blob.Pointer {
			return Blob{content, blob.Offset}, true
		}
	}
	return Blob{}, false
}

// Bytes returns a blob's content or, for a pointer, the pointer's text. Calls may run concurrently.
func (s *Store) Bytes(blob Blob) ([]byte, error) {
	switch {
	case !blob.Exists():
		return nil, nil
	case blob.Pointer:
		return blob.LFS().Bytes(), nil
	}
	data, err := s.pack.read(blob)
	if err == nil && sha256.Sum256(data) != blob.Sum {
		err = ErrDamaged
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}
