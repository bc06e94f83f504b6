package merge

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/testenv/entries"
)

func fuzzedPaths() []string {
	return []string{"a.md", "a.txt", "a.csv", "a.tsv", "a.json", "a.yaml", "a.toml", "a.ipynb", "a.jsonl", "a.conf"}
}

func addSeeds(f *testing.F, add func(kind uint8, base, theirs, mine string)) {
	f.Helper()
	for kind, path := range fuzzedPaths() {
		for i, style := range entries.Styles() {
			if format.Of(style.Path) == format.Of(path) {
				random := rand.New(rand.NewPCG(uint64(i), 1))
				base := entries.New(random, style)
				theirs, mine := base.Fork(random), base.Fork(random)
				theirs.Act(1)
				mine.Act(2)
				add(uint8(kind), base.Text(), theirs.Text(), mine.Text())
			}
		}
	}
	const page = "---\ntitle: A\n---\nTitle\n=====\n\n> Quoted. Twice.\n\n1. [ ] One\n   ```go\n   x\n   ```\n\n<div>\nhi\n</div>\n\n[a]: b\n"
	add(0, page, page+"\nEnd.\r\n", "\ufeff"+page)
	add(3, "a\tb\n\"1\n2\"\t3\n", "a\tb\tc\n\"1\n2\"\t3\t\n", "a\tb\n\"1\n2\"\t4\n5\t6")
	cell := func(source string) string {
		return `{"cells":[{"id":"a","cell_type":"code","source":["` + source + `"],"outputs":[],"execution_count":1}],"nbformat":4}`
	}
	add(7, cell("x"), cell(`x\n","y`), cell("z"))
}

// Every adapter's tree holds each byte of its file once.
func FuzzAdapters(f *testing.F) {
	addSeeds(f, func(kind uint8, base, _, _ string) { f.Add(kind, base) })
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		paths := fuzzedPaths()
		chosen := format.Of(paths[int(kind)%len(paths)])
		if chosen == format.Lines {
			chosen = format.Indented
		}
		root, err := chosen.Parse(text, nil)
		if err != nil {
			return
		}
		require.Equal(t, text, root.Text)
		root.Walk(func(unit *content.Unit, offset int) bool {
			require.Equal(t, unit.Text, text[offset:offset+len(unit.Text)])
			if !unit.Kind.IsLeaf() {
				require.Equal(t, unit.Text, content.Joined(*unit).Text)
			}
			return true
		})
	})
}

// A merge never breaks a data file, and a conflict always offers both sides.
func FuzzMerge(f *testing.F) {
	addSeeds(f, func(kind uint8, base, theirs, mine string) { f.Add(kind, base, theirs, mine) })
	f.Fuzz(func(t *testing.T, kind uint8, base, theirs, mine string) {
		paths := fuzzedPaths()
		path := paths[int(kind)%len(paths)]
		got := Text(path, []byte(base), []byte(theirs), []byte(mine), Options{KeepBoth: defaultKeepBoth(), Added: base == ""})
		parses := func(text string) bool {
			_, err := format.Of(path).Parse(text, nil)
			return err == nil
		}
		switch {
		case got.Conflict == "" && parses(base) && parses(theirs) && parses(mine):
			require.True(t, parses(string(got.Content)), "%q", got.Content)
		case got.Conflict != "" && got.Conflict != Binary:
			require.NotEmpty(t, got.Places)
		}
	})
}
