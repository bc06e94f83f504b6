package state

import (
	"encoding/binary"
	"encoding/json"
	"unsafe"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

// An entry is its path, these flags, and the parts that the flags announce. Most
// entries have one blob and a stamp, and so take about 80 bytes and the path.
const (
	hasHead = 1 << iota
	baseDiffers
	hasStamp
	diskDiffers
	hasExtras
	hadContent
	wantsContent
	hasRefreshes
)

const pointerBit = 0x80

// extras are the parts of an entry that few entries have. They are stored as JSON.
type extras struct {
	By                *snapshot.Author     `json:"by,omitempty"`
	Conflict          *Conflict            `json:"conflict,omitempty"`
	MayOverlap        bool                 `json:"may_overlap,omitempty"`
	IsCopy            bool                 `json:"copy,omitempty"`
	DisplacedTo       string               `json:"displaced_to,omitempty"`
	Withheld          bool                 `json:"withheld,omitempty"`
	Permissions       worktree.Permissions `json:"permissions,omitempty"`
	ChangedDuringWork *snapshot.Author     `json:"changed_during_work,omitempty"`
	// Replaced is a pointer so that extras can be compared.
	Replaced *[]Replaced `json:"replaced,omitempty"`
}

func (e *Entry) extras() extras {
	rare := extras{By: e.By, Conflict: e.Conflict, MayOverlap: e.MayOverlap, IsCopy: e.IsCopy, DisplacedTo: e.DisplacedTo, Withheld: e.Withheld, Permissions: e.Permissions}
	rare.ChangedDuringWork = e.ChangedDuringWork
	if len(e.Replaced) > 0 {
		rare.Replaced = new(e.Replaced)
	}
	return rare
}

func (e *Entry) flags() (flags byte) {
	stamped := e.Disk.Stamp != worktree.Stamp{}
	for bit, set := range [...]bool{
		e.Head.Exists(), e.Base != e.Head, stamped, stamped && e.Disk.Content != e.Base.Content,
		e.extras() != extras{}, e.HadContent, e.WantsContent, len(e.Refreshes) > 0,
	} {
		if set {
			flags |= 1 << bit
		}
	}
	return flags
}

func appendEntry(out []byte, e *Entry) []byte {
	flags := e.flags()
	out = append(appendText(out, e.Path), flags)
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
	if flags&hasExtras != 0 {
		text, _ := json.Marshal(e.extras()) // Strings and numbers always encode.
		out = append(binary.AppendVarint(out, int64(len(text))), text...)
	}
	if flags&hasRefreshes != 0 {
		out = append(out, byte(len(e.Refreshes)))
		for _, refresh := range e.Refreshes {
			out = appendRefresh(out, refresh)
		}
	}
	return out
}

// A refresh is not among the extras, because one sync can give one to every file.
const (
	refreshUnsent = 1 << iota
	refreshHasAuthor
)

func appendRefresh(out []byte, refresh Refresh) []byte {
	var flags byte
	if refresh.Unsent {
		flags |= refreshUnsent
	}
	if refresh.By != nil {
		flags |= refreshHasAuthor
	}
	out = appendBlob(appendBlob(append(out, flags), refresh.Before), refresh.After)
	out = binary.AppendVarint(out, refresh.Written)
	if by := refresh.By; by != nil {
		out = appendText(appendText(appendText(binary.AppendVarint(out, by.Version), by.User), by.Agent), by.Run)
	}
	return out
}

func appendText(out []byte, text string) []byte {
	return append(binary.AppendVarint(out, int64(len(text))), text...)
}

func appendBlob(out []byte, blob Blob) []byte {
	kind := byte(blob.Mode)
	if blob.Pointer {
		kind |= pointerBit
	}
	out = append(append(out, kind), blob.Sum[:]...)
	return binary.AppendVarint(binary.AppendVarint(out, blob.Size), blob.Offset)
}

// decoder returns zero values after its first failure, so that its caller needs to check for an error only once.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) take(n int64) []byte {
	if n < 0 || n > int64(len(d.rest)) {
		d.rest = nil
		d.failed = true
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
	blob.Mode = worktree.Mode(kind &^ pointerBit)
	blob.Pointer = kind&pointerBit != 0
	copy(blob.Sum[:], d.take(int64(len(blob.Sum))))
	blob.Size = d.number()
	blob.Offset = d.number()
	return blob
}

func (d *decoder) err() error {
	if d.failed {
		return ErrDamaged
	}
	return nil
}

// text returns a string that shares memory with the log. That is safe because the loaded bytes are never modified.
func (d *decoder) text() string {
	text := d.take(d.number())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (d *decoder) entry(e *Entry) {
	e.Path = d.text()
	flags := d.byte()
	e.HadContent, e.WantsContent = flags&hadContent != 0, flags&wantsContent != 0
	if flags&hasHead != 0 {
		e.Head = d.blob()
	}
	e.Base = e.Head
	if flags&baseDiffers != 0 {
		e.Base = d.blob()
	}
	if flags&hasStamp != 0 {
		e.Disk.Stamp = d.stamp()
		e.Disk.Content = e.Base.Content
	}
	if flags&diskDiffers != 0 {
		e.Disk.Content = d.blob().Content
	}
	if flags&hasExtras != 0 {
		var rare extras
		if json.Unmarshal(d.take(d.number()), &rare) != nil {
			d.failed = true
		}
		e.By = rare.By
		e.Conflict = rare.Conflict
		e.MayOverlap = rare.MayOverlap
		e.IsCopy = rare.IsCopy
		e.DisplacedTo = rare.DisplacedTo
		e.Withheld = rare.Withheld
		e.ChangedDuringWork = rare.ChangedDuringWork
		e.Permissions = rare.Permissions
		if rare.Replaced != nil {
			e.Replaced = *rare.Replaced
		}
	}
	if flags&hasRefreshes != 0 {
		e.Refreshes = make([]Refresh, d.byte())
		for i := range e.Refreshes {
			e.Refreshes[i] = d.refresh()
		}
	}
}

func (d *decoder) stamp() worktree.Stamp {
	size, modified := d.number(), d.number()
	return worktree.Stamp{Size: size, Modified: modified, Changed: modified + d.number(), Inode: uint64(d.number())}
}

// skipBare passes over an entry that has only a stamp and a head which is no pointer, and returns that head's size.
// It leaves any other entry unread. Every command does this for nearly every file, so it decodes nothing else.
func (d *decoder) skipBare() (size int64, skipped bool) {
	const numbersAfterSize = 5 // They are the head's offset, and the stamp.
	ahead := *d
	ahead.text()
	if ahead.byte() != hasHead|hasStamp || ahead.byte()&pointerBit != 0 {
		return 0, false
	}
	ahead.take(int64(len(worktree.Sum{})))
	size = ahead.number()
	left := numbersAfterSize
	for i, b := range ahead.rest {
		left -= int(^b >> 7) // Only a number's last byte lacks the high bit.
		if left == 0 {
			d.rest = ahead.rest[i+1:]
			return size, true
		}
	}
	return 0, false
}

func (d *decoder) refresh() Refresh {
	flags := d.byte()
	refresh := Refresh{Before: d.blob(), After: d.blob(), Written: d.number(), Unsent: flags&refreshUnsent != 0}
	if flags&refreshHasAuthor != 0 {
		refresh.By = &snapshot.Author{Version: d.number(), User: d.text(), Agent: d.text(), Run: d.text()}
	}
	return refresh
}
