package data

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cespare/xxhash/v2"
	"go.yaml.in/yaml/v3"

	"bothy.example/bothy/internal/content"
)

// parseYAML returns the value of each document, and for each anchor how many earlier ones in its document have its name.
//
// It decodes to nodes, because decoding to values expands aliases and takes quadratic time to
// compare keys. So the checks that the library would make then are made here.
func parseYAML(text string) (documents []*yaml.Node, bindings map[*yaml.Node]int, err error) {
	if mayHaveTooManyNodes(text) || hasLongTagPrefixes(text) {
		return nil, nil, content.ErrTooComplex
	}
	bindings = map[*yaml.Node]int{}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, bindings, nil
		}
		if err != nil {
			return nil, nil, err
		}
		checker := yamlChecker{anchors: map[string]int{}, bindings: bindings}
		if err := checker.check(document.Content[0], 1); err != nil {
			return nil, nil, err
		}
		documents = append(documents, document.Content[0])
	}
}

// mayHaveTooManyNodes counts the signs that can start a value, because the library builds all the nodes before they can be counted.
func mayHaveTooManyNodes(text string) bool {
	signs := 0
	for _, sign := range []string{",", "[", "{", "? ", ": ", "- ", "?\n", ":\n", "-\n", "?\r", ":\r", "-\r", "?\t", ":\t", "-\t"} {
		signs += strings.Count(text, sign)
	}
	return signs > 2*content.MaxUnits
}

// hasLongTagPrefixes bounds the %TAG directives, which the library searches and copies for each tag.
func hasLongTagPrefixes(text string) bool {
	if !strings.Contains(text, "%TAG") {
		return false
	}
	size := 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(lineEnds, r) }) {
		if strings.HasPrefix(line, "%TAG") {
			size += len(line)
		}
	}
	return size > 1024
}

// lineEnds are the characters that end a line for the library.
const lineEnds = "\n\r\u0085\u2028\u2029"

// yamlChecker checks one document.
type yamlChecker struct {
	anchors  map[string]int
	bindings map[*yaml.Node]int
}

func (c yamlChecker) check(node *yaml.Node, depth int) error {
	if depth >= content.MaxDepth {
		return content.ErrTooComplex
	}
	if node.Anchor != "" {
		c.bindings[node] = c.anchors[node.Anchor]
		c.anchors[node.Anchor]++
	}
	for _, child := range node.Content {
		if err := c.check(child, depth+1); err != nil {
			return err
		}
	}
	switch {
	case node.Kind == yaml.MappingNode:
		return checkKeys(node)
	case node.Kind == yaml.AliasNode && c.anchors[node.Value] == 0:
		return fmt.Errorf("line %d: the anchor %q is in another document", node.Line, node.Value)
	case node.Kind == yaml.ScalarNode && node.Style&yaml.TaggedStyle != 0:
		return node.Decode(new(any))
	default:
		return nil
	}
}

func checkKeys(mapping *yaml.Node) error {
	seen := make(map[string]bool, len(mapping.Content)/2)
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if key.Tag == "!!merge" && !isMergeable(value) {
			return fmt.Errorf("line %d: << needs a map or a list of maps", key.Line)
		}
		names := keyNames(key)
		for _, name := range names {
			if seen[name] {
				return fmt.Errorf("line %d: the key %q is there twice", key.Line, key.Value)
			}
		}
		for _, name := range names {
			seen[name] = true
		}
	}
	return nil
}

// keyNames returns a key's text and, if it is not a string, its value: 16 is the same key as "16" and as 0x10.
func keyNames(key *yaml.Node) []string {
	if key.Kind == yaml.AliasNode && len(key.Alias.Value) <= longestKey && key.Alias.Kind == yaml.ScalarNode {
		key = key.Alias
	}
	if key.Kind != yaml.ScalarNode {
		return []string{"?" + fingerprint(key)}
	}
	var value any
	if key.Tag == "!!str" || key.Decode(&value) != nil {
		return []string{`"` + key.Value}
	}
	return []string{`"` + key.Value, fmt.Sprint("=", value)}
}

// longestKey is YAML's own limit for a key on one line. It bounds the work that each alias can cause.
const longestKey = 1024

// isMergeable reports whether a value can follow the key <<, which copies in the members of other maps.
func isMergeable(value *yaml.Node) bool {
	maps := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		maps = value.Content
	}
	for _, node := range maps {
		if node.Kind == yaml.AliasNode {
			node = node.Alias
		}
		if node.Kind != yaml.MappingNode {
			return false
		}
	}
	return true
}

// fingerprint is a hash of what a node says. It does not follow aliases.
func fingerprint(node *yaml.Node) string {
	hash := xxhash.New()
	writeNode(hash, node)
	return fmt.Sprintf("%016x", hash.Sum64())
}

func writeNode(w io.Writer, node *yaml.Node) {
	fmt.Fprintf(w, "%d %q %q %d;", node.Kind, node.Tag, node.Value, len(node.Content))
	for _, child := range node.Content {
		writeNode(w, child)
	}
}
