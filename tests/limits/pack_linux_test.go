package limits_test

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"bothy.example/bothy/tests/harness"
)

// copyBytes is the most that one instruction of a delta copies without stating a size.
const copyBytes = 64 << 10

// pack builds a Git push byte by byte, since no real client would send most of the packs in these tests.
type pack struct {
	// old is the server's head. tip starts equal to it, and moves to each commit that is added.
	old, tip string
	count    uint32
	entries  bytes.Buffer
	zipper   *zlib.Writer
}

func (c cappedServer) newPack() *pack {
	head := c.head().Commit
	zipper, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // The level is valid.
	return &pack{old: head, tip: head, zipper: zipper}
}

func objectID(kind plumbing.ObjectType, content []byte) []byte {
	digest := sha1.New()
	fmt.Fprintf(digest, "%s %d\x00", kind, len(content))
	digest.Write(content)
	return digest.Sum(nil)
}

// entry adds a pack entry, whose declared size may differ from its content's. Only a delta has a base.
func (p *pack) entry(kind plumbing.ObjectType, declared int, base, content []byte) {
	p.count++
	p.entries.Write(binary.AppendUvarint([]byte{0x80 | byte(kind)<<4 | byte(declared&15)}, uint64(declared>>4)))
	p.entries.Write(base)
	p.zipper.Reset(&p.entries)
	_, _ = p.zipper.Write(content) // Writing to a buffer cannot fail.
	_ = p.zipper.Close()
}

func (p *pack) add(kind plumbing.ObjectType, content []byte) []byte {
	p.entry(kind, len(content), nil, content)
	return objectID(kind, content)
}

func (p *pack) blob(text string) []byte { return p.add(plumbing.BlobObject, []byte(text)) }

// addLargeDelta adds a small delta whose result is large: a short text, followed by size bytes that repeat the
// last copyBytes of the base.
func (p *pack) addLargeDelta(base []byte, baseSize int, text string, size int) {
	delta := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(baseSize)), uint64(len(text)+size))
	for part := range slices.Chunk([]byte(text), 127) {
		delta = append(append(delta, byte(len(part))), part...)
	}
	delta = append(delta, bytes.Repeat(binary.LittleEndian.AppendUint32([]byte{0x8f}, uint32(baseSize-copyBytes)), size/copyBytes)...)
	p.entry(plumbing.REFDeltaObject, len(delta), base, delta)
}

// addLargeBlobs adds large blobs, as small deltas. No tree refers to them.
func (p *pack) addLargeBlobs(count, size int) {
	base := p.blob(strings.Repeat("x", copyBytes))
	for i := range count {
		p.addLargeDelta(base, copyBytes, fmt.Sprint(i), size)
	}
}

// tree adds a tree that lists one object under many names, each padded to the given length.
func (p *pack) tree(mode string, id []byte, names, length int) []byte {
	var content []byte
	for i := range names {
		content = append(fmt.Appendf(content, "%s %0*d\x00", mode, length, i), id...)
	}
	return p.add(plumbing.TreeObject, content)
}

// nestedTrees adds one tree for each level, so that the top one expands to names^levels files.
func (p *pack) nestedTrees(text string, levels, names, length int) []byte {
	id := p.tree("100644", p.blob(text), names, length)
	for range levels - 1 {
		id = p.tree("40000", id, names, length)
	}
	return id
}

func (p *pack) commitHeader(tree []byte) string {
	return fmt.Sprintf("tree %x\nparent %s\nauthor A <a@example.com> 1 +0000\ncommitter A <a@example.com> 1 +0000\n\n", tree, p.tip)
}

func (p *pack) commit(tree []byte, message string) []byte {
	id := p.add(plumbing.CommitObject, []byte(p.commitHeader(tree)+message))
	p.tip = hex.EncodeToString(id)
	return id
}

// preamble returns the parts of a push that come before the pack's first entry.
func (p *pack) preamble() (commands, header []byte) {
	line := fmt.Sprintf("%s %s refs/heads/main\x00report-status side-band-64k", p.old, p.tip)
	return fmt.Appendf(nil, "%04x%s0000", len(line)+4, line), binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), p.count)
}

func (p *pack) request() []byte {
	commands, header := p.preamble()
	sum := sha1.Sum(slices.Concat(header, p.entries.Bytes()))
	return slices.Concat(commands, header, p.entries.Bytes(), sum[:])
}

func (c cappedServer) push(p *pack) harness.Reply {
	c.t.Helper()
	return c.call(http.MethodPost, gitRoutes+"/git-receive-pack", p.request())
}
