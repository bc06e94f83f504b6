package textcode_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/textcode"
)

func TestDecode(t *testing.T) {
	for content, want := range map[string]struct {
		text    string
		certain bool
	}{
		"":                          {"", true},
		"Müller\r\n":                {"Müller\r\n", true},
		"\ufeffMüller":              {"Müller", true},
		"\xff\xfeM\x00\xfc\x00":     {"Mü", true},
		"\xfe\xff\x00M\x00\xfc":     {"Mü", true},
		"M\xfcller \x80 \x93a\x94.": {"Müller € “a”.", false},
	} {
		text, certain := textcode.Decode([]byte(content))
		assert.Equal(t, want.text, string(text))
		assert.Equal(t, want.certain, certain, "%q", content)
		assert.False(t, textcode.IsBinary([]byte(content)), "%q", content)
		if certain {
			streamed, err := io.ReadAll(textcode.NewReader(strings.NewReader(content)))
			require.NoError(t, err)
			assert.Equal(t, want.text, string(streamed))
		}
	}
}

func TestLinesDecodeAlikeWhereverTheFileIsCut(t *testing.T) {
	lines := []string{"Müller\n", "M\xf6ller\n", "end"}
	for cut := range len(lines) + 1 {
		first, firstCertain := textcode.DecodeLines([]byte(strings.Join(lines[:cut], "")))
		second, secondCertain := textcode.DecodeLines([]byte(strings.Join(lines[cut:], "")))
		assert.Equal(t, "Müller\nMöller\nend", string(first)+string(second))
		assert.Equal(t, cut < 2, firstCertain)
		assert.Equal(t, cut >= 2, secondCertain)
	}
}

func TestWhatCannotBeDecodedIsNotCertainText(t *testing.T) {
	assert.True(t, textcode.IsBinary([]byte("a\x00b\x00")), "UTF-16 without a mark")
	assert.True(t, textcode.IsBinary([]byte("\xff\xfe\x00\x00a\x00\x00\x00")), "UTF-32")
	assert.False(t, textcode.Of([]byte("\ufeffM\xfcller")).Certain(), "a mark that the bytes contradict")
}

func TestBoundariesKeepCharactersWhole(t *testing.T) {
	characters := []string{"a", "e\u0301\u0323", "字", "\u1112\u1161\u11ab", "कि", "👍🏽", "👩\u200d💻", "❤\ufe0f", "🇩🇪", "🇸🇪", "\n"}
	text := []byte(strings.Join(characters, ""))
	var got []string
	for start, end := 0, 1; end <= len(text); end++ {
		if textcode.IsBoundary(text, end) {
			got = append(got, string(text[start:end]))
			start = end
		}
	}
	assert.Equal(t, characters, got)
}
