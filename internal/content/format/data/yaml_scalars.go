package data

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// isAbsent reports whether a node is a value that is not written at all, as in "key:".
func isAbsent(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style&^yaml.TaggedStyle == 0
}

func hasProperties(node *yaml.Node) bool {
	return node.Anchor != "" || node.Style&yaml.TaggedStyle != 0
}

// properties reads a node's anchor and tag, and returns them as notes with any comments before them.
func (r *yamlReader) properties(node *yaml.Node) (string, error) {
	var notes string
	anchored, tagged := node.Anchor != "", node.Style&yaml.TaggedStyle != 0
	for anchored || tagged {
		notes += r.notes()
		switch start := r.at; {
		case anchored && r.take("&"+node.Anchor):
			anchored = false
			notes += "&" + node.Anchor + r.binding(node) + "\n"
		case tagged && r.peek() == '!':
			tagged = false
			r.at = r.until(start, " \t\r\n")
			notes += r.text[start:r.at] + "\n"
		default:
			return "", errUnsplittable
		}
	}
	return notes, nil
}

// binding tells apart the anchors that share a name. A merge that makes an alias refer to another anchor then changes a Value.
func (r *yamlReader) binding(anchor *yaml.Node) string {
	if r.bindings[anchor] == 0 {
		return ""
	}
	return " " + strconv.Itoa(r.bindings[anchor])
}

// key reads a member's key into its slot.
func (r *yamlReader) key(s slot, node *yaml.Node) (slot, error) {
	if node.Kind != yaml.ScalarNode || isAbsent(node) || !r.isAt(node) {
		return s, errUnsplittable
	}
	properties, err := r.properties(node)
	if err != nil {
		return s, err
	}
	r.at = r.pastBlanks(r.at)
	s.key, s.notes = memberKey(node.Value), properties
	if !isString(node) {
		s.notes += "? plain\n"
	}
	return s, r.skipScalar(node)
}

// inlineValue reads any value but a block map or a block list.
func (r *yamlReader) inlineValue(s slot, node *yaml.Node) (part, error) {
	if err := r.admit(s); err != nil {
		return part{}, err
	}
	if hasProperties(node) || !isAbsent(node) {
		s.notes += r.notes()
		if !r.isAt(node) {
			return part{}, errUnsplittable
		}
	}
	properties, err := r.properties(node)
	if err != nil {
		return part{}, err
	}
	s.notes += properties
	if isAbsent(node) {
		return r.leaf(s, meaning(node)), nil
	}
	s.notes += r.notes()
	switch {
	case node.Kind == yaml.AliasNode:
		if !r.take("*" + node.Value) {
			return part{}, errUnsplittable
		}
		return r.leaf(s, scalar{value: "*" + node.Value + r.binding(node.Alias)}), nil
	case node.Kind != yaml.ScalarNode:
		return r.flow(s, node)
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		r.at = r.until(r.at, " \t\r\n#")
		s.notes += r.trailingComment()
		err = r.skipBlockScalar(node.Value)
	default:
		err = r.skipScalar(node)
	}
	return r.leaf(s, meaning(node)), err
}

// skipScalar moves past a plain or quoted scalar.
func (r *yamlReader) skipScalar(node *yaml.Node) error {
	quote := r.peek()
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
		return r.skipWords(node.Value)
	}
	if quote != '"' && quote != '\'' {
		return errUnsplittable
	}
	r.at = r.pastQuoted(r.at)
	for quote == '\'' && r.peek() == '\'' {
		r.at = r.pastQuoted(r.at)
	}
	return nil
}

// skipWords moves past the text of a scalar that has no escapes, and so differs from its value only in white space.
func (r *yamlReader) skipWords(value string) error {
	for i := range len(value) {
		if isSpace(value[i]) {
			continue
		}
		r.at = r.pastSpace(r.at)
		if r.peek() != value[i] {
			return errUnsplittable
		}
		r.at++
	}
	return nil
}

// skipBlockScalar moves from the header of a block scalar to the end of its last line, which may be a blank one.
func (r *yamlReader) skipBlockScalar(value string) error {
	if err := r.skipWords(value); err != nil {
		return err
	}
	words := strings.TrimRight(value, " \t\r\n")
	blankLines := strings.Count(strings.TrimSuffix(value[len(words):], "\n"), "\n")
	if words == "" && value != "" {
		blankLines++
	}
	r.at = r.pastBlanks(r.at)
	for range blankLines {
		if !r.take("\n") && !r.take("\r\n") {
			return errUnsplittable
		}
		r.at = r.pastBlanks(r.at)
	}
	return nil
}

// meaning says the same for two scalars only if every reader of YAML would.
func meaning(node *yaml.Node) scalar {
	switch {
	case isString(node):
		return stringScalar(node.Value)
	case node.Tag == "!!null":
		return scalar{value: "null"}
	case node.Tag == "!!int", node.Tag == "!!float":
		return numberScalar(node.Value)
	default:
		return scalar{value: node.Value, name: node.Value}
	}
}

// isString is false for a plain word that an older version of YAML reads as a boolean, a time or a number.
func isString(node *yaml.Node) bool {
	if node.Style&^yaml.TaggedStyle != 0 {
		return true
	}
	if node.Tag != "!!str" {
		return false
	}
	isNumeric := strings.Trim(node.Value, "0123456789_:.+-") == ""
	isBoolean := slices.ContainsFunc([]string{"y", "n", "yes", "no", "on", "off"}, func(word string) bool {
		return strings.EqualFold(word, node.Value)
	})
	return !isNumeric && !isBoolean
}
