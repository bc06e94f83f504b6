package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/data"
)

type sample struct {
	name string
	read adapter
	text string
}

// numbered repeats a format that takes a number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	deep := strings.Repeat("[", content.MaxDepth+1) + strings.Repeat("]", content.MaxDepth+1)
	wide := "[" + strings.Repeat("1,", content.MaxUnits) + "1]"
	for _, s := range []sample{
		{"deep JSON", data.JSON, deep},
		{"deep YAML", data.YAML, deep},
		{"deep TOML", data.TOML, "a=" + deep},
		{"wide JSON", data.JSON, wide},
		{"wide YAML", data.YAML, strings.Repeat("- 1\n", 3*content.MaxUnits)},
		{"long TOML path", data.TOML, "[" + strings.Repeat("a.", content.MaxDepth) + "a]"},
		{"long YAML tag prefix", data.YAML, "%TAG !e! " + strings.Repeat("x", 2000) + "\n---\n!e!a 1"},
		{"many TOML keys", data.TOML, numbered("k%d=1\n", 30_000)},
	} {
		_, err := s.read(s.text)
		require.ErrorIs(t, err, content.ErrTooComplex, s.name)
	}
}

func TestAliasesAreNotExpanded(t *testing.T) {
	text := "k0: &k0 [x]\n"
	for i := range 60 {
		text += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
	}
	require.Len(t, parse(t, data.YAML, text).Children[0].Children, 61)
}

func BenchmarkLargeFiles(b *testing.B) {
	const count = 100_000
	for _, s := range []sample{
		{"JSON on one line", data.JSON, "{" + numbered(`"k%d":{"a":"é"},`, count) + `"z":1}`},
		{"YAML keys", data.YAML, numbered("k%d:\n  - é # why\n", count)},
		{"YAML on one line", data.YAML, "{" + numbered("k%d: [é], ", count) + "}"},
		{"YAML comments", data.YAML, "a:\n  b: 1\n" + numbered("  # %d\n\n", count) + "c: 1\n"},
		{"YAML documents", data.YAML, numbered("---\nid: %d\n", count)},
		{"TOML keys", data.TOML, numbered("k%d = 1\n", count/5)},
		{"TOML elements", data.TOML, numbered("[[p]]\nname = 'n%d'\nv = 1\n", count)},
		{"TOML inline tables", data.TOML, "a = [\n" + numbered("{id = %d, v = 1},\n", count) + "]"},
	} {
		b.Run(s.name, func(b *testing.B) {
			b.SetBytes(int64(len(s.text)))
			for b.Loop() {
				_, err := s.read(s.text)
				require.NoError(b, err)
			}
		})
	}
}
