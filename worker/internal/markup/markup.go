// Package markup streams XML as nested loops, so that a reader's code has the
// shape of its format and memory does not grow with the file.
//
// Names are matched without their namespace, which makes strict and
// transitional Office files, and any choice of prefixes, read alike.
package markup

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"bothy.example/bothy/internal/textcode"
)

// MaxDepth limits the nesting of elements. It is far beyond what any program writes.
const MaxDepth = 500

var errStopped = errors.New("stopped")

// Element is the start of an element. Its content can be read once, and only until
// the loop that yielded it moves on; whatever is not read is skipped.
type Element struct {
	Name, Space string
	attributes  []xml.Attr
	stream      *stream
	depth       int
}

type stream struct {
	decoder *xml.Decoder
	depth   int
	tokens  int
	stop    func() bool
	err     error
}

// Read calls visit with the root element. After an error, or once stop returns true, every loop
// ends at once. Stopping is not reported as an error.
func Read(source io.Reader, stop func() bool, visit func(root Element)) error {
	s := &stream{stop: stop}
	s.decoder = xml.NewDecoder(textcode.NewReader(source))
	s.decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return input, nil // The input has already been decoded by its byte order mark.
		}
		return charset.NewReaderLabel(label, input)
	}
	for root := range (Element{stream: s}).Children() {
		visit(root)
		break
	}
	if errors.Is(s.err, errStopped) {
		return nil
	}
	return s.err
}

// StartTag reads a tag by itself. The element has a name and attributes, but no content to read.
func StartTag(tag []byte) Element {
	token, _ := xml.NewDecoder(bytes.NewReader(tag)).RawToken() // A bad tag gives an element with no name.
	start, _ := token.(xml.StartElement)
	return Element{Name: start.Name.Local, attributes: start.Attr}
}

func (s *stream) next() xml.Token {
	s.tokens++
	if s.tokens%1024 == 0 && s.stop() {
		s.err = errStopped
		return nil
	}
	token, err := s.decoder.Token()
	s.err = err
	switch token.(type) {
	case xml.StartElement:
		s.depth++
		if s.depth > MaxDepth {
			s.err = fmt.Errorf("elements are nested more than %d deep", MaxDepth)
			return nil
		}
	case xml.EndElement:
		s.depth--
	}
	return token
}

// Content yields the child elements. If text is not nil, it is called with the text between them.
func (e Element) Content(text func(string)) iter.Seq[Element] {
	return func(yield func(Element) bool) { e.content(text, yield) }
}

func (e Element) content(text func(string), yield func(Element) bool) bool {
	for s := e.stream; s.err == nil && s.depth >= e.depth; {
		switch token := s.next().(type) {
		case xml.CharData:
			if text != nil && s.depth == e.depth {
				text(string(token))
			}
		case xml.StartElement:
			child := Element{token.Name.Local, token.Name.Space, token.Attr, s, s.depth}
			if s.depth == e.depth+1 && !child.yieldTo(yield) {
				return false
			}
		}
	}
	return true
}

// yieldTo yields an element. For AlternateContent, where Office stores the same thing in several
// forms, it yields the children of the first form instead.
func (e Element) yieldTo(yield func(Element) bool) bool {
	if e.Name != "AlternateContent" {
		return yield(e)
	}
	for form := range e.Children() {
		return form.content(nil, yield)
	}
	return true
}

// Children yields the child elements.
func (e Element) Children() iter.Seq[Element] { return e.Content(nil) }

// Find yields the outermost descendants that have one of the names.
func (e Element) Find(names ...string) iter.Seq[Element] {
	return func(yield func(Element) bool) { e.find(names, yield) }
}

func (e Element) find(names []string, yield func(Element) bool) bool {
	return e.content(nil, func(child Element) bool {
		if slices.Contains(names, child.Name) {
			return yield(child)
		}
		return child.find(names, yield)
	})
}

// Text returns all the text inside the element.
func (e Element) Text() string {
	var text strings.Builder
	for s := e.stream; s.err == nil && s.depth >= e.depth; {
		if data, ok := s.next().(xml.CharData); ok {
			text.Write(data)
		}
	}
	return text.String()
}

// Attr returns an attribute, or "".
func (e Element) Attr(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name && attribute.Name.Space != "xmlns" {
			return attribute.Value
		}
	}
	return ""
}

// Int returns an attribute that is a 32-bit number, or fallback.
func (e Element) Int(name string, fallback int) int {
	value := e.Attr(name)
	if value == "" {
		return fallback
	}
	number, err := strconv.ParseInt(value, 10, 32)
	if err != nil {
		return fallback
	}
	return int(number)
}

// Bool returns an attribute that is on or off, or fallback.
func (e Element) Bool(name string, fallback bool) bool {
	switch e.Attr(name) {
	case "1", "true", "on":
		return true
	case "0", "false", "off":
		return false
	}
	return fallback
}

// Relation returns an attribute such as r:id, which an element may have beside a plain id.
func (e Element) Relation(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name && strings.HasSuffix(attribute.Name.Space, "relationships") {
			return attribute.Value
		}
	}
	return ""
}
