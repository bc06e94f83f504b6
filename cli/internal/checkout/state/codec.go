package state

import (
	"encoding/binary"
	"encoding/json"
	"unsafe"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

// An entry is its path, these flags, and the parts that they name. Most
// entries have one blob and a stamp, and so take about 80 bytes and the path.
const (
	hasHead = 1 << iota
	baseDiffers
	hasStamp
	diskDiffers
	hasRemarks
	isSeen
	isWanted
)

const pointerBit = 0x80

// remarks are the parts of an entry that few have.
type remarks struct {
	By         *snapshot.Author `json:"by,omitempty"`
	Conflict   *Conflict        `json:"conflict,omitempty"`
	MayOverlap bool             `json:"may_overlap,omitempty"`
	Copy       bool             `json:"copy,omitempty"`
}

func (e *Entry) remarks() remarks { return remarks{e.By, e.Conflict, e.MayOverlap, e.Copy} }

func (e *Entry) flags() (flags byte) {
	stamped := e.Disk.Stamp != worktree.Stamp{}
	for bit, set := range [...]bool{
		e.Head.Exists(), e.Base != e.Head, stamped, stamped && e.Disk.Content != e.Base.Content,
		e.remarks() != remarks{}, e.Seen, e.Wanted,
	} {
		if set {
			flags |= 1 << bit
		}
	}
	return flags
}

func appendEntry(out []byte, e *Entry) []byte {
	flags := e.flags()
	out = append(binary.AppendVarint(out, int64(len(e.Path))), e.Path...)
	out = append(out, flags)
	if flags&hasHead != 0 {
		out = appendBlob(out, e.Head)
	}
	if flags&baseDiffers != 0 {
		out = appendBlob(out, e.Base)
	}
	if stamp := e.Disk.Stamp; flags&hasStamp != 0 {
		for _, field := range [...]int64{stamp.Size, stamp.Modified, stamp.Changed - stamp.Modified, int64(stamp.Inode)} {
			out = binary.AppendVarint(out, field)
		}
	}
	if flags&diskDiffers != 0 {
		out = appendBlob(out, Blob{Content: e.Disk.Content})
	}
	if flags&hasRemarks != 0 {
		text, _ := json.Marshal(e.remarks()) // Strings and numbers always encode.
		out = append(binary.AppendVarint(out, int64(len(text))), text...)
	}
	return out
}

func appendBlob(out []byte, blob Blob) []byte {
	kind := byte(blob.Mode)
	if blob.Pointer {
		kind |= pointerBit
	}
	out = append(append(out, kind), blob.Sum[:]...)
	return binary.AppendVarint(binary.AppendVarint(out, blob.Size), blob.Offset)
}

// decoder gives zeros once it has failed, so that its caller checks only at the end.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) take(n int64) []byte {
	if n < 0 || n > int64(len(d.rest)) {
		d.rest, d.failed = nil, true
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) byte() byte {
	if taken := d.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (d *decoder) number() int64 {
	value, n := binary.Varint(d.rest)
	if n <= 0 {
		n = -1
	}
	d.take(int64(n))
	return value
}

func (d *decoder) blob() (blob Blob) {
	kind := d.byte()
	blob.Mode, blob.Pointer = worktree.Mode(kind&^pointerBit), kind&pointerBit != 0
	copy(blob.Sum[:], d.take(int64(len(blob.Sum))))
	blob.Size, blob.Offset = d.number(), d.number()
	return blob
}

func (d *decoder) err() error {
	if d.failed {
		return ErrDamaged
	}
	return nil
}

// path copies nothing. The bytes of a log that has been read never change.
func (d *decoder) path() string {
	text := d.take(d.number())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (d *decoder) entry(e *Entry) {
	e.Path = d.path()
	flags := d.byte()
	e.Seen, e.Wanted = flags&isSeen != 0, flags&isWanted != 0
	if flags&hasHead != 0 {
		e.Head = d.blob()
	}
	if e.Base = e.Head; flags&baseDiffers != 0 {
		e.Base = d.blob()
	}
	if flags&hasStamp != 0 {
		size, modified := d.number(), d.number()
		e.Disk.Stamp = worktree.Stamp{Size: size, Modified: modified, Changed: modified + d.number(), Inode: uint64(d.number())}
		e.Disk.Content = e.Base.Content
	}
	if flags&diskDiffers != 0 {
		e.Disk.Content = d.blob().Content
	}
	if flags&hasRemarks != 0 {
		var rare remarks
		if json.Unmarshal(d.take(d.number()), &rare) != nil {
			d.failed = true
		}
		e.By, e.Conflict, e.MayOverlap, e.Copy = rare.By, rare.Conflict, rare.MayOverlap, rare.Copy
	}
}
