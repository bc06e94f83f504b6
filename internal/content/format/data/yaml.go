package data

import (
	"errors"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"bothy.example/bothy/internal/content"
)

// errUnsplittable means that valid YAML is written in a way that yamlReader does not follow, such
// as with a key after "?". The smallest member or element around it becomes one leaf.
var errUnsplittable = errors.New("the value cannot be split")

// YAML reads a file of any number of YAML documents.
func YAML(text string) (*content.Unit, error) {
	documents, bindings, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	if hasUnusualLineEnds(text) {
		return whole(text)
	}
	r := yamlReader{builder: newBuilder(text), bindings: bindings, located: position{line: 1, column: 1}}
	root, err := r.stream(documents)
	if errors.Is(err, errUnsplittable) {
		return whole(text)
	}
	return root, err
}

// hasUnusualLineEnds finds what the library counts as a line end, and yamlReader does not.
func hasUnusualLineEnds(text string) bool {
	return strings.Count(text, "\r") != strings.Count(text, "\r\n") ||
		strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

// yamlReader walks the text and the library's nodes together. The nodes say what comes next and
// where it starts, and the reader gives up wherever the text does not agree.
type yamlReader struct {
	builder
	bindings map[*yaml.Node]int
	located  position
}

type position struct{ offset, line, column int }

// isAt reports whether a node starts at the cursor. It is asked about nodes in the file's order,
// so it goes on from the last one, and a long line is read only once.
func (r *yamlReader) isAt(node *yaml.Node) bool {
	p := &r.located
	for p.line < node.Line && p.offset < len(r.text) {
		*p = position{min(r.until(p.offset, "\n")+1, len(r.text)), p.line + 1, 1}
	}
	for ; p.line == node.Line && p.column < node.Column; p.column++ {
		_, size := utf8.DecodeRuneInString(r.text[p.offset:])
		p.offset += size
	}
	return *p == position{r.at, node.Line, node.Column}
}

func (r *yamlReader) stream(documents []*yaml.Node) (*content.Unit, error) {
	notes := r.preamble()
	if len(documents) == 0 {
		documents = []*yaml.Node{{Kind: yaml.ScalarNode}}
	}
	values := make([]part, len(documents))
	for i, node := range documents {
		if i > 0 {
			r.marker("...")
			if !r.marker("---") {
				return nil, errUnsplittable
			}
		}
		value, err := r.topValue(node)
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	r.marker("...")
	if r.pastSpace(r.at) != len(r.text) {
		return nil, errUnsplittable
	}
	return r.document(notes, r.newline+"---"+r.newline, values...)
}

// preamble reads up to the first "---", if only comments and directives come before it.
func (r *yamlReader) preamble() string {
	var notes strings.Builder
	notes.WriteString(r.notes())
	for r.peek() == '%' {
		notes.WriteString(r.comment())
		notes.WriteString(r.notes())
	}
	if r.marker("---") {
		return notes.String()
	}
	r.at = 0
	return ""
}

// marker moves past the marker that starts or ends a document, if it comes next.
func (r *yamlReader) marker(marker string) bool {
	start := r.pastSpace(r.at)
	end := start + len(marker)
	if !strings.HasPrefix(r.text[start:], marker) || r.column(start) != 0 || end < len(r.text) && !isSpace(r.text[end]) {
		return false
	}
	r.at = end
	return true
}

// topValue reads a document's value with all the document's comments. A document that has no value is an empty Map.
func (r *yamlReader) topValue(node *yaml.Node) (part, error) {
	r.at = r.pastSpace(r.at)
	s := slot{start: r.at, depth: 1}
	if isAbsent(node) && !hasProperties(node) {
		return r.container(s, content.Unit{Kind: content.Map, Joint: r.newline}, r.comments(anyColumn))
	}
	value, err := r.blockValue(s, node, anyColumn)
	if err != nil {
		return part{}, err
	}
	if r.isComment(r.pastSpace(r.at), anyColumn) {
		notes := r.notes()
		r.extend(value, len(strings.TrimRight(r.text[:r.at], " \t\r\n")), notes)
	}
	if value.name == "" {
		value.name = resourceName(value.Unit)
	}
	return value, nil
}

// resourceName identifies a Kubernetes resource, which is what most files of several documents hold.
func resourceName(document *content.Unit) string {
	metadata := document.Child("metadata")
	if document.Child("kind") == nil || metadata.Child("name") == nil {
		return ""
	}
	var names []string
	for _, member := range []*content.Unit{document.Child("kind"), metadata.Child("namespace"), metadata.Child("name")} {
		if member != nil {
			// Notes come first in a Value, and each is ended by a newline.
			names = append(names, strings.TrimPrefix(member.Value[strings.LastIndexByte(member.Value, '\n')+1:], `"`))
		}
	}
	return strings.Join(names, "/")
}
