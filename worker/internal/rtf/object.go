package rtf

import (
	"encoding/hex"

	"bothy.example/bothy/worker/internal/ole"
)

// object is an embedded file, which is written after the text.
type object struct {
	name    string
	content []byte
}

// readObject reads an object in the form that OLE 1 gave it.
func (r *reader) readObject(s state) {
	const isEmbedded = 2
	var digits []byte
	var stored ole.Bytes
	r.keepBinary = true
	r.skip(func(t token) {
		if t.kind == textByte && t.value > ' ' {
			digits = append(digits, byte(t.value))
		}
		stored = append(stored, t.binary...)
	})
	r.keepBinary = false
	stored, _ = hex.AppendDecode(stored, digits) // Bad digits leave the data short, which is checked below.
	if s.deleted || stored.U32(4) != isEmbedded {
		return
	}
	rest := stored.From(8)
	class := rest.Slice(4, rest.U32(0)).Terminated(false)
	for range 3 { // The names of the class, the topic and the item.
		rest = rest.From(4 + rest.U32(0))
	}
	found := object{content: rest.Slice(4, rest.U32(0))}
	if len(found.content) < rest.U32(0) {
		r.w.Omit("an embedded file is cut off")
		return
	}
	if class == "Package" {
		found.name, found.content = ole.Unpack(found.content)
	}
	r.objects = append(r.objects, found)
}
