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
)

// Stream is the name of the stream that identifies a compound file as a message. It holds the
// properties of fixed size.
const Stream = "__properties_version1.0"

// The ids of properties.
const (
	subject        = 0x0037
	submitTime     = 0x0039
	senderName     = 0x0c1a
	senderAddress  = 0x0c1f
	displayBcc     = 0x0e02
	displayCc      = 0x0e03
	displayTo      = 0x0e04
	plainBody      = 0x1000
	rtfBody        = 0x1009
	htmlBody       = 0x1013
	attachmentData = 0x3701
	shortFileName  = 0x3704
	longFileName   = 0x3707
	htmlCodePage   = 0x3fde
	codePage       = 0x3ffd
	senderSMTP     = 0x5d01
)

// The types of properties.
const (
	typeMessage = 0x000d
	typeNarrow  = 0x001e
	typeWide    = 0x001f
	typeBinary  = 0x0102
)

// storage is a message or an attachment.
type storage struct {
	file     *ole.File
	prefix   string
	codePage int
}

// Extract writes the main headers, the body and the text of attachments.
func Extract(file *ole.File, w *document.Writer, nested document.Nested) (artifact.Metadata, error) {
	metadata, err := writeMessage(storage{file: file}, w, nested)
	return metadata, cmp.Or(file.Err(), err)
}

func writeMessage(message storage, w *document.Writer, nested document.Nested) (artifact.Metadata, error) {
	fixed := message.fixedProperties()
	message.codePage = cmp.Or(fixed[codePage].U32(0), message.codePage)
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
			w.Line(header[0] + ": " + header[1])
		}
	}

	if page := message.file.Stream(message.name(htmlBody, typeBinary)); len(page) > 0 {
		if _, err := html.ExtractUTF8([]byte(codepage.Decode(cmp.Or(fixed[htmlCodePage].U32(0), message.codePage), page)), w); err != nil {
			return metadata, err
		}
	} else if body := message.text(plainBody); body != "" {
		w.Lines(body)
	} else if message.file.Has(message.name(rtfBody, typeBinary)) {
		w.Omit("the body is stored only as compressed RTF, which is not read")
	}
	return metadata, writeAttachments(message, w, nested)
}

func writeAttachments(message storage, w *document.Writer, nested document.Nested) error {
	for i := 0; !w.Full(); i++ {
		attachment := message
		name := fmt.Sprintf("%s__attach_version1.0_#%08X", message.prefix, i)
		attachment.prefix = name + "/"
		if !message.file.Has(name) {
			break
		}
		fileName := cmp.Or(attachment.text(longFileName), attachment.text(shortFileName))
		w.Line("[attachment] " + fileName)
		inner := attachment
		inner.prefix = attachment.name(attachmentData, typeMessage) + "/"
		if !message.file.Has(inner.prefix + Stream) {
			nested(message.file.Stream(attachment.name(attachmentData, typeBinary)))
		} else if _, err := writeMessage(inner, w, nested); err != nil {
			return err
		}
	}
	return nil
}

func (s storage) name(id, kind int) string {
	return fmt.Sprintf("%s__substg1.0_%04X%04X", s.prefix, id, kind)
}

func (s storage) text(id int) string {
	if wide := s.file.Stream(s.name(id, typeWide)); len(wide) > 0 {
		return wide.Text(true)
	}
	return codepage.Decode(s.codePage, s.file.Stream(s.name(id, typeNarrow)))
}

func (s storage) fixedProperties() map[int]ole.Bytes {
	headerBytes := 32
	if s.prefix != "" {
		headerBytes = 24
	}
	values := map[int]ole.Bytes{}
	for entries := s.file.Stream(s.prefix + Stream).From(headerBytes); len(entries) >= 16; entries = entries.From(16) {
		values[entries.U16(2)] = entries.Slice(8, 8)
	}
	return values
}
