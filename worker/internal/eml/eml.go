// Package eml reads mail messages, mailboxes and web archives, with their attachments.
package eml

import (
	"bytes"
	"fmt"
	"regexp"
	"time"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
)

var mailboxSeparator = regexp.MustCompile(`(?m)^From \S+ .*\d\d:\d\d.*\n`)

type reader struct {
	w      *document.Writer
	nested document.Nested
	// charset is the first that the message declares.
	charset string
}

// Extract writes the main headers, the body and the text of attachments.
func Extract(content []byte, w *document.Writer, nested document.Nested) (artifact.Metadata, error) {
	r := reader{w: w, nested: nested}
	content = bytes.TrimLeft(content, "\ufeff\r\n")
	if !bytes.HasPrefix(content, []byte("From ")) {
		return r.message(content, 0)
	}
	_, content, _ = bytes.Cut(content, []byte("\n"))
	if !mailboxSeparator.Match(content) {
		return r.message(content, 0)
	}
	for len(content) > 0 && !w.Full() {
		next := mailboxSeparator.FindIndex(content)
		if next == nil {
			next = []int{len(content), len(content)}
		}
		if _, err := r.message(content[:next[0]], 0); err != nil {
			w.Omit("a message cannot be read: " + err.Error())
		}
		content = content[next[1]:]
	}
	return artifact.Metadata{Format: "mbox"}, nil
}

func (r reader) message(content []byte, depth int) (artifact.Metadata, error) {
	metadata := artifact.Metadata{Format: "eml"}
	entity, err := message.Read(bytes.NewReader(content))
	if entity == nil { // If there is an entity, the error is only about its charset, which is left to decode.
		return metadata, fmt.Errorf("the message is damaged: %w", err)
	}
	if match := firstCharset.FindSubmatch(content[:min(len(content), 64<<10)]); match != nil {
		r.charset = string(match[1])
	}
	for _, name := range []string{"From", "To", "Cc", "Bcc", "Reply-To"} {
		for _, value := range entity.Header.Values(name) {
			r.w.Line(name + ": " + r.decodeHeader(value))
		}
	}
	header := mail.Header{Header: entity.Header}
	if sent, err := header.Date(); err == nil && !sent.IsZero() {
		metadata.Created = document.Timestamp(sent)
		r.w.Line("Date: " + sent.Format(time.RFC3339))
	} else if header.Has("Date") {
		r.w.Line("Date: " + header.Get("Date"))
	}
	metadata.Title = r.decodeHeader(header.Get("Subject"))
	metadata.Author = r.decodeHeader(header.Get("From"))
	if metadata.Title != "" {
		r.w.Line("Subject: " + metadata.Title)
	}
	return metadata, r.part(entity, depth)
}
