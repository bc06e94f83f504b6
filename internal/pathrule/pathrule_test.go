package pathrule

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheck(t *testing.T) {
	for _, fine := range []string{"a", "notes/Q3 plan (2).md", "한글/é.md", ".github/x", ".gitignore", "a/_parsed/b", "12:30.txt", "-rf", "...", "a\u200db"} {
		require.NoError(t, Check(fine), fine)
	}
	for _, unsafe := range []string{
		"", "/a", "a/", "a//b", ".", "a/../b", "a\nb", "a\x1b[2J", `a\b`, "\xff", "a\u202efdp.exe",
		".git", "a/.GIT/config", ".git. ", "git~1", ".git::$INDEX_ALLOCATION", ".g\u200cit", ".bothy/state", "a/.Bothy", "_PARSED/x", ".gitmodules", ".lfsconfig",
		"d/.gitattributes/x", ".GitAttributes", "GI7D2~10", "_par\u017fed/x", ".lfscon\ufb01g",
		strings.Repeat("a", 256), strings.Repeat("a/", 64) + "a", strings.Repeat(strings.Repeat("a", 200)+"/", 6) + "a",
	} {
		require.Error(t, Check(unsafe), "%q", unsafe)
	}
}

func TestFold(t *testing.T) {
	for _, pair := range [][2]string{{"Plan.md", "plan.MD"}, {"\ud55c", "\u1112\u1161\u11ab"}, {"\u00c9", "e\u0301"}, {"\u212a", "k"}} {
		require.Equal(t, Fold(pair[0]), Fold(pair[1]))
	}
	require.NotEqual(t, Fold("e"), Fold("é"))
}

func TestCheckLink(t *testing.T) {
	for _, fine := range []string{"b", "./b/c", "../top", "../../x/y"} {
		require.NoError(t, CheckLink("d/e/link", fine), fine)
	}
	for _, leaves := range []string{"", "/etc/passwd", "../../../x", "other/../x", "../..", "../../.git/config", "../../.bothy", strings.Repeat("./", 3000) + "b"} {
		require.Error(t, CheckLink("d/e/link", leaves), leaves)
	}
}

func TestWithin(t *testing.T) {
	require.True(t, Within("a/b", "a") && Within("a", "a") && Within("a", ""))
	require.False(t, Within("ab", "a") || Within("a", "a/b"))
}
