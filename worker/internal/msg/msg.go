// Package msg reads Outlook messages, as [MS-OXMSG] specifies them.
package msg

import (
	"cmp"
	"fmt"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/html"
	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/rtf"
)

// Stream is the name of the stream that identifies a compound file as a message. It holds the
// properties of fixed size.
const Stream = "__properties_version1.0"

// The ids of properties.
const (
	subject          = 0x0037
	submitTime       = 0x0039
	senderName       = 0x0c1a
	senderAddress    = 0x0c1f
	displayBcc       = 0x0e02
	displayCc        = 0x0e03
	displayTo        = 0x0e04
	plainBody        = 0x1000
	rtfBody          = 0x1009
	htmlBody         = 0x1013
	attachmentData   = 0x3701
	shortFileName    = 0x3704
	longFileName     = 0x3707
	internetCodePage = 0x3fde
	locale           = 0x3ff1
	codePage         = 0x3ffd
	senderSMTP       = 0x5d01
)

// The types of properties.
const (
	typeInteger = 0x0003
	typeStorage = 0x000d
	typeNarrow  = 0x001e
	typeWide    = 0x001f
	typeBinary  = 0x0102
)

// item is a message or an attachment.
type item struct {
	w *document.Writer
	// property returns a value that has no fixed size.
	property func(id, kind int) ole.Bytes
	pages    codePages
}

type reader struct {
	w             *document.Writer
	nested        document.Nested
	nestedStorage ole.Nested
}

// Extract writes the main headers, the body and the text of attachments.
func Extract(file *ole.File, w *document.Writer, nested document.Nested, nestedStorage ole.Nested) (artifact.Metadata, error) {
	return reader{w, nested, nestedStorage}.message(file, codePages{})
}

func (r reader) item(storage *ole.File, pages codePages) item {
	return item{w: r.w, pages: pages, property: func(id, kind int) ole.Bytes { return storage.Stream(streamName(id, kind)) }}
}

func streamName(id, kind int) string { return fmt.Sprintf("__substg1.0_%04X%04X", id, kind) }

// message writes a message. One that is attached to another has its code pages, unless it names its own.
func (r reader) message(storage *ole.File, pages codePages) (artifact.Metadata, error) {
	fixed := fixedProperties(storage.Stream(Stream))
	pages = cmp.Or(codePages{fixed[codePage].U32(0), fixed[internetCodePage].U32(0), fixed[locale].U32(0)}, pages)
	message := r.item(storage, pages)
	metadata := artifact.Metadata{
		Format: "msg", Title: message.text(subject), Author: message.text(senderName),
		Created: document.Timestamp(fixed[submitTime].Time(0)),
	}
	if address := cmp.Or(message.text(senderSMTP), message.text(senderAddress)); address != "" {
		metadata.Author += " <" + address + ">"
	}
	for _, header := range [][2]string{
		{"From", metadata.Author}, {"To", message.text(displayTo)}, {"Cc", message.text(displayCc)},
		{"Bcc", message.text(displayBcc)}, {"Date", metadata.Created}, {"Subject", metadata.Title},
	} {
		if document.Clean(header[1]) != "" {
			r.w.Line(header[0] + ": " + header[1])
		}
	}
	message.writeBody(r.nested)
	for _, attachment := range storage.Storages("__attach_version1.0_") {
		if err := r.attachment(attachment, pages); err != nil {
			return metadata, err
		}
	}
	return metadata, storage.Err()
}

func (r reader) attachment(storage *ole.File, pages codePages) error {
	attachment := r.item(storage, pages)
	attachment.writeName()
	switch name := streamName(attachmentData, typeStorage); {
	case r.w.Full():
	case storage.Storage(name).Has(Stream):
		if _, err := r.message(storage.Storage(name), pages); err != nil {
			return err
		}
	case storage.Has(name):
		r.nestedStorage(storage.Storage(name))
	default:
		r.nested(attachment.property(attachmentData, typeBinary))
	}
	return storage.Err()
}

func (i item) writeName() {
	i.w.Line("[attachment] " + cmp.Or(i.text(longFileName), i.text(shortFileName)))
}

// writeBody writes the richest form of the body that has text, since the plain one has lost its tables and struck text.
func (i item) writeBody(nested document.Nested) {
	page := i.text(htmlBody)
	if stored := i.property(htmlBody, typeBinary); len(stored) > 0 {
		page = i.w.Decode(cmp.Or(codepage.Numbered(i.pages.internet), html.Declared(stored), codepage.Numbered(i.pages.message)), stored)
	}
	var err error
	written := i.w.Record(func() {
		if page != "" {
			_, err = html.ExtractUTF8([]byte(page), i.w)
		} else if stored := i.property(rtfBody, typeBinary); len(stored) > 0 {
			var body []byte
			body, err = rtf.Decompress(stored)
			nested(body)
		}
	})
	if written != "" {
		return
	}
	i.pages = i.pages.forBody()
	if plain := i.text(plainBody); plain != "" {
		i.w.Lines(plain)
	} else if err != nil {
		i.w.NotRead(err.Error())
	}
}

func (i item) text(id int) string {
	if wide := i.property(id, typeWide); len(wide) > 0 {
		return wide.Text(true)
	}
	return i.pages.decode(i.w, i.property(id, typeNarrow))
}

// fixedProperties reads entries of 16 bytes. They follow a header of 32 bytes, or 24 in an attached message.
func fixedProperties(stream ole.Bytes) map[int]ole.Bytes {
	values := map[int]ole.Bytes{}
	for entries := stream.From(32 - len(stream)%16); len(entries) >= 16; entries = entries.From(16) {
		values[entries.U16(2)] = entries.Slice(8, 8)
	}
	return values
}
