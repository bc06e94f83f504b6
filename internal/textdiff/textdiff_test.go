package textdiff_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/internal/textdiff"
)

func TestEveryChangeShowsOrIsNoted(t *testing.T) {
	for name, test := range map[string]struct{ before, after, lines, note string }{
		"plain":             {"a\r\n", "b\r\n", "-a\r\n+b\r\n", ""},
		"Windows-1252":      {"M\xfcller\n", "M\xf6ller\n", "-Müller\n+Möller\n", textcode.Guess},
		"the first accent":  {"Muller\n", "M\xfcller\n", "-Muller\n+Müller\n", textcode.Guess},
		"deleted":           {"M\xfcller\n", "", "-Müller\n", textcode.Guess},
		"unassigned bytes":  {"\x81\n", "\x8d\n", "-\ufffd\n+\ufffd\n", textcode.Guess},
		"UTF-16":            {"\xff\xfea\x00\n\x00", "\xff\xfe\xe4\x00\n\x00", "-a\n+ä\n", ""},
		"to UTF-16":         {"a\n", "\xfe\xff\x00a\x00\n", "", "the encoding changed from UTF-8 to UTF-16BE"},
		"broken UTF-16":     {"\xfe\xff\xd8\x00", "\xfe\xff\xd8\x01", "", "the file changed, but its text did not"},
		"from UTF-8":        {"Müller\n", "M\xfcller\n", "", textcode.Guess + "; the encoding changed from UTF-8 to an unknown encoding"},
		"a mark":            {"a\n", "\ufeffa\n", "-a\n+\ufeffa\n", "a byte order mark was added"},
		"no mark":           {"\ufeffa\n", "a\n", "-\ufeffa\n+a\n", "the byte order mark was removed"},
		"one line end":      {"a\nb\n", "a\r\nc\n", "-a\n-b\n+a\r\n+c\n", "line ends changed from LF to CRLF"},
		"from CR":           {"a\rb\r", "a\nb\n", "-a\rb\r\n\\ No newline at end of file\n+a\n+b\n", "line ends changed from CR to LF"},
		"the normal form":   {"é\n", "e\u0301\n", "-é\n+e\u0301\n", "the Unicode normal form of some letters changed"},
		"a line that moved": {"a\nb\n", "b\na\n", "-a\n b\n+a\n", ""},
	} {
		diff := textdiff.Compare([]byte(test.before), []byte(test.after), math.MaxInt)
		_, lines, _ := strings.Cut(diff.Patch, "@@\n")
		assert.Equal(t, test.lines, lines, name)
		assert.Equal(t, test.note, textdiff.Note(diff.Notes...), name)
	}
}

func TestALongPatchIsCutAtALine(t *testing.T) {
	diff := textdiff.Compare([]byte("a\n"), []byte("b\nlonger\n"), 22)
	assert.Equal(t, "@@ -1 +1,2 @@\n-a\n+b\n", diff.Patch)
	assert.True(t, diff.Cut)
	assert.Equal(t, 2, diff.Added)
}
