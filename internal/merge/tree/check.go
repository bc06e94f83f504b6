package tree

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
)

// IsSound reports whether a merged tree's text parses, reads as that very tree, and has no key twice.
// Units that are right one by one can still fail this, as when one side changed the indentation.
func IsSound(f format.Format, merged, theirs, mine *content.Unit) bool {
	parsed, err := f.Parse(merged.Text, merged)
	if err != nil || outline(parsed) != outline(merged) {
		return false
	}
	repeats := content.RepeatedKeys(merged)
	return repeats == 0 || repeats <= max(content.RepeatedKeys(theirs), content.RepeatedKeys(mine))
}

// outline hashes what a tree says and how it nests. It leaves out what depends on a unit's
// neighbours without changing its meaning, such as where one list or sentence ends and the next begins.
func outline(root *content.Unit) uint64 {
	hash := xxhash.New()
	write := func(text string) { _, _ = hash.WriteString(text) }
	var visit func(unit *content.Unit, parent content.Kind)
	visit = func(unit *content.Unit, parent content.Kind) {
		if parent == content.Map || parent == content.NotebookCell {
			if unit.Kind != content.Comment {
				write(unit.Key + "\x00")
			}
		}
		switch unit.Kind {
		case content.Comment, content.Output:
			return
		case content.Sentence:
			for word := range strings.FieldsSeq(unit.Value) {
				write(word)
			}
			return
		case content.List, content.Document:
		case content.Tuple:
			write(string(rune(content.Array)))
			defer write("\x01")
		default:
			write(string(rune(unit.Kind)))
			defer write("\x01")
		}
		if unit.Kind.IsLeaf() {
			write(unit.Value)
		}
		for _, child := range unit.Children {
			visit(child, unit.Kind)
		}
	}
	visit(root, 0)
	return hash.Sum64()
}
