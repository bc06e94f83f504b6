package eml

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/emersion/go-message"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/html"
)

// maxDepth bounds the nesting of parts and forwarded messages.
const maxDepth = 32

func (r reader) part(entity *message.Entity, depth int) error {
	mediaType, parameters := r.contentType(entity)
	switch {
	case depth > maxDepth:
		return fmt.Errorf("the message's parts are nested more than %d deep", maxDepth)
	case mediaType == "multipart/encrypted", strings.HasSuffix(mediaType, "pkcs7-mime") && parameters["smime-type"] != "signed-data":
		return document.ErrEncrypted
	case mediaType == "multipart/alternative":
		return r.alternatives(entity, depth)
	case strings.HasPrefix(mediaType, "multipart/"):
		return r.eachPart(entity, func(part *message.Entity) error { return r.part(part, depth+1) })
	case strings.HasSuffix(mediaType, "-signature"), mediaType == "text/css", strings.HasSuffix(mediaType, "javascript"):
		return nil
	}

	body := r.body(entity)
	name := cmp.Or(r.parameterOf(entity.Header.Get("Content-Disposition"), "filename"), r.parameterOf(entity.Header.Get("Content-Type"), "name"))
	if name != "" || mediaType == "message/rfc822" {
		r.w.Line("[attachment] " + name)
	}
	switch {
	case mediaType == "message/rfc822":
		if _, err := r.message(body, depth+1); err != nil {
			r.w.NotRead(err.Error())
		}
	case mediaType == "text/html" && !isUndeclared(parameters["charset"]):
		_, err := html.ExtractUTF8([]byte(r.decode(parameters["charset"], body)), r.w)
		return err
	case mediaType == "text/html":
		_, err := html.Extract(body, r.w)
		return err
	case strings.HasPrefix(mediaType, "text/") && name != "" && !isUndeclared(parameters["charset"]):
		r.nested([]byte(r.decode(parameters["charset"], body)))
	case strings.HasPrefix(mediaType, "text/") && name == "" && !strings.Contains(mediaType, "rtf"), mediaType == "message/delivery-status":
		r.w.Lines(r.plainText(body, parameters))
	default:
		r.nested(body)
	}
	return nil
}

// contentType also reads a header that breaks the rules, as one with raw bytes in a file name does.
func (r reader) contentType(entity *message.Entity) (mediaType string, parameters map[string]string) {
	header := entity.Header.Get("Content-Type")
	mediaType, _, _ = strings.Cut(strings.ToLower(header), ";")
	parameters = map[string]string{}
	for _, name := range []string{"charset", "format", "delsp", "smime-type"} {
		parameters[name] = r.parameterOf(header, name)
	}
	return cmp.Or(strings.TrimSpace(mediaType), "text/plain"), parameters
}

func (r reader) body(entity *message.Entity) []byte {
	body, err := io.ReadAll(entity.Body)
	if err != nil {
		r.w.Omit("part of the message is cut off or damaged")
	}
	return body
}

func (r reader) eachPart(entity *message.Entity, visit func(*message.Entity) error) error {
	for parts := entity.MultipartReader(); !r.w.Full(); {
		if parts == nil {
			return errors.New("the message is damaged: its parts cannot be found")
		}
		part, err := parts.NextPart()
		if part == nil {
			if err != io.EOF { //nolint:errorlint // A wrapped EOF is a missing boundary.
				r.w.Omit("part of the message is cut off or damaged")
			}
			return nil
		}
		if err := visit(part); errors.Is(err, document.ErrEncrypted) {
			r.w.NotRead(err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

// alternatives writes a multipart/alternative. It prefers HTML, whose lines are not wrapped and
// whose tables have rows, and adds the plain version only if that says something more.
func (r reader) alternatives(entity *message.Entity, depth int) error {
	var plain, rich string
	err := r.eachPart(entity, func(part *message.Entity) error {
		mediaType, parameters := r.contentType(part)
		switch mediaType {
		case "text/plain":
			plain += r.plainText(r.body(part), parameters)
			return nil
		case "text/x-amp-html", "text/watch-html":
			return nil
		}
		var err error
		rich += r.w.Record(func() { err = r.part(part, depth+1) })
		return err
	})
	if addsWords(plain, rich) {
		r.w.Lines(plain)
	}
	return err
}

// addsWords reports whether more than a tenth of the words in plain are missing from rich. It
// ignores links.
func addsWords(plain, rich string) bool {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	known := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(rich), notLetter) {
		known[word] = true
	}
	total, missing := 0, 0
	for field := range strings.FieldsSeq(strings.ToLower(plain)) {
		if len(known) > 0 && (strings.Contains(field, "://") || strings.Contains(field, "cid:") || strings.Contains(field, "mailto:")) {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, notLetter) {
			total++
			if !known[word] {
				missing++
			}
		}
	}
	return missing*10 > total
}

// plainText joins the lines that format=flowed wrapped, which end in a space.
func (r reader) plainText(body []byte, parameters map[string]string) string {
	body = []byte(r.decode(parameters["charset"], body))
	if strings.EqualFold(parameters["format"], "flowed") {
		separator := " "
		if strings.EqualFold(parameters["delsp"], "yes") {
			separator = ""
		}
		body = bytes.ReplaceAll(body, []byte("\r\n"), []byte("\n"))
		body = []byte(strings.NewReplacer("\n-- \n", "\n--\n", " \n>", " \n>", " \n", separator).Replace(string(body)))
	}
	return string(body)
}
