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

// pack is written by hand, since no client would make most of these.
type pack struct {
	// tip starts as the server's head, and is the last commit added.
	old, tip string
	count    uint32
	entries  bytes.Buffer
	zipper   *zlib.Writer
}

func (c capped) newPack() *pack {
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

// entry adds content under any declared size. Base is for a delta.
func (p *pack) entry(kind plumbing.ObjectType, declared int, base, content []byte) {
	p.count++
	p.entries.Write(binary.AppendUvarint([]byte{0x80 | byte(kind)<<4 | byte(declared&15)}, uint64(declared>>4)))
	p.entries.Write(base)
	p.zipper.Reset(&p.entries)
	_, _ = p.zipper.Write(content) // A buffer takes all.
	_ = p.zipper.Close()
}

func (p *pack) add(kind plumbing.ObjectType, content []byte) []byte {
	p.entry(kind, len(content), nil, content)
	return objectID(kind, content)
}

func (p *pack) blob(text string) []byte { return p.add(plumbing.BlobObject, []byte(text)) }

// swell adds a delta that makes a short text, and then the last copyBytes of its base over and over, up to size.
func (p *pack) swell(base []byte, baseSize int, text string, size int) {
	delta := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(baseSize)), uint64(len(text)+size))
	for part := range slices.Chunk([]byte(text), 127) {
		delta = append(append(delta, byte(len(part))), part...)
	}
	delta = append(delta, bytes.Repeat(binary.LittleEndian.AppendUint32([]byte{0x8f}, uint32(baseSize-copyBytes)), size/copyBytes)...)
	p.entry(plumbing.REFDeltaObject, len(delta), base, delta)
}

// swollenBlobs adds files that no tree names.
func (p *pack) swollenBlobs(count, size int) {
	base := p.blob(strings.Repeat("x", copyBytes))
	for i := range count {
		p.swell(base, copyBytes, fmt.Sprint(i), size)
	}
}

// tree holds one object under many names, each padded to a length.
func (p *pack) tree(mode string, id []byte, names, length int) []byte {
	var content []byte
	for i := range names {
		content = append(fmt.Appendf(content, "%s %0*d\x00", mode, length, i), id...)
	}
	return p.add(plumbing.TreeObject, content)
}

// nest stands for names^levels files, in one object for each level.
func (p *pack) nest(text string, levels, names, length int) []byte {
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

// opening is all of a push that comes before its first entry.
func (p *pack) opening() (commands, header []byte) {
	line := fmt.Sprintf("%s %s refs/heads/main\x00report-status side-band-64k", p.old, p.tip)
	return fmt.Appendf(nil, "%04x%s0000", len(line)+4, line), binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), p.count)
}

func (p *pack) request() []byte {
	commands, header := p.opening()
	sum := sha1.Sum(slices.Concat(header, p.entries.Bytes()))
	return slices.Concat(commands, header, p.entries.Bytes(), sum[:])
}

func (c capped) push(p *pack) harness.Reply {
	c.t.Helper()
	return c.call(http.MethodPost, gitDoor+"/git-receive-pack", p.request())
}
