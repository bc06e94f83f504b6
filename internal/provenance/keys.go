package provenance

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/lfs"
)

// Key stands for a unit's words, whatever the format of its file and however they are wrapped.
type Key uint64

func keyOf(unit *content.Unit) Key {
	hash := xxhash.New()
	for word := range strings.FieldsSeq(unit.Text) {
		_, _ = hash.WriteString(word)
	}
	return Key(hash.Sum64())
}

// Keys counts the units of a file by their keys.
func Keys(path string, text []byte) map[Key]int {
	if lfs.IsBinary(text) {
		return nil
	}
	root, err := format.Of(path).Parse(string(text), nil)
	if err != nil || format.Of(path) == format.Lines {
		root, err = format.Indented.Parse(string(text), nil)
	}
	if err != nil {
		return nil
	}
	counts := map[Key]int{}
	root.Walk(func(unit *content.Unit, _ int) bool {
		if unit.Kind.IsLeaf() || unit.Kind == content.Row || isEntry(unit) {
			counts[keyOf(unit)]++
		}
		return unit.Kind != content.Row
	})
	return counts
}
