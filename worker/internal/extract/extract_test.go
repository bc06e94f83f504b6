package extract

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/ocr"
)

func newParser(t testing.TB) *Parser {
	parser := NewParser(fixture.CacheDir(), 256<<20)
	t.Cleanup(func() { require.NoError(t, parser.Close()) })
	return parser
}

func generousLimits() document.Limits { return document.Limits{Bytes: 8 << 20, Time: time.Hour} }

func parse(t testing.TB, content []byte) (artifact.Artifact, string) {
	t.Helper()
	return parseWith(t, newParser(t), content, generousLimits())
}

// parseWith also checks the properties that hold for every file, valid or damaged.
func parseWith(t testing.TB, parser *Parser, content []byte, limits document.Limits) (artifact.Artifact, string) {
	t.Helper()
	var out strings.Builder
	result, err := parser.Parse(inMemory(content), &out, limits, ocr.Program{})
	require.NoError(t, err)
	text := out.String()
	require.NotContains(t, result.Reason+text, errPanic.Error())
	if result.Status != artifact.Ready {
		require.NotEmpty(t, result.Reason)
		return result, ""
	}
	require.EqualValues(t, len(text), result.TextSize)
	require.True(t, utf8.ValidString(text), "the text is not UTF-8")
	require.True(t, norm.NFC.IsNormalString(text), "the text is not NFC")
	require.False(t, strings.ContainsAny(text, "\x00\r"), "the text is not clean")
	page := 0
	for line := range strings.Lines(text) {
		if number, ok := artifact.PageNumber([]byte(line)); ok {
			page++
			require.Equal(t, page, number, "a page marker is out of turn")
		}
	}
	return result, text
}

// assertText asserts that the text is complete and has exactly these lines.
func assertText(t *testing.T, content []byte, lines ...string) artifact.Metadata {
	t.Helper()
	result, text := parse(t, content)
	require.Equal(t, artifact.Ready, result.Status, result.Reason)
	assert.Empty(t, result.Reason)
	assert.Equal(t, strings.Join(lines, "\n")+"\n", text)
	return result.Metadata
}

// assertDoubt asserts that the text is complete and has exactly these lines, but that it has a reason.
func assertDoubt(t *testing.T, content []byte, reason string, lines ...string) {
	t.Helper()
	result, text := parse(t, content)
	require.Equal(t, artifact.Ready, result.Status, result.Reason)
	assert.False(t, result.Truncated)
	assert.Contains(t, result.Reason, reason)
	assert.Equal(t, strings.Join(lines, "\n")+"\n", text)
}

func assertStatus(t *testing.T, content []byte, status artifact.Status, reason string) artifact.Metadata {
	t.Helper()
	result, _ := parse(t, content)
	assert.Equal(t, status, result.Status, result.Reason)
	assert.Contains(t, result.Reason, reason)
	return result.Metadata
}
