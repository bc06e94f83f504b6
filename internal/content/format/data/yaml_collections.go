package data

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"bothy.example/bothy/internal/content"
)

// blockValue reads a value that is not inside brackets. The outer column is that of its key or dash.
func (r *yamlReader) blockValue(s slot, node *yaml.Node, outer int) (part, error) {
	isCollection := node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode
	if isCollection && node.Style&yaml.FlowStyle == 0 {
		return r.block(s, node, outer)
	}
	value, err := r.inlineValue(s, node)
	if err != nil {
		return part{}, err
	}
	return r.withTrailingComment(value), nil
}

// block reads a map or a list that is laid out by indentation. An element's text starts at its dash.
func (r *yamlReader) block(s slot, node *yaml.Node, outer int) (part, error) {
	if err := r.admit(s); err != nil {
		return part{}, err
	}
	properties, err := r.properties(node)
	if err != nil {
		return part{}, err
	}
	s.notes += properties
	if s.key != "" || properties != "" {
		s.notes += r.trailingComment()
	}
	kind, width := content.Array, 1
	if node.Kind == yaml.MappingNode {
		kind, width = content.Map, 2
	}
	var children []part
	var column int
	for i := 0; i < len(node.Content); i += width {
		children = append(children, r.comments(anyColumn)...)
		r.at = r.pastSpace(r.at)
		if i == 0 {
			column = r.column(r.at)
		}
		child, err := r.entry(slot{start: r.at, depth: s.depth + 1}, node.Content[i:i+width], column)
		if err != nil {
			return part{}, err
		}
		children = append(children, child)
	}
	children = append(children, r.comments(outer)...)
	return r.container(s, content.Unit{Kind: kind, Joint: r.newline + strings.Repeat(" ", column)}, children)
}

// entry reads a block's member, which has two nodes, or its element, which has one.
func (r *yamlReader) entry(s slot, nodes []*yaml.Node, column int) (part, error) {
	if err := r.admit(s); err != nil {
		return part{}, err
	}
	indicator := ":"
	if len(nodes) == 1 {
		indicator = "-"
	} else {
		var err error
		s, err = r.key(s, nodes[0])
		if err != nil {
			return part{}, err
		}
	}
	r.at = r.pastBlanks(r.at)
	if r.column(s.start) != column || !r.take(indicator) {
		return part{}, errUnsplittable
	}
	node := nodes[len(nodes)-1]
	value, err := r.blockValue(s, node, column)
	if errors.Is(err, errUnsplittable) {
		return r.unsplit(s, node, column), nil
	}
	return value, err
}

// unsplit makes one leaf of a member or an element, whose end it finds by indentation.
func (r *yamlReader) unsplit(s slot, node *yaml.Node, column int) part {
	r.at = r.until(s.start, "\r\n")
	for line := r.pastSpace(r.at); line < len(r.text); {
		indent, end := r.column(line), r.until(line, "\r\n")
		// A member's list may be indented no more than its key.
		isElement := s.key != "" && indent == column && r.text[line] == '-' && isSpace(r.byteAt(line+1))
		if indent > column || isElement {
			r.at = end
		} else if r.text[line] != '#' {
			break
		}
		line = r.pastSpace(end)
	}
	return r.leaf(s, scalar{value: "?" + fingerprint(node) + r.text[s.start:r.at]})
}

// flow reads a map or a list in brackets.
func (r *yamlReader) flow(s slot, node *yaml.Node) (part, error) {
	isMap := node.Kind == yaml.MappingNode
	if isMap && r.peek() != '{' || !isMap && r.peek() != '[' {
		return part{}, errUnsplittable
	}
	rest := node.Content
	value, err := r.bracketed(s, func(item slot) (part, error) {
		if len(rest) == 0 {
			return part{}, errUnsplittable
		}
		first := rest[0]
		if !isMap {
			rest = rest[1:]
			return r.inlineValue(item, first)
		}
		second := rest[1]
		rest = rest[2:]
		return r.flowMember(item, first, second)
	})
	if err == nil && len(rest) > 0 {
		return part{}, errUnsplittable
	}
	return value, err
}

func (r *yamlReader) flowMember(s slot, key, value *yaml.Node) (part, error) {
	s, err := r.key(s, key)
	if err != nil {
		return part{}, err
	}
	r.at = r.pastBlanks(r.at)
	if !r.take(":") && !isAbsent(value) {
		return part{}, errUnsplittable
	}
	if isAbsent(value) {
		// Without the space, a comma after the colon would be part of the key.
		r.take(" ")
	}
	return r.inlineValue(s, value)
}
