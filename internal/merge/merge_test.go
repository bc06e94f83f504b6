package merge

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/lfs"
)

type example struct{ name, base, theirs, mine, want, conflict string }

func check(t *testing.T, path string, opts Options, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got := Text(path, []byte(e.base), []byte(e.theirs), []byte(e.mine), opts)
			assert.Equal(t, e.conflict, got.Conflict)
			assert.Equal(t, e.want, string(got.Content))
			assert.Equal(t, e.conflict == BothEdited || e.conflict == InvalidJSON, HasMarkers(got.Content))
		})
	}
}

func TestText(t *testing.T) {
	pointer := func(content string) string { return string(lfs.PointerTo([]byte(content)).Bytes()) }
	long := strings.Repeat("filler\n", 500)
	check(t, "settings", Options{TheirsLabel: "ana,\nversion 7"}, []example{
		{"bytes are kept", "a\r\n\xff\nc", "A\r\n\xff\nc", "a\r\n\xff\nC", "A\r\n\xff\nC", ""},
		{"long common ends", long + "a\nb\nc\n" + long, long + "A\nb\nc\n" + long, long + "a\nb\nC\n" + long, long + "A\nb\nC\n" + long, ""},
		{"one change twice", "a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n", ""},
		{"markers use the file's line ends", "a\r\nb", "a\r\nT", "a\r\nM", "a\r\n<<<<<<< mine\r\nM\r\n=======\r\nT\r\n>>>>>>> ana, version 7\r\n", BothEdited},
		{"two appends", "a\n", "a\nT\n", "a\nM\n", "a\n<<<<<<< mine\nM\n=======\nT\n>>>>>>> ana, version 7\n", BothEdited},
		{"two binaries", "\x00a", "\x00b", "\x00c", "", Binary},
		{"one binary twice", "\x00a", "\x00b", "\x00b", "\x00b", ""},
		{"two pointers", pointer("a"), pointer("b"), pointer("c"), "", Binary},
		{"JSON stays valid", "[\n1,\n2,\n3\n]", "[\n0,\n2,\n3\n]", "[\n1,\n2,\n4\n]", "[\n0,\n2,\n4\n]", ""},
		{"JSON breaks", "[\n1\n\n]\n", "[\n\n]\n", "[\n1\n\n,2]\n",
			"[\n<<<<<<< mine\n1\n=======\n>>>>>>> ana, version 7\n\n<<<<<<< mine\n,2]\n=======\n]\n>>>>>>> ana, version 7\n", InvalidJSON},
	})
}

func TestKeepBoth(t *testing.T) {
	examples := []example{
		{"appends", "a\n", "a\nT\n", "a\nM\n", "a\nT\nM\n", ""},
		{"empty base", "", "T", "M", "T\nM", ""},
		{"shared lines", "a\n", "a\n## Run\nT\nok\n", "a\n## Run\nM\nok\n", "a\n## Run\nT\nok\n## Run\nM\nok\n", ""},
		{"no final newline", "a", "a\nT", "a\nM", "a\nT\nM", ""},
		{"no final newline in the base", "x\r\na", "x\r\na\r\nT\r\n", "x\r\na\r\nM\r\n", "x\r\na\r\nT\r\nM\r\n", ""},
		{"no final newline in theirs", "a\r\n", "a\r\nT", "a\r\nM\r\n", "a\r\nT\r\nM\r\n", ""},
		{"a shell appends to a CRLF file", "x\r\na", "x\r\na\nT\n", "x\r\na\nM\n", "x\r\na\nT\nM\n", ""},
		{"an edit keeps the missing newline", "a\nb\nc", "A\nb\nc", "a\nb\nc\nM", "A\nb\nc\nM", ""},
		{"prepends after a byte order mark", "\ufeffa\n", "\ufeffT\na\n", "\ufeffM\na\n", "\ufeffT\nM\na\n", ""},
		{"both lengthen the last line", "n=1", "n=10", "n=12", "<<<<<<< mine\nn=12\n=======\nn=10\n>>>>>>> theirs\n", BothEdited},
	}
	opts := Options{KeepBoth: []string{"notes/*"}}
	for _, path := range []string{"notes/Log.MD", "notes/a.txt", "notes/a.log", "notes/a"} {
		check(t, path, opts, examples)
	}
	check(t, "notes/a", opts, []example{
		{"one insertion twice", "a\nb\nc\n", "a\nb\nc\nX\n", "A\nb\nc\nX\n", "A\nb\nc\nX\n", ""},
		{"theirs opens like the old text", "#\nold\n", "#\nT\n#\nold\n", "M\n#\nold\n", "#\nT\nM\n#\nold\n", ""},
	})
}

func TestHasMarkers(t *testing.T) {
	assert.False(t, HasMarkers([]byte("Title\n=======\nuse <<<<<<< to mark\n")))
	assert.True(t, HasMarkers([]byte("half\n>>>>>>> theirs\n")))
}

func BenchmarkAppendsTo200KB(b *testing.B) {
	base := bytes.Repeat([]byte("- a line in a shared note, of 40 bytes.\n"), 5000)
	theirs, mine := slices.Concat(base, []byte("- theirs\n")), slices.Concat(base, []byte("- mine\n"))
	for b.Loop() {
		Text("note.md", base, theirs, mine, Options{KeepBoth: []string{"*.md"}})
	}
}
