package extract

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
)

// newParser shares the compiled PDF engine with servers and other tests: compiling it takes seconds.
func newParser(t testing.TB) *Parser {
	userCache, _ := os.UserCacheDir()
	parser := NewParser(cmp.Or(os.Getenv("BOTHY_PARSER_CACHE"), filepath.Join(cmp.Or(userCache, os.TempDir()), "bothy", "parser")), 256<<20)
	t.Cleanup(func() { require.NoError(t, parser.Close()) })
	return parser
}

func roomy() document.Limits { return document.Limits{Bytes: 8 << 20, Time: time.Hour} }

func parse(t testing.TB, content []byte) (artifact.Artifact, string) {
	t.Helper()
	return parseWith(t, newParser(t), content, roomy())
}

// parseWith also checks what holds of every file, sound or not.
func parseWith(t testing.TB, parser *Parser, content []byte, limits document.Limits) (artifact.Artifact, string) {
	t.Helper()
	var out strings.Builder
	result, err := parser.Parse(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), &out, limits)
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
	require.False(t, strings.ContainsAny(text, "\x00\t\r\u00a0\u00ad\ufb01"), "the text is not clean")
	page := 0
	for line := range strings.Lines(text) {
		if number, ok := artifact.PageNumber([]byte(line)); ok {
			page++
			require.Equal(t, page, number, "a page marker is out of turn")
		}
	}
	return result, text
}
