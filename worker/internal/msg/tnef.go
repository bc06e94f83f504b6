package msg

import (
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// TNEFSignature starts the winmail.dat in which Outlook sends a body in RTF, and its attachments.
const TNEFSignature = "\x78\x9f\x3e\x22"

// ExtractTNEF reads a winmail.dat, as [MS-OXTNEF] specifies it.
func ExtractTNEF(content ole.Bytes, w *document.Writer, nested document.Nested) (artifact.Metadata, error) {
	const body, data, title, attachmentStart, messageProperties, attachmentProperties, oemPage = 0x800c, 0x800f, 0x8010, 0x9002, 0x9003, 0x9005, 0x9007
	message := item{w: w}
	all := []properties{{}} // The message, and then its attachments.
	for rest := content.From(6); len(rest) >= 11; rest = rest.From(11 + rest.U32(5)) {
		value, current := rest.Slice(9, rest.U32(5)), all[len(all)-1]
		if len(value) < rest.U32(5) {
			w.Omit("part of the message is cut off or damaged")
			break
		}
		switch rest.U16(1) {
		case oemPage:
			message.pages.message = value.U32(0)
		case attachmentStart:
			all = append(all, properties{})
		case body:
			current[tag{plainBody, typeNarrow}] = value
		case title:
			current[tag{shortFileName, typeNarrow}] = value
		case data:
			current[tag{attachmentData, typeBinary}] = value
		case messageProperties, attachmentProperties:
			current.read(value)
		}
	}
	message.property = all[0].get
	message.pages.internet = all[0][tag{internetCodePage, typeInteger}].U32(0)
	message.writeBody(nested)
	for _, each := range all[1:] {
		attachment := message
		attachment.property = each.get
		attachment.writeName()
		if inner := each[tag{attachmentData, typeStorage}]; inner != nil {
			nested(inner.From(16)) // It starts with the id of its interface.
		} else {
			nested(each[tag{attachmentData, typeBinary}])
		}
	}
	return artifact.Metadata{Format: "tnef"}, nil
}

type tag struct{ id, kind int }

type properties map[tag]ole.Bytes

func (p properties) get(id, kind int) ole.Bytes { return p[tag{id, kind}] }

// read adds a list of properties. It keeps the last value of one that has several.
func (p properties) read(stored ole.Bytes) {
	const several, firstNamed = 0x1000, 0x8000
	for rest := stored.From(4); len(rest) >= 4; {
		kind, id := rest.U16(0), rest.U16(2)
		rest = rest.From(4)
		if id >= firstNamed { // The id of a set follows, and then a number or a name.
			rest = rest.From(24 + min(rest.U32(16), 1)*padded(rest.U32(20)))
		}
		size := map[int]int{0x02: 4, typeInteger: 4, 0x04: 4, 0x05: 8, 0x06: 8, 0x07: 8, 0x0a: 4, 0x0b: 4, 0x14: 8, 0x40: 8, 0x48: 16}[kind&^several]
		count := 1
		if size == 0 || kind&several != 0 {
			count, rest = rest.U32(0), rest.From(4)
		}
		for ; count > 0 && len(rest) > 0; count-- {
			length := size
			if size == 0 {
				length, rest = rest.U32(0), rest.From(4)
			}
			p[tag{id, kind}], rest = rest.Slice(0, length), rest.From(padded(length))
		}
	}
}

func padded(size int) int { return (size + 3) &^ 3 }
